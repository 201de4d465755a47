/* We give MPI_Waitall statuses where the program gives none. In Open MPI that changes the outcome
 * in one case: every request is complete before the call, and one has failed.
 *
 *                   with statuses                    with MPI_STATUSES_IGNORE
 *   up to 5.0.9     overlooks it if persistent       raises the error
 *   from 5.0.10     raises the error                 overlooks it
 *
 * So that call is made as the program made it, and the statuses are copied from the requests. No
 * MPI function tells of a request's error without raising it, so this looks inside them. */
#ifndef MPIPROF_CLAUSES_EARLY_FAILURE_H
#define MPIPROF_CLAUSES_EARLY_FAILURE_H

#include "pmpi/real.h"

#if defined(OPEN_MPI)

/* MPI_Waitall and MPI_Testall can succeed with an error in a status. They always set that field. */
#define SUCCESS_HIDES_ERRORS true

/* A part of every kind of request, in versions 3 to 6. */
typedef struct {
    MPI_Status status;
    uintptr_t progress;
} RequestOutcome;

enum { OUTCOME_PENDING, OUTCOME_COMPLETE };

/* Where that part lies: 0 until it is first needed, and negative if it was not found. */
extern HIDDEN ptrdiff_t outcome_offset;
ptrdiff_t find_outcome_offset(void);

/* Returns whether this is that case, and if so fills `statuses`. */
INLINE bool failed_early(int count, const MPI_Request *handles, MPI_Status *statuses) {
    ptrdiff_t offset = __atomic_load_n(&outcome_offset, __ATOMIC_RELAXED);
    if (UNLIKELY(offset <= 0) && (offset < 0 || (offset = find_outcome_offset()) < 0))
        return false;
    int errors = MPI_SUCCESS;
    for (int i = 0; i < count; i++) {
        const RequestOutcome *outcome = (const RequestOutcome *)((char *)handles[i] + offset);
        if (!handles[i] ||
            __atomic_load_n(&outcome->progress, __ATOMIC_ACQUIRE) != OUTCOME_COMPLETE)
            return false;
        errors |= outcome->status.MPI_ERROR;
    }
    for (int i = 0; UNLIKELY(errors) && i < count; i++)
        statuses[i] = ((const RequestOutcome *)((char *)handles[i] + offset))->status;
    return errors;
}

#else

#define SUCCESS_HIDES_ERRORS false
#define failed_early(count, handles, statuses) ((void)(handles), false)

#endif
#endif
