/* Asks, as libraries do, whether some MPI functions exist. It is built with and without MPI.
 * test-flags: -Wl,--no-as-needed */
#include <dlfcn.h>
#include <stdio.h>

extern int MPI_Comm_rank(void) __attribute__((weak));
extern int MPI_Abi_get_version(void) __attribute__((weak));
extern int MPIX_Barrier_init(void) __attribute__((weak));

int main(void) {
    const char *names[] = {"MPI_Comm_rank", "PMPI_Init", "MPI_Abi_get_version", "MPI_Send_c"};
    printf("weak %d %d %d\n", !!MPI_Comm_rank, !!MPI_Abi_get_version, !!MPIX_Barrier_init);
    void *program = dlopen(NULL, RTLD_LAZY);
    for (size_t i = 0; i < sizeof names / sizeof *names; i++) {
        int found = !!dlsym(program, names[i]);
        printf("%s %d %d\n", names[i], found, !!dlerror());
    }
    return 0;
}
