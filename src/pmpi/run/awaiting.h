/* Waits for a request of our own without keeping a core from the ranks that are still at work. */
#ifndef MPIPROF_AWAITING_H
#define MPIPROF_AWAITING_H

#include "pmpi/real.h"

#define NAP_NS (NS_PER_MS / 10)

/* Takes the right nap for a wait that began at `started_ns`. */
void nap_since(uint64_t started_ns);

/* Returns false on an error of MPI's, or once `gives_up`, which may be NULL, returns true. */
bool await_request(MPI_Request *request, MPI_Status *status, bool (*gives_up)(uint64_t waited_ns));

#endif
