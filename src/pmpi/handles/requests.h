/* The requests that are pending, by handle. One table serves the process, because any thread may
 * complete a request; its buckets are locked only under MPI_THREAD_MULTIPLE. */
#ifndef MPIPROF_REQUESTS_H
#define MPIPROF_REQUESTS_H

#include "pmpi/handles/peers.h"
#include "record/cells.h"

enum { MOST_REQUESTS_IN_IMAGE = 1 << 16 }; /* more would take the room of all other detail */

typedef enum { SENT, RECEIVED } Direction;

/* A message with a cell of its own. */
typedef struct {
    uint64_t bytes;
    int32_t partner;
    Direction direction;
} Transfer;

/* What the call that posted a request has booked, and a failure must take back. */
enum {
    BOOKED_SENT = 1, /* the request's bytes, in the call's own cell */
    BOOKED_RECEIVED = 2,
    BOOKED_TRANSFER = 4,
    BOOKED_MORE = 8,    /* further transfers, which it would be slow to remember */
    BOOKED_AT_LOOK = 16 /* MPI_Request_get_status found it complete; a wait may yet fail */
};

/* What a persistent request moves each time that it is started. */
typedef struct Plan {
    size_t count, room;
    Transfer transfers[];
} Plan;

struct Request {
    ImageRequest image;
    bool persistent;
    bool cancelling;
    bool lacks_status; /* so the source and size that it was posted with are the best guess */
    uint8_t booked;
    Ref previous; /* the path of the call before the one that posted it */
    Ticks created;
    Request *next;
    const Peers *peers;
    Recorder *owner;
    union {
        Plan *plan;        /* if it is persistent */
        Transfer transfer; /* with BOOKED_TRANSFER */
    };
};

typedef struct {
    uint64_t factor, shift; /* the top bits of a handle times `factor` pick its bucket */
    Request *buckets[];
} RequestTable;

extern HIDDEN struct Requests {
    bool threaded;
    /* MPI gives this one handle to all requests that are complete from the start; or 0. */
    Handle instant;
    RequestTable *table;
} requests;

typedef struct {
    Request **place, *first;
} Bucket;

#define BUCKET_BUSY ((Request *)1)
Bucket bucket_await(Handle handle);

INLINE Request **bucket_in(RequestTable *table, Handle handle) {
    return &table->buckets[handle * table->factor >> table->shift];
}

/* Takes the list of the handle's bucket, which bucket_close() puts back. */
INLINE Bucket bucket_open(Handle handle) {
    Request **place = bucket_in(__atomic_load_n(&requests.table, __ATOMIC_ACQUIRE), handle);
    if (LIKELY(!requests.threaded))
        return (Bucket){place, *place};
    Request *first = __atomic_exchange_n(place, BUCKET_BUSY, __ATOMIC_ACQUIRE);
    return UNLIKELY(first == BUCKET_BUSY) ? bucket_await(handle) : (Bucket){place, first};
}

INLINE void bucket_close(Bucket bucket, Request *first) {
    __atomic_store_n(bucket.place, first, __ATOMIC_RELEASE);
}

Request *requests_refill(Recorder *own);
void request_hand_back(Request *request);

/* NULL without memory. */
INLINE Request *request_new(Recorder *own) {
    Request *request = LIKELY(own->spare_requests) ? own->spare_requests : requests_refill(own);
    if (LIKELY(request))
        own->spare_requests = request->next;
    return request;
}

INLINE void request_recycle(Recorder *own, Request *request) {
    request->image.active = false;
    if (UNLIKELY(request->owner != own)) {
        request_hand_back(request);
        return;
    }
    request->next = own->spare_requests;
    own->spare_requests = request;
}

INLINE void request_add(Request *request, Handle handle, Ticks now) {
    request->image.handle = handle;
    request->created = now;
    Bucket bucket = bucket_open(handle);
    request->next = bucket.first;
    bucket_close(bucket, request);
}

typedef enum { KEEP, TAKE_UNLESS_PERSISTENT, TAKE } Removal;

/* The request that had this handle at the moment `when`. Once MPI has freed a request, another
 * thread may add a newer one under the same handle before this thread has removed the old. */
INLINE Request *request_find(Handle handle, Ticks when, Removal removal) {
    Bucket bucket = bucket_open(handle);
    Request *first = bucket.first, *before = NULL, *found = first;
    while (found && UNLIKELY(found->image.handle != handle || found->created > when)) {
        before = found;
        found = found->next;
    }
    if (LIKELY(found) && (removal == TAKE || (removal != KEEP && LIKELY(!found->persistent)))) {
        if (UNLIKELY(before))
            before->next = found->next;
        else
            first = found->next;
    }
    bucket_close(bucket, first);
    return found;
}

/* Returns the plan, which may have moved. */
Plan *plan_add(Plan *plan, int32_t partner, uint64_t bytes, Direction direction);

/* Books one message under `key`, in the cell of its own partner and size. */
INLINE void book_transfer(Recorder *own, ImageCellKey key, int32_t partner, uint64_t bytes,
                          Direction direction) {
    key.partner = partner;
    key.size = size_bin(bytes);
    ImageCell *cell = cell_for(own, key);
    if (direction == SENT)
        cell_count_sent(cell, bytes);
    else
        cell_count_received(cell, bytes);
}

/* Books the call that posted the request, if that is still to do, in `cell`. */
INLINE void request_book_post(Recorder *own, Request *request, ImageCell *cell) {
    ImageRequest *posted = &request->image;
    if (UNLIKELY(!posted->unbooked))
        return;
    posted->unbooked = false;
    cell_count_call(own, cell, posted->posted, posted->post_time, posted->post_compute,
                    request->previous);
}

/* For a request that ended with no status to go by: failed, or freed while active. */
void request_abandon(Recorder *own, Request *request);

/* Books the posts of the requests that never completed and that the image has no record of. No
 * other thread may be in MPI. */
void requests_book_unseen(Recorder *own);

/* Takes back the messages of a request that was cancelled or failed. */
COLD void request_take_back(Recorder *own, const Request *request);

/* Removes it from the table, also if it is persistent. Call before MPI frees it, or give the
 * moment before MPI did. */
void request_free(Recorder *own, MPI_Request handle, Ticks when);

#endif
