#include "pmpi/clauses/early_failure.h"

#if defined(OPEN_MPI)

ptrdiff_t outcome_offset;

static int note_status(void *where, MPI_Status *status) {
    *(MPI_Status **)where = status;
    return MPI_SUCCESS;
}

static int do_nothing(void) { return MPI_SUCCESS; }

/* Open MPI hands a generalized request's query function the status within the request itself. */
ptrdiff_t find_outcome_offset(void) {
    enum { FARTHEST = 512 };
    KEEP_ERRNO;
    const RequestOutcome *outcome = NULL;
    MPI_Request request;
    ptrdiff_t offset = -1;
    int done;
    if (REAL(MPI_Grequest_start)((CALLBACK)note_status, (CALLBACK)do_nothing, (CALLBACK)do_nothing,
                                 (void *)&outcome, &request) == MPI_SUCCESS) {
        REAL(MPI_Grequest_complete)(request);
        REAL(MPI_Request_get_status)(request, &done, MPI_STATUS_IGNORE);
        uintptr_t distance = (uintptr_t)outcome - (uintptr_t)request;
        if (distance > 0 && distance < FARTHEST && outcome->progress == OUTCOME_COMPLETE)
            offset = (ptrdiff_t)distance;
        REAL(MPI_Request_free)(&request);
    }
    __atomic_store_n(&outcome_offset, offset, __ATOMIC_RELAXED);
    return offset;
}

#endif
