// locks SECONDS: threads that are nearly always inside a lock which a signal handler must not take,
// while short threads come and go. It prints how many of those there were.
// test-flags: -pthread -ldl
#include <mpi.h>

#include <atomic>
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <dlfcn.h>
#include <execinfo.h>
#include <link.h>
#include <stdexcept>
#include <thread>
#include <vector>

namespace {

std::atomic<bool> going{true};

void throws() {
    try {
        throw std::runtime_error("on purpose");
    } catch (const std::exception &) {
    }
}

void traces() {
    void *frames[32];
    free(backtrace_symbols(frames, backtrace(frames, 32)));
}

// A library that nothing else holds, so that it is unloaded each time.
void loads() {
    void *library = dlopen("libresolv.so.2", RTLD_NOW);
    if (!library || dlclose(library) != 0)
        abort();
}

void lists_libraries() {
    dl_iterate_phdr([](dl_phdr_info *, size_t, void *) { return 0; }, nullptr);
}

void allocates() {
    void *volatile blocks[16];
    for (size_t i = 0; i < 16; i++)
        blocks[i] = malloc(size_t{16} << i);
    for (void *block : blocks)
        free(block);
}

void repeat(void (*deed)()) {
    while (going)
        deed();
}

void call_mpi_briefly() {
    int rank;
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    throws();
    MPI_Sendrecv_replace(&rank, 1, MPI_INT, MPI_PROC_NULL, 0, MPI_PROC_NULL, 0, MPI_COMM_SELF,
                         MPI_STATUS_IGNORE);
}

} // namespace

int main(int argc, char **argv) {
    int level;
    MPI_Init_thread(&argc, &argv, MPI_THREAD_MULTIPLE, &level);
    std::chrono::duration<double> length(strtod(argv[1], nullptr));
    auto deadline = std::chrono::steady_clock::now() + length;
    std::vector<std::thread> threads;
    for (auto deed : {throws, traces, loads, lists_libraries, allocates})
        threads.emplace_back(repeat, deed);
    long count = 0;
    for (; std::chrono::steady_clock::now() < deadline; count += 20) {
        std::thread brief[20];
        for (size_t i = 0; i < 20; i++)
            brief[i] = std::thread(i % 2 ? allocates : call_mpi_briefly);
        MPI_Pcontrol(0);
        MPI_Pcontrol(1);
        for (std::thread &thread : brief)
            thread.join();
        MPI_Barrier(MPI_COMM_SELF);
    }
    going = false;
    for (std::thread &thread : threads)
        thread.join();
    MPI_Finalize();
    printf("unharmed after %ld threads\n", count);
}
