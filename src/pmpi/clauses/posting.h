/* Clauses for making, starting, cancelling and freeing requests. */
#ifndef MPIPROF_CLAUSES_POSTING_H
#define MPIPROF_CLAUSES_POSTING_H

#include "pmpi/call.h"
#include "pmpi/handles/requests.h"

#include <stdlib.h>

/* A message with a cell of its own: booked now, or at each start of a persistent request. */
INLINE void call_transfers(Call *call, int32_t partner, uint64_t bytes, Direction direction) {
    if (call->plans)
        call->plan = plan_add(call->plan, partner, bytes, direction);
    else
        book_transfer(call->own, call->key, partner, bytes, direction);
}

INLINE Request *request_from(const Call *call) {
    Request *request = request_new(call->own);
    if (UNLIKELY(!request))
        return NULL;
    request->image.key = call->key;
    request->image.bytes = call->bytes;
    request->image.posted = call->started;
    request->image.tag = call->tag;
    request->image.kind = (uint8_t)call->request;
    request->image.unbooked = false;
    request->persistent = call->plans;
    request->cancelling = false;
    request->size_is_unreported = call->size_is_unreported;
    request->peers = call->peers;
    return request;
}

/* A receive is booked on completion, in the cell of the partner and size that it turns out to have.
 */
INLINE void after_starts(Call *call, const MPI_Request *handle) {
    bool defer = call->request == REQUEST_RECEIVE || call->request == REQUEST_FILE_READ;
    if (!defer && HANDLE(*handle) == requests.instant) {
        call->own->instant_request = call->key;
        return;
    }
    Request *request = request_from(call);
    if (UNLIKELY(!request))
        return;
    if (defer) {
        request->image.post_time = call->ended - call->started;
        request->image.post_compute = call_compute(call);
        request->previous = call->previous;
        request->image.unbooked = !(call->key.region & REGION_PAUSED);
        call->deferred = true;
    }
    request->image.active = true;
    request_add(request, HANDLE(*handle), call->ended);
}

#define before_plans(call, handle) ((call)->plans = true)

INLINE void after_plans(Call *call, const MPI_Request *handle) {
    if (call->sent.any)
        call_transfers(call, call->key.partner, call->sent.bytes, SENT);
    if (call->received.any)
        call_transfers(call, call->key.partner, call->received.bytes, RECEIVED);
    call->sent.any = call->received.any = false;
    Request *request = request_from(call);
    if (!request) {
        free(call->plan);
        return;
    }
    request->plan = call->plan;
    request_add(request, HANDLE(*handle), call->ended);
}

INLINE void activate(Call *call, Request *request) {
    ImageRequest *started = &request->image;
    started->key.path = call->key.path;
    started->key.region = call->key.region;
    started->posted = call->started;
    started->active = true;
    request->cancelling = false;
    const Plan *plan = request->plan;
    for (size_t i = 0; plan && i < plan->count; i++)
        book_transfer(call->own, started->key, plan->transfers[i].partner, plan->transfers[i].bytes,
                      plan->transfers[i].direction);
}

INLINE void after_activates(Call *call, int count, const MPI_Request *handles) {
    for (int i = 0; i < count; i++) {
        Request *request = request_find(HANDLE(handles[i]), UINT64_MAX, KEEP);
        if (request && request->persistent) {
            activate(call, request);
            call->key.comm = request->image.key.comm;
        }
    }
}

INLINE void before_cancels(Call *call, const MPI_Request *handle) {
    Request *request = handle ? request_find(HANDLE(*handle), UINT64_MAX, KEEP) : NULL;
    if (request) {
        request->cancelling = true;
        call->key.comm = request->image.key.comm;
    }
}

INLINE void nested_frees_request(const MPI_Request *handle) {
    if (handle)
        request_free(*handle);
}
#define before_frees_request(call, handle) nested_frees_request(handle)

#endif
