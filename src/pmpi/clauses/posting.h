/* Clauses for making, starting, cancelling and freeing requests. */
#ifndef MPIPROF_CLAUSES_POSTING_H
#define MPIPROF_CLAUSES_POSTING_H

#include "pmpi/call.h"
#include "pmpi/handles/requests.h"

#include <stdlib.h>

/* A message with a cell of its own: booked now, or at each start of a persistent request. */
INLINE void call_transfers(Call *call, int32_t partner, uint64_t bytes, Direction direction) {
    if (call->plans) {
        call->plan = plan_add(call->plan, partner, bytes, direction);
        return;
    }
    book_transfer(call->own, call->key, partner, bytes, direction);
    call->transfer = (Transfer){bytes, partner, direction};
    call->booked |= call->booked ? BOOKED_MORE : BOOKED_TRANSFER;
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
    request->lacks_status = call->lacks_status;
    request->booked = call->booked | (call->sent.any ? BOOKED_SENT : 0) |
                      (call->received.any ? BOOKED_RECEIVED : 0);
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
    if (call->booked)
        request->transfer = call->transfer;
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

/* Copies more handles than a thread's record holds. Returns NULL without memory. */
const MPI_Request *save_many(Recorder *own, int count, const MPI_Request *handles);

/* MPI overwrites handles, so they are copied first. The copy also tells a snapshot what the thread
 * is waiting for. */
INLINE void save_requests(Call *call, int count, const MPI_Request *handles) {
    ImageThread *thread = &call->own->thread;
    MPI_Request *copy = (MPI_Request *)(void *)thread->awaited;
    if (UNLIKELY(count <= 0 || !handles)) {
        thread->awaited_count = 0;
        return;
    }
    thread->awaited_count = (uint32_t)count;
    if (count <= IMAGE_AWAITED)
        call->saved = memcpy(copy, handles, (size_t)count * sizeof(MPI_Request));
    else
        call->saved = save_many(call->own, count, handles);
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

#define before_activates save_requests

/* Open MPI gives a send a new handle if it has not yet let go of the previous message. */
INLINE void after_activates(Call *call, int count, const MPI_Request *handles) {
    for (int i = 0; call->saved && i < count; i++) {
        bool replaced = UNLIKELY(handles[i] != call->saved[i]);
        Request *request =
            request_find(HANDLE(call->saved[i]), call->started, replaced ? TAKE : KEEP);
        if (!request || !request->persistent)
            continue;
        if (replaced)
            request_add(request, HANDLE(handles[i]), call->ended);
        activate(call, request);
        call->key.comm = request->image.key.comm;
    }
}

INLINE const Request *nested_cancels(const MPI_Request *handle) {
    Request *request = handle ? request_find(HANDLE(*handle), UINT64_MAX, KEEP) : NULL;
    if (request)
        request->cancelling = true;
    return request;
}

INLINE void before_cancels(Call *call, const MPI_Request *handle) {
    const Request *request = nested_cancels(handle);
    call->key.comm = request ? request->image.key.comm : 0;
}

INLINE void nested_frees_request(const MPI_Request *handle) {
    Recorder *own = recorder_get();
    if (own && handle)
        request_free(own, *handle, clock_now());
}
#define before_frees_request(call, handle) nested_frees_request(handle)

#endif
