/* Clauses for one-sided calls and files. What is put or written counts as sent. */
#ifndef MPIPROF_CLAUSES_ACCESS_H
#define MPIPROF_CLAUSES_ACCESS_H

#include "pmpi/clauses/messages.h"

INLINE void before_target(Call *call, int rank) {
    call->key.partner = world_rank(call->peers, rank);
}

/* With MPI_NO_OP the origin's arguments are ignored. */
INLINE void after_combines(Call *call, int64_t count, MPI_Datatype type, MPI_Op op) {
    if (op != MPI_NO_OP)
        after_sends(call, count, type);
}

/* Takes the target's count and type, since the origin's buffer may be longer. */
INLINE void after_gets(Call *call, int64_t count, MPI_Datatype type) {
    if (LIKELY(call->key.partner != PARTNER_NULL))
        call_receives(call, type_bytes(call->own, count, type));
}

/* The call ends earlier ones that have no request, and MPI does not tell which of them failed. */
INLINE void failed_settles(Call *call) {
    (void)call;
    NOTE_ONCE("Some writes or one-sided calls may have failed after their bytes had been counted.");
}

/* A read can end early, at the end of the file. */
#define before_reads NEED_STATUS
INLINE void after_reads(Call *call, const MPI_Status *status) {
    call_receives(call, status_bytes(status));
}

INLINE void after_will_read(Call *call) { call->request = REQUEST_FILE_READ; }

#endif
