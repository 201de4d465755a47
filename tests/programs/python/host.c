/* A model that loads the Python library argv[1] after MPI has started, and runs argv[2] in it,
 * and again in a subinterpreter. */
/* test-flags: -rdynamic -ldl */
#include <dlfcn.h>
#include <mpi.h>
#include <stdio.h>

static void *python;

static __attribute__((noinline)) int run_plugin(const char *source) {
    int (*run)(const char *, void *) =
        (int (*)(const char *, void *))dlsym(python, "PyRun_SimpleStringFlags");
    return run(source, NULL) != 0;
}

/* For the script to call back. */
void host_exchange(void) {
    MPI_Barrier(MPI_COMM_WORLD);
    __asm__ volatile("");
}

int main(int argc, char **argv) {
    MPI_Init(&argc, &argv);
    python = dlopen(*argv[1] ? argv[1] : NULL, RTLD_NOW | RTLD_GLOBAL);
    if (!python) {
        puts(dlerror());
        return 1;
    }
    ((void (*)(void))dlsym(python, "Py_Initialize"))();
    int failed = run_plugin(argv[2]);
    void *first = ((void *(*)(void))dlsym(python, "PyThreadState_Get"))();
    void *second = ((void *(*)(void))dlsym(python, "Py_NewInterpreter"))();
    failed |= run_plugin(argv[2]);
    ((void (*)(void *))dlsym(python, "Py_EndInterpreter"))(second);
    ((void *(*)(void *))dlsym(python, "PyThreadState_Swap"))(first);
    ((void (*)(void))dlsym(python, "Py_Finalize"))();
    MPI_Barrier(MPI_COMM_WORLD);
    MPI_Finalize();
    return failed;
}
