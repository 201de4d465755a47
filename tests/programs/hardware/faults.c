/* Page faults in known numbers: in regions, in a worker, in short threads, in MPI and in a pause.
 * With an argument it then does what could harm, or be harmed by, the counters' descriptors.
 * test-flags: -pthread */
#include <fcntl.h>
#include <mpi.h>
#include <mpiprof.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

enum { PAGES = 1000, SHORT_THREADS = 20, MANY_THREADS = 100, QUERIES = 300 };

static pthread_barrier_t turn;

static char *fresh_pages(size_t pages) {
    size_t bytes = pages * (size_t)getpagesize();
    char *memory = mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    madvise(memory, bytes, MADV_NOHUGEPAGE);
    return memory;
}

static char *touch(size_t pages) {
    char *memory = fresh_pages(pages);
    for (size_t page = 0; page < pages; page++)
        ((volatile char *)memory)[page * (size_t)getpagesize()] = 1;
    return memory;
}

static void *touch_when_told(void *pages) {
    pthread_barrier_wait(&turn);
    touch((size_t)pages);
    pthread_barrier_wait(&turn);
    for (;;)
        pause();
}

static void *touch_now(void *pages) { return touch((size_t)pages); }

static void fault_in_mpi(const char *source, size_t pages) {
    int bytes = (int)pages * getpagesize(), position = 0;
    MPI_Pack(source, bytes, MPI_BYTE, fresh_pages(pages), bytes, &position, MPI_COMM_SELF);
}

/* Most of these calls, and of the gaps between them, are too brief to be read. */
static void fault_between_queries(void) {
    volatile char *memory = fresh_pages(PAGES);
    for (size_t page = 0; page < PAGES; page++) {
        for (int i = 0, rank; i < QUERIES; i++)
            MPI_Comm_rank(MPI_COMM_WORLD, &rank);
        memory[page * (size_t)getpagesize()] = 1;
    }
}

static int is_event(int number) {
    char path[32], target[32] = "";
    snprintf(path, sizeof path, "/proc/self/fd/%d", number);
    return readlink(path, target, sizeof target - 1) > 0 && strstr(target, "perf_event");
}

static int count_events(void) {
    int count = 0;
    for (int number = 0; number < 256; number++)
        count += is_event(number);
    return count;
}

static void fork_and_count(void) {
    int status, rank;
    if (!fork()) {
        MPI_Comm_rank(MPI_COMM_WORLD, &rank);
        _exit(count_events());
    }
    wait(&status);
    printf("events in a child: %d\n", status);
}

static void crowd_the_table(void) {
    pthread_barrier_init(&turn, NULL, MANY_THREADS + 1);
    for (int i = 0; i < MANY_THREADS; i++)
        pthread_create(&(pthread_t){0}, NULL, touch_when_told, (void *)1);
    pthread_barrier_wait(&turn);
    pthread_barrier_wait(&turn);
    printf("events of %d threads: %d\n", MANY_THREADS, count_events());
}

static void take_the_descriptors(void) {
    int file = open("/proc/self/exe", O_RDONLY);
    for (int number = 0; number < 256; number++)
        if (is_event(number))
            dup2(file, number);
    MPI_Barrier(MPI_COMM_SELF);
    mpiprof_begin("after");
    mpiprof_end("after");
    printf("read from the program's file: %ld\n", (long)lseek(file, 0, SEEK_CUR));
}

int main(int argc, char **argv) {
    int rank, provided;
    pthread_t thread;
    pthread_barrier_init(&turn, NULL, 2);
    pthread_create(&thread, NULL, touch_when_told, (void *)(4L * PAGES));
    MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &provided);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);

    mpiprof_begin("step");
    const char *source = touch(2L * PAGES);
    mpiprof_begin("serial");
    touch((size_t)(rank + 1) * PAGES);
    mpiprof_end("serial");
    mpiprof_begin("packing");
    fault_in_mpi(source, 2L * PAGES);
    mpiprof_end("packing");
    mpiprof_begin("worker");
    pthread_barrier_wait(&turn);
    pthread_barrier_wait(&turn);
    mpiprof_end("worker");
    mpiprof_begin("short");
    for (int i = 0; i < SHORT_THREADS; i++) {
        pthread_create(&thread, NULL, touch_now, (void *)(3L * PAGES / SHORT_THREADS));
        pthread_join(thread, NULL);
    }
    mpiprof_end("short");
    MPI_Pcontrol(0);
    touch(PAGES);
    MPI_Pcontrol(1);
    mpiprof_end("step");
    mpiprof_begin("queries");
    fault_between_queries();
    mpiprof_end("queries");

    if (argc > 1 && !strcmp(argv[1], "abort"))
        MPI_Abort(MPI_COMM_WORLD, 3);
    if (argc > 1) {
        fork_and_count();
        crowd_the_table();
        take_the_descriptors();
    }
    MPI_Finalize();
}
