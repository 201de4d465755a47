/* The frame of every wrapper: begin, start, stop, end. In between, the clauses of
 * wrappers.def fill in the Call. It all inlines, and what a function does not use vanishes. */
#ifndef MPIPROF_CALL_H
#define MPIPROF_CALL_H

#include "base/clock.h"
#include "pmpi/handles/comms.h"
#include "pmpi/handles/requests.h"
#include "pmpi/real.h"
#include "record/cells.h"
#include "record/nesting.h"
#include "record/run/ending.h"

#define FAST_WRAPPER __attribute__((flatten))
#define SMALL_WRAPPER

/* Data that moves one way. */
typedef struct {
    bool any;
    uint64_t bytes;
} Flow;

typedef struct {
    Recorder *own;
    FunctionId function;
    FunctionKind kind;
    ImageCellKey key;
    Ref previous; /* the path of the thread's call before this one */
    Ticks started, ended, synchronised;
    int result, returned; /* they differ if MPI hides an error that was handled */
    LiveComm *comm;
    const Peers *peers; /* outlives `comm`, which another thread may free during the call */
    int32_t tag;
    int root;
    Flow sent, received; /* booked in the call's own cell */
    uint64_t bytes;      /* all that it moves, or will */
    RequestKind request; /* what a request from this call would stand for */
    bool lacks_status;   /* that request's status will tell nothing */
    bool deferred;       /* a request has taken over the booking of this call */
    bool found_nothing;
    bool only_looks;
    bool plans;
    uint8_t booked; /* BOOKED_TRANSFER and BOOKED_MORE */
    union {
        Plan *plan;        /* if it plans */
        Transfer transfer; /* with BOOKED_TRANSFER */
    };
    const MPI_Request *saved; /* the requests as they were before the call */
} Call;

#define CALL_BEGIN(call, function, kind) call_begin(call, function, kind, THIS_ENTRY)

/* The small wrappers share one call_begin(). If GCC could see the zeros there, it would write them
 * with a string instruction, which takes longer than the copy. */
INLINE void call_clear(Call *call, FunctionKind kind) {
    static const Call blank = {.key = {.partner = PARTNER_NONE, .size = SIZE_NONE},
                               .tag = TAG_NONE,
                               .request = REQUEST_OTHER};
    const Call *from = &blank;
    if (!__builtin_constant_p(kind))
        __asm__("" : "+r"(from));
    *call = *from;
}

/* Returns false for a call that is not recorded: made by MPI itself, or outside the run. */
static inline bool call_begin(Call *call, FunctionId function, FunctionKind kind, Entry entry) {
    Recorder *own = recorder;
    if (UNLIKELY((uintptr_t)own->open_call | recorder_alerts(own, kind))) {
        own = recorder_admit(function, entry);
        if (!own)
            return false;
    }
    /* Reading the clock first lets the processor check the path meanwhile. A search, which may
     * have to learn a path, is kept off the clock. */
    Ticks started = clock_now();
    const Route *route = routes_find(&own->routes, function, entry, &started);
    if (UNLIKELY(route->internal))
        return false;
    own->open_call = entry.record;
    call_clear(call, kind);
    call->own = own;
    call->function = function;
    call->kind = kind;
    call->started = started;
    call->key.path = route->path;
    call->key.region = own->thread.region | __atomic_load_n(&own->paused, __ATOMIC_RELAXED);
    call->previous = own->thread.path;
    return true;
}

/* Says where the thread is, for snapshots. */
static inline void call_start(Call *call) {
    ImageThread *thread = &call->own->thread;
    thread->path = call->key.path;
    thread->comm = call->key.comm;
    thread->partner = call->key.partner;
    thread->tag = call->tag;
    __atomic_store_n(&thread->entered, call->started, __ATOMIC_RELAXED);
}

static inline bool call_stop(Call *call, int result) {
    call->ended = clock_now();
    call->returned = result;
    if (HANDLERS_HIDE_ERRORS && UNLIKELY(handled_error))
        result = nesting_take_error(result);
    call->result = result;
    if (LIKELY(result == MPI_SUCCESS))
        return true;
    ending_averted();
    call->key.partner = PARTNER_NONE;
    call->key.size = SIZE_NONE;
    return false;
}

INLINE Ticks call_compute(const Call *call) {
    /* Counters agree between cores only to within a few ticks. */
    int64_t compute = (int64_t)(call->started - call->own->thread.left);
    return compute > 0 ? (Ticks)compute : 0;
}

INLINE void call_book(Call *call) {
    ImageCell *cell = cell_for(call->own, call->key);
    if (call->sent.any)
        cell_count_sent(cell, call->sent.bytes);
    if (call->received.any)
        cell_count_received(cell, call->received.bytes);
    if (call->synchronised)
        cell->synchronised += call->synchronised;
    cell_count_call(call->own, cell, call->started, call->ended - call->started, call_compute(call),
                    call->previous);
}

/* For the most frequent kinds, the compiler knows the answer. */
INLINE bool call_can_wait(const Call *call) {
    if (call->kind == KIND_SEND || call->kind == KIND_RECEIVE || call->kind == KIND_WAIT ||
        call->kind == KIND_POLL)
        return true;
    return kind_can_wait(call->kind) && !(function_info[call->function].traits & TRAIT_NONBLOCKING);
}

static inline int call_end(Call *call) {
    Recorder *own = call->own;
    if (call->found_nothing) {
        call->key.size = SIZE_EMPTY_POLL;
        if (!own->thread.polling_since)
            own->thread.polling_since = call->started;
    } else if (call->kind != KIND_LOCAL) {
        own->thread.polling_since = 0;
        if (call->kind == KIND_POLL && UNLIKELY(!own->polled_until))
            own->polled_until = call->ended;
    }
    if (call_can_wait(call))
        own->pass_began = call->ended;
    if (!call->deferred)
        call_book(call);
    if (UNLIKELY(own->is_observed))
        recorder_observe(own, call->key.path, call->started, call->ended - call->started,
                         call->bytes, call->key.partner);
    own->mpi_time += call->ended - call->started;
    own->thread.left = call->ended;
    __atomic_store_n(&own->thread.entered, 0, __ATOMIC_RELAXED);
    own->open_call = NULL;
    return call->returned;
}

/* Gives the call the size of `bytes`. */
INLINE void call_moves(Call *call, uint64_t bytes) {
    call->bytes = bytes;
    call->key.size = size_bin(bytes);
}

INLINE void call_sends(Call *call, uint64_t bytes) {
    call->sent = (Flow){true, bytes};
    call_moves(call, bytes);
}

INLINE void call_receives(Call *call, uint64_t bytes) {
    call->received = (Flow){true, bytes};
    call_moves(call, bytes);
}

/* Sizes and sources come from the status, so supply one where the program has none. */
#define NEED_STATUS(call, status)                                                                  \
    ((status) = (status) == MPI_STATUS_IGNORE ? (MPI_Status *)&(call)->own->status : (status))

#endif
