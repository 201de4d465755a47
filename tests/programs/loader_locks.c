/* A thread makes its first MPI calls, from a new library, while the thread that waits for it holds
 * each of the loader's locks in turn. 1 rank; the argument is this file built with -DPLUGIN.
 * test-flags: -pthread -D_GNU_SOURCE */
#include <dlfcn.h>
#include <link.h>
#include <mpi.h>
#include <pthread.h>

static void wait_for(void *(*work)(void *)) {
    pthread_t thread;
    pthread_create(&thread, NULL, work, NULL);
    pthread_join(thread, NULL);
}

#ifdef PLUGIN
static void *in_constructor(void *unused) {
    MPI_Comm_rank(MPI_COMM_WORLD, &(int){0});
    return unused;
}

void *in_listing(void *unused) {
    MPI_Comm_size(MPI_COMM_WORLD, &(int){0});
    MPI_Pcontrol(1);
    return unused;
}

__attribute__((constructor)) static void on_load(void) { wait_for(in_constructor); }
#else
static int while_listing(struct dl_phdr_info *object, size_t size, void *work) {
    wait_for((void *(*)(void *))work);
    return 1;
}

int main(int argc, char **argv) {
    MPI_Init_thread(&argc, &argv, MPI_THREAD_SERIALIZED, &(int){0});
    dl_iterate_phdr(while_listing, dlsym(dlopen(argv[1], RTLD_NOW), "in_listing"));
    return MPI_Finalize();
}
#endif
