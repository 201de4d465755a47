/* The profile, slow.xml, takes longer to write than MPI takes to end. Each rank says whether
 * it is there after MPI_Finalize. With an argument, this file built with -DPLUGIN, that call is
 * made with the loader's lock held. test-flags: -rdynamic */
#include <dlfcn.h>
#include <fcntl.h>
#include <mpi.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#ifdef PLUGIN
__attribute__((destructor)) static void on_unload(void) { MPI_Finalize(); }
#else
int rename(const char *from, const char *to) {
    const char *suffix = strrchr(to, '.');
    if (suffix && !strcmp(suffix, ".xml"))
        usleep(150000);
    return renameat(AT_FDCWD, from, AT_FDCWD, to);
}

int main(int argc, char **argv) {
    MPI_Init(&argc, &argv);
    MPI_Barrier(MPI_COMM_WORLD);
    if (argc > 1)
        dlclose(dlopen(argv[1], RTLD_NOW));
    else
        MPI_Finalize();
    puts(access("slow.xml", F_OK) == 0 ? "found" : "missing");
    return 0;
}
#endif
