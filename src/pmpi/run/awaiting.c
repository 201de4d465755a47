#include "pmpi/run/awaiting.h"

#include "base/clock.h"

#include <sched.h>

void nap_since(uint64_t started_ns) {
    if (monotonic_ns() - started_ns < 2 * NS_PER_MS)
        sched_yield();
    else
        sleep_ns(NAP_NS);
}

bool await_request(MPI_Request *request, MPI_Status *status, bool (*gives_up)(uint64_t waited_ns)) {
    for (uint64_t started = monotonic_ns();; nap_since(started)) {
        int done = 0;
        if (REAL(MPI_Test)(request, &done, status) != MPI_SUCCESS)
            return false;
        if (done || (gives_up && gives_up(monotonic_ns() - started)))
            return done;
    }
}
