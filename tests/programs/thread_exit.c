/* pthread_exit() unwinds with libgcc. That crashes if libunwind has taken over its symbols.
 * test-flags: -pthread -fexceptions */
#include <mpi.h>
#include <pthread.h>
#include <stdio.h>

static void clean_up(const int *unused) {
    (void)unused;
    puts("cleaned up");
}

static void *work(void *unused) {
    __attribute__((cleanup(clean_up))) int guard = 0;
    MPI_Barrier(MPI_COMM_WORLD);
    pthread_exit(unused);
}

int main(void) {
    int provided;
    pthread_t thread;
    MPI_Init_thread(NULL, NULL, MPI_THREAD_SERIALIZED, &provided);
    pthread_create(&thread, NULL, work, NULL);
    pthread_join(thread, NULL);
    MPI_Finalize();
    return 0;
}
