/* Loads each library named, calls it twice and unloads it, three times over. The loader puts
 * them at the same addresses. 1 rank. */
#include <assert.h>
#include <dlfcn.h>
#include <mpi.h>
#include <stddef.h>

int main(int argc, char **argv) {
    MPI_Init(NULL, NULL);
    for (int i = 0; i < 3 * (argc - 1); i++) {
        void *library = dlopen(argv[1 + i % (argc - 1)], RTLD_NOW);
        assert(library);
        void (**entry)(void) = dlsym(library, "entry");
        for (int call = 0; call < 2; call++)
            (*entry)();
        dlclose(library);
    }
    MPI_Finalize();
    return 0;
}
