#include "pmpi/handles/requests.h"

#include <sched.h>
#include <stdlib.h>

struct Requests requests;

Request *bucket_await(Request **bucket) {
    enum { SPINS = 200 };
    for (unsigned tries = 0;; tries++) {
        Request *first = __atomic_exchange_n(bucket, BUCKET_BUSY, __ATOMIC_ACQUIRE);
        if (first != BUCKET_BUSY)
            return first;
        if (tries > SPINS)
            sched_yield();
    }
}

Request *requests_refill(Recorder *own) {
    Request *returned = __atomic_exchange_n(&own->returned_requests, NULL, __ATOMIC_ACQUIRE);
    if (returned)
        return returned;
    KEEP_ERRNO;
    Request head = {.owner = own};
    Request *added = store_add(RECORD_REQUEST, &head, sizeof head, sizeof head, DETAIL);
    /* Totals depend on it, so past the cap it only goes unseen by snapshots. */
    if (!added && (added = malloc(sizeof head)))
        *added = head;
    if (!added)
        NOTE_ONCE("Memory ran out, and the bytes of some requests are missing.");
    return added;
}

/* Otherwise a thread that only posts would take new memory for ever. */
void request_hand_back(Request *request) {
    Request **returned = &request->owner->returned_requests;
    request->next = __atomic_load_n(returned, __ATOMIC_RELAXED);
    while (!__atomic_compare_exchange_n(returned, &request->next, request, true, __ATOMIC_RELEASE,
                                        __ATOMIC_RELAXED))
        continue;
}

Plan *plan_add(Plan *plan, int32_t partner, uint64_t bytes, Direction direction) {
    size_t count = plan ? plan->count : 0;
    if (!plan || count == plan->room) {
        KEEP_ERRNO;
        size_t room = 2 * count + 1;
        Plan *larger = realloc(plan, sizeof *plan + room * sizeof *plan->transfers);
        if (!larger) {
            NOTE_ONCE("Memory ran out, and the bytes of some requests are missing.");
            return plan;
        }
        plan = larger;
        plan->room = room;
    }
    plan->count = count + 1;
    plan->transfers[count].bytes = bytes;
    plan->transfers[count].partner = partner;
    plan->transfers[count].direction = direction;
    return plan;
}

void request_abandon(Recorder *own, Request *request) {
    if (request->image.unbooked)
        request_book_post(own, request, cell_for(own, request->image.key));
}

void request_unsend(Recorder *own, const Request *request) {
    if (request->image.key.partner == PARTNER_NULL)
        return;
    /* In another thread's cell this wraps round, and the sum over threads is still right. */
    ImageCell *cell = cell_for(own, request->image.key);
    cell->messages_sent--;
    cell->bytes_sent -= request->image.bytes;
}

void request_free(Recorder *own, MPI_Request handle, Ticks when) {
    Request *request = request_find(HANDLE(handle), when, TAKE);
    if (!request)
        return;
    KEEP_ERRNO;
    const ImageRequest *posted = &request->image;
    if (posted->active && !request->cancelling &&
        (posted->kind == REQUEST_RECEIVE || posted->kind == REQUEST_FILE_READ))
        NOTE_ONCE("The program freed receives that had not completed; their bytes are missing.");
    request_abandon(own, request);
    if (request->persistent)
        free(request->plan);
    request_recycle(own, request);
}
