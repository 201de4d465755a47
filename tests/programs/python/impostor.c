/* Exports what CPython 3.MINOR does, with nonsense behind it. */
/* test-flags: -rdynamic */
#include <mpi.h>
#include <stdint.h>

#ifndef MINOR
#define MINOR 99
#endif

/* NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */
const unsigned long Py_Version = 3 << 24 | MINOR << 16;
uintptr_t _PyRuntime[256];

const char *Py_GetVersion(void) { return "3"; }
void *PyGILState_GetThisThreadState(void) { return (void *)8; }

__attribute__((noinline)) void _PyEval_EvalFrameDefault(void) {
    for (double end = MPI_Wtime() + 0.1; MPI_Wtime() < end;)
        for (volatile int i = 0; i < 100000; i++)
            continue;
    for (int i = 0; i < 3; i++)
        MPI_Barrier(MPI_COMM_WORLD);
    __asm__ volatile(""); /* no tail call */
}
/* NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */

int main(int argc, char **argv) {
    for (int i = 0; i < 256; i++)
        _PyRuntime[i] = i % 3 ? (uintptr_t)&_PyRuntime[i / 2] : 16;
    MPI_Init(&argc, &argv);
    _PyEval_EvalFrameDefault();
    return MPI_Finalize();
}
