/* Clauses for waits and tests. */
#ifndef MPIPROF_CLAUSES_COMPLETION_H
#define MPIPROF_CLAUSES_COMPLETION_H

#include "pmpi/clauses/early_failure.h"
#include "pmpi/clauses/posting.h"

/* The call is booked with its main request: the largest receive, or else the first request. */
typedef struct {
    uint64_t bytes, weight;
    Ref origin, comm;
    int32_t partner;
} Completed;

#define NOTHING_COMPLETED ((Completed){.partner = PARTNER_NONE})

INLINE void completed_add(Completed *all, const ImageCellKey *key, int32_t partner, uint64_t bytes,
                          bool received) {
    uint64_t weight = received ? bytes + 2 : 1;
    /* Whom it waited for is told by the receives, if there are any. */
    if (all->weight < 1 + (uint64_t)received)
        all->partner = partner;
    else if (partner != all->partner && (received || all->weight == 1))
        all->partner = PARTNER_SEVERAL;
    if (weight > all->weight) {
        all->weight = weight;
        all->origin = key->path;
        all->comm = key->comm;
    }
    all->bytes += bytes;
}

/* The size that it was posted with; the profile gets a note. */
uint64_t guessed_bytes(const Request *request);

INLINE void finish_receive(Recorder *own, Request *request, const MPI_Status *status,
                           Removal removal, Completed *all) {
    ImageCellKey key = request->image.key;
    uint64_t bytes =
        UNLIKELY(request->lacks_status) ? guessed_bytes(request) : status_bytes(status);
    if (LIKELY(request->image.kind == REQUEST_RECEIVE && !request->lacks_status))
        key.partner = world_rank(request->peers, status->MPI_SOURCE);
    key.size = size_bin(bytes);
    ImageCell *cell = cell_for(own, key);
    cell_count_received(cell, bytes);
    request_book_post(own, request, cell);
    completed_add(all, &key, key.partner, bytes, true);
    /* Open MPI tells of a failure only to the call that frees the request. */
    if (removal == KEEP && !request->persistent) {
        request->image.key = key;
        request->image.bytes = bytes;
        request->booked |= BOOKED_RECEIVED;
    }
}

/* `status` is NULL for a request that failed. */
INLINE void finish(Recorder *own, Request *request, const MPI_Status *status, Removal removal,
                   Completed *all) {
    ImageRequest *posted = &request->image;
    posted->active = false;
    if (UNLIKELY(!status || (request->cancelling && status_cancelled(status)))) {
        request_abandon(own, request);
        request_take_back(own, request);
        return;
    }
    if (removal == KEEP)
        request->booked |= BOOKED_AT_LOOK;
    if (LIKELY(posted->kind == REQUEST_RECEIVE) || posted->kind == REQUEST_FILE_READ) {
        finish_receive(own, request, status, removal, all);
    } else {
        completed_add(all, &posted->key, posted->key.partner, posted->bytes, false);
    }
}

/* For a request that is no longer active, and yet fails. */
COLD void fail_after_look(Recorder *own, Request *request);

/* Returns whether the request is a persistent one. */
INLINE bool complete(Recorder *own, MPI_Request handle, const MPI_Status *status, Ticks when,
                     Removal removal, Completed *all) {
    if (UNLIKELY(handle == MPI_REQUEST_NULL))
        return false;
    if (UNLIKELY(HANDLE(handle) == requests.instant)) {
        completed_add(all, &own->instant_request, own->instant_request.partner, 0, false);
        return false;
    }
    Request *request = request_find(HANDLE(handle), when, removal);
    if (UNLIKELY(!request))
        return false;
    if (LIKELY(request->image.active))
        finish(own, request, status, removal, all);
    else if (UNLIKELY(!status))
        fail_after_look(own, request);
    else if (removal != KEEP)
        request->booked &= (uint8_t)~BOOKED_AT_LOOK;
    bool persistent = request->persistent;
    if (LIKELY(removal != KEEP && !persistent))
        request_recycle(own, request);
    return persistent;
}

INLINE void before_only_looks(Call *call) { call->only_looks = true; }

/* Sets up `call` for one in the program's callbacks, which is not counted but may complete requests
 * or make communicators that are. Returns false for any other nested call. */
bool callback_begin(Call *call);

INLINE MPI_Status *statuses_or_own(Call *call, int count, MPI_Status *statuses) {
    if (statuses != MPI_STATUSES_IGNORE || !call->saved)
        return statuses;
    MPI_Status *own = scratch_get(&call->own->statuses, (size_t)count * sizeof(MPI_Status));
    if (LIKELY(own))
        return own;
    NOTE_ONCE("Memory ran out, and the bytes of some requests are missing.");
    call->saved = NULL;
    return statuses;
}

INLINE MPI_Status *statuses_for_all(Call *call, int count, const MPI_Request *handles,
                                    MPI_Status *statuses) {
    MPI_Status *given = statuses_or_own(call, count, statuses);
    bool is_our_wait = given != statuses && call->kind != KIND_POLL;
    return is_our_wait && UNLIKELY(failed_early(count, handles, given)) ? statuses : given;
}

#define before_completes(call, handle, status)                                                     \
    (save_requests(call, 1, handle), NEED_STATUS(call, status))
#define before_completes_any(call, count, handles, index, status)                                  \
    (save_requests(call, count, handles), NEED_STATUS(call, status))
#define before_completes_all(call, count, handles, statuses)                                       \
    (save_requests(call, count, handles),                                                          \
     (statuses) = statuses_for_all(call, count, handles, statuses))
#define before_completes_some(call, count, handles, done, indices, statuses)                       \
    (save_requests(call, count, handles), (statuses) = statuses_or_own(call, count, statuses))

/* Books the requests at `indices`, or the first `count` if that is NULL. */
INLINE void complete_listed(Call *call, int count, const int *indices, const MPI_Status *statuses,
                            bool errors_are_set) {
    Completed all = NOTHING_COMPLETED;
    for (int i = 0; i < count; i++)
        complete(call->own, call->saved[indices ? indices[i] : i],
                 errors_are_set && UNLIKELY(statuses[i].MPI_ERROR != MPI_SUCCESS) ? NULL
                                                                                  : &statuses[i],
                 call->started, call->only_looks ? KEEP : TAKE_UNLESS_PERSISTENT, &all);
    call->key.origin = all.origin;
    call->key.comm = all.comm;
    call->key.partner = all.partner;
    if (LIKELY(all.weight))
        call_moves(call, all.bytes);
}

/* What a wait or test that returned an error has to tell. */
typedef struct {
    int result, count;
    const MPI_Request *before, *after;
    const int *done;    /* only for MPI_Waitsome and MPI_Testsome */
    const int *indices; /* for those, and for the calls that complete one request */
    const MPI_Status *statuses;
} Failure;

void complete_failed(Recorder *own, Ticks when, const Failure *failure);

/* Deals with a call that failed or found nothing, and otherwise returns true. */
INLINE bool may_have_completed(Call *call, int count, const MPI_Request *handles, const int *done,
                               const int *indices, const MPI_Status *statuses) {
    if (UNLIKELY(call->result != MPI_SUCCESS) && call->saved && !call->only_looks)
        complete_failed(
            call->own, call->started,
            &(Failure){call->result, count, call->saved, handles, done, indices, statuses});
    return LIKELY(call->result == MPI_SUCCESS && call->saved) && !call->found_nothing;
}

INLINE void always_completes(Call *call, const MPI_Request *handle, const MPI_Status *status) {
    static const int first = 0;
    if (may_have_completed(call, 1, handle, NULL, &first, NULL))
        complete_listed(call, 1, NULL, status, false);
}

INLINE void always_completes_all(Call *call, int count, const MPI_Request *handles,
                                 const MPI_Status *statuses) {
    /* After failed_early(), the statuses tell of a failure even if the call does not. */
    if (UNLIKELY(statuses == MPI_STATUSES_IGNORE) && call->saved)
        complete_failed(call->own, call->started,
                        &(Failure){call->result == MPI_SUCCESS ? MPI_ERR_IN_STATUS : call->result,
                                   count, call->saved, handles, NULL, NULL,
                                   call->own->statuses.memory});
    else if (may_have_completed(call, count, handles, NULL, NULL, statuses))
        complete_listed(call, count, NULL, statuses, SUCCESS_HIDES_ERRORS && !call->only_looks);
}

INLINE void always_completes_any(Call *call, int count, const MPI_Request *handles,
                                 const int *index, const MPI_Status *status) {
    if (may_have_completed(call, count, handles, NULL, index, NULL) && *index != MPI_UNDEFINED)
        complete_listed(call, 1, index, status, false);
}

INLINE void always_completes_some(Call *call, int count, const MPI_Request *handles,
                                  const int *done, const int *indices, const MPI_Status *statuses) {
    if (!may_have_completed(call, count, handles, done, indices, statuses))
        return;
    call->found_nothing = *done == 0;
    if (*done != MPI_UNDEFINED)
        complete_listed(call, *done, indices, statuses, false);
}

#endif
