/* MPI_Pcontrol on two ranks, in the way that the first argument names. test-flags: -ldl */
#include <mpi.h>
#include <mpiprof.h>
#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

static int other;
static char out[1000], in[1000], late[1000];

static void swap(int bytes, MPI_Comm comm) {
    MPI_Sendrecv(out, bytes, MPI_BYTE, other, 0, in, bytes, MPI_BYTE, other, 0, comm,
                 MPI_STATUS_IGNORE);
}

static void start_and_wait(MPI_Request *pair) {
    MPI_Status statuses[2];
    MPI_Startall(2, pair);
    MPI_Waitall(2, pair, statuses);
}

static void pause_and_resume(void) {
    MPI_Comm copy;
    MPI_Request persistent[2], into_pause, out_of_pause;
    mpiprof_begin("across");
    swap(1, MPI_COMM_WORLD);
    MPI_Irecv(late, 1000, MPI_BYTE, other, 1, MPI_COMM_WORLD, &into_pause);

    MPI_Pcontrol(0);
    MPI_Pcontrol(0);
    mpiprof_begin("within");
    swap(1000, MPI_COMM_WORLD);
    MPI_Send(out, 20, MPI_BYTE, other, 1, MPI_COMM_WORLD);
    MPI_Wait(&into_pause, MPI_STATUS_IGNORE);
    MPI_Comm_dup(MPI_COMM_WORLD, &copy);
    MPI_Comm_set_name(copy, "copy");
    MPI_Recv_init(in, 300, MPI_BYTE, other, 2, copy, &persistent[0]);
    MPI_Send_init(out, 300, MPI_BYTE, other, 2, copy, &persistent[1]);
    start_and_wait(persistent);
    MPI_Irecv(late, 1000, MPI_BYTE, other, 3, MPI_COMM_WORLD, &out_of_pause);
    usleep(300000);
    mpiprof_end("within");
    MPI_Pcontrol(1);

    MPI_Send(out, 50, MPI_BYTE, other, 3, MPI_COMM_WORLD);
    MPI_Wait(&out_of_pause, MPI_STATUS_IGNORE);
    start_and_wait(persistent);
    swap(7, copy);
    mpiprof_end("across");
}

static void flush_and_die(void) {
    for (int i = 0; i < 5; i++)
        swap(1, MPI_COMM_WORLD);
    MPI_Barrier(MPI_COMM_WORLD);
    if (other == 0)
        pause();
    MPI_Pcontrol(2);
    raise(SIGKILL);
}

static void mark_for_ipm(void) {
    char *on_heap = strdup("inner");
    MPI_Pcontrol(1, "outer");
    swap(1, MPI_COMM_WORLD);
    MPI_Pcontrol(1, on_heap);
    swap(10, MPI_COMM_WORLD);
    MPI_Pcontrol(-1, "inner");
    MPI_Pcontrol(1, NULL);
    MPI_Pcontrol(-1, (char *)1);
    MPI_Pcontrol(-1, "outer");
    free(on_heap);
}

int main(int argc, char **argv) {
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &other);
    other = !other;
    if (!strcmp(argv[1], "pause"))
        pause_and_resume();
    else if (!strcmp(argv[1], "flush"))
        flush_and_die();
    else if (!strcmp(argv[1], "ipm"))
        mark_for_ipm();
    else
        MPI_Pcontrol(0);
    return MPI_Finalize();
}
