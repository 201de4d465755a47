/* The profile, slow.xml, takes longer to write than MPI takes to end. Each rank says whether
 * it is there after MPI_Finalize. With an argument, this file built with -DPLUGIN, that call is
 * made with the loader's lock held. A thread that writes the profile must not call getenv(), since
 * MPI_Finalize changes the environment. test-flags: -rdynamic -D_GNU_SOURCE */
#include <dlfcn.h>
#include <fcntl.h>
#include <mpi.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#ifdef PLUGIN
__attribute__((destructor)) static void on_unload(void) { MPI_Finalize(); }
#else
static _Thread_local int is_main_thread, has_read_environment;

char *getenv(const char *name) {
    size_t length = strlen(name);
    has_read_environment = 1;
    for (char **entry = environ; entry && *entry; entry++)
        if (!strncmp(*entry, name, length) && (*entry)[length] == '=')
            return *entry + length + 1;
    return NULL;
}

int rename(const char *from, const char *to) {
    int is_profile = !strcmp(strrchr(to, '.') ?: "", ".xml");
    if (is_profile)
        usleep(150000);
    if (is_profile && has_read_environment && !is_main_thread)
        puts("raced");
    return renameat(AT_FDCWD, from, AT_FDCWD, to);
}

int main(int argc, char **argv) {
    is_main_thread = 1;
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
