// Built with -DPLUGIN, a library with an uneven loop. Otherwise a program with no OpenMP of its
// own, which opens that library once MPI has started: openmp_plugin LIBRARY.
#ifdef PLUGIN
#include <unistd.h>

namespace ocean {
template <int columns> void mix(int microseconds) {
#pragma omp parallel for num_threads(columns)
    for (int column = 0; column < columns; column++)
        usleep(column == columns - 1 ? 6 * microseconds : microseconds);
}
} // namespace ocean

extern "C" void step() { ocean::mix<3>(10000); }
#else
#include <dlfcn.h>
#include <mpi.h>

int main(int argc, char **argv) {
    MPI_Init(&argc, &argv);
    auto step = reinterpret_cast<void (*)()>(dlsym(dlopen(argv[1], RTLD_NOW), "step"));
    for (int number = 0; number < 20; number++)
        step();
    MPI_Finalize();
}
#endif
