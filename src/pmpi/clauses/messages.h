/* Clauses for point-to-point messages and probes. */
#ifndef MPIPROF_CLAUSES_MESSAGES_H
#define MPIPROF_CLAUSES_MESSAGES_H

#include "pmpi/clauses/posting.h"
#include "pmpi/handles/types.h"

INLINE void before_to(Call *call, int destination, int tag) {
    call->key.partner = world_rank(call->peers, destination);
    call->tag = tag;
    call->request = REQUEST_SEND;
}

INLINE void after_sends(Call *call, int64_t count, MPI_Datatype type) {
    if (LIKELY(call->key.partner != PARTNER_NULL))
        call_sends(call, type_bytes(call->own, count, type));
}

/* The send half of a send-receive. The call itself is booked with the source that it waits for. */
INLINE void after_also_sends(Call *call, int64_t count, MPI_Datatype type, int destination) {
    if (UNLIKELY(destination == MPI_PROC_NULL))
        return;
    int32_t partner = world_rank(call->peers, destination);
    uint64_t bytes = type_bytes(call->own, count, type);
    if (call->received.any && partner == call->key.partner && size_bin(bytes) == call->key.size)
        call->sent = (Flow){true, bytes};
    else
        call_transfers(call, partner, bytes, SENT);
}

INLINE void after_in_parts(Call *call, int parts) {
    if (call->sent.any)
        call_sends(call, call->bytes * (uint64_t)parts);
}

/* A partitioned receive must match its send exactly, so its size is known in advance. */
INLINE void after_receive_parts(Call *call, int parts, int64_t count, MPI_Datatype type, int source,
                                int tag) {
    call->key.partner = world_rank(call->peers, source);
    call->tag = tag;
    if (call->key.partner != PARTNER_NULL)
        call_receives(call, type_bytes(call->own, parts * count, type));
}

INLINE void before_from(Call *call, int source, int tag) {
    call->key.partner = world_rank(call->peers, source);
    call->tag = tag == MPI_ANY_TAG ? TAG_ANY : tag;
    call->request = call->key.partner == PARTNER_NULL ? REQUEST_OTHER : REQUEST_RECEIVE;
}

INLINE void after_expects(Call *call, int64_t count, MPI_Datatype type) {
    if (!ISENDRECV_HAS_STATUS && call->key.partner != PARTNER_NULL) {
        call->bytes = type_bytes(call->own, count, type);
        call->lacks_status = true;
    }
}

/* Takes partner and size from the status, and tells whether there was a message. */
INLINE bool read_envelope(Call *call, const MPI_Status *status) {
    if (UNLIKELY(call->found_nothing || call->key.partner == PARTNER_NULL))
        return false;
    call->key.partner = world_rank(call->peers, status->MPI_SOURCE);
    call_moves(call, status_bytes(status));
    return true;
}

#define before_receives NEED_STATUS
INLINE void after_receives(Call *call, const MPI_Status *status) {
    if (read_envelope(call, status))
        call_receives(call, call->bytes);
}

#define before_probes NEED_STATUS
#define after_probes read_envelope

INLINE void after_if(Call *call, const int *flag) { call->found_nothing = !*flag; }

/* A matched message is kept like a request that is not active, until a receive takes it. */
INLINE void after_matches(Call *call, const MPI_Message *message) {
    Request *matched = call->found_nothing ? NULL : request_new(call->own);
    if (!matched)
        return;
    matched->image.key = call->key;
    matched->image.unbooked = matched->persistent = false;
    matched->peers = call->peers;
    request_add(matched, HANDLE(*message), call->ended);
}

INLINE void before_takes(Call *call, const MPI_Message *message) {
    Request *matched = message ? request_find(HANDLE(*message), UINT64_MAX, TAKE) : NULL;
    call->peers = matched ? matched->peers : &unknown_peers;
    call->key.comm = matched ? matched->image.key.comm : 0;
    call->key.partner = matched ? matched->image.key.partner : PARTNER_NULL;
    call->request = call->key.partner == PARTNER_NULL ? REQUEST_OTHER : REQUEST_RECEIVE;
    if (matched)
        request_recycle(call->own, matched);
}

#endif
