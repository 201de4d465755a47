/* A library for plugin_host.c. NAME and FRAME give each build its own name and frame size.
 * test-flags: -shared -fPIC */
#include <mpi.h>

#ifndef NAME
#define NAME plugin
#define FRAME 256
#endif

__attribute__((noinline)) void NAME(void) {
    volatile char frame[FRAME];
    frame[0] = 0;
    MPI_Barrier(MPI_COMM_WORLD);
    frame[1] = frame[0];
}

void (*entry)(void) = NAME;
