/* One thread's state. It lives in the image, behind the part that snapshots read. */
#ifndef MPIPROF_RECORDER_H
#define MPIPROF_RECORDER_H

#include "record/front.h"
#include "record/stacks/routes.h"
#include "record/store.h"

typedef struct LiveComm LiveComm;
typedef struct Request Request;
typedef struct Regions Regions;

/* Any MPI handle as a word. */
typedef uintptr_t Handle;
#define NO_HANDLE UINTPTR_MAX

/* Holds the MPI_Status of any family. */
typedef struct {
    uint64_t words[4];
} StatusRoom;

/* Windows count as communicators, and Global Arrays goes through dozens of them in turn. */
enum { TYPE_CACHE_BITS = 6, COMM_CACHE_BITS = 8 };

typedef struct {
    Handle handle;
    uint64_t size;
} CachedType;

typedef struct {
    Handle handle;
    LiveComm *comm;
} CachedComm;

typedef struct {
    void *memory;
    size_t bytes;
} Scratch;

/* Reasons to leave the fast path at the start of a call. */
enum {
    ALERT_CODE_UNLOADED = 1,
    ALERT_CHECK_PATHS = 2,
    ALERT_STOPPED = 4,
    ALERT_COUNTING = 128,      /* MPIPROF_COUNTERS is on; this one stays set */
    ALERT_FAULTED = 256,       /* the program's handler for a fault has not returned */
    ALERT_STRETCH_ENDED = 512, /* the sampler wants to know how long the last call took */
    /* The upper half is only for calls that can wait. */
    ALERT_SAMPLES_OPEN = 1 << 16,
    SAMPLER_ALERTS = ALERT_STRETCH_ENDED | ALERT_SAMPLES_OPEN
};

/* Set in a cell key's region while recording is paused. No Ref has this bit. */
enum { REGION_PAUSED = 1 };

typedef struct LiveCell {
    ImageCell counts;
    struct LiveCell *next; /* the cell likely to be wanted after this one */
    uint64_t wrong_guesses;
} LiveCell;

typedef struct Recorder {
    ImageThread thread;
    const uintptr_t *open_call; /* the frame record of the wrapper that is running, if any */
    uint32_t alerts;
    Ref paused;     /* 0 or REGION_PAUSED */
    Ticks notable;  /* calls that take this long, with the compute before them, get a closer look */
    Ticks mpi_time; /* of all its calls that have returned, in pauses too */
    Ticks pass_began;   /* when its last call that could wait returned: see base/passes.h */
    Ticks polled_until; /* when a test first succeeded after the sampler had cleared this */
    Routes routes;
    Table cells;
    LiveCell *last_cell;
    Request *spare_requests;
    ImageCellKey instant_request; /* of the latest request that was complete from the start */
    StatusRoom status;
    Scratch handles, statuses;
    CachedType types[1 << TYPE_CACHE_BITS];
    CachedComm comms[1 << COMM_CACHE_BITS];
    LiveCell discarded;         /* counts what happens during a pause */
    Request *returned_requests; /* completed by other threads */
    LiveCell **overflow;        /* by function, once the memory cap is reached */
    ImageAwaited *awaited;      /* the handles of a long wait */
    ImageOverlap *overlap;      /* NULL unless several threads may be in MPI at once */
    Regions *regions;
    struct CellList *cell_list;
    bool is_observed; /* by the trace or the counters */
    ImageTrace *trace;
    uint64_t trace_room;
    uint64_t paths_checked, paths_differing;
    struct Recorder *next;
} Recorder;

/* Until a thread has its own, this is a stand-in that sends every call to recorder_admit(). */
extern HIDDEN _Thread_local Recorder *recorder __attribute__((tls_model("initial-exec")));

void recorders_start(size_t request_bytes); /* the size of an MPI_Request */
void recorders_stop(void);
void recorders_disown(void); /* in a forked child, which shares the image and must not touch it */
void recorders_alert(uint32_t alert);
void recorders_pause(bool paused);
void recorders_count_events(void); /* from now on, all calls tell the counters */

/* The rank has outlived the fault that its image names. Safe in a signal handler. */
void recorders_clear_suspicion(void);

/* The list of all recorders only grows, so it can be walked without a lock. */
Recorder *recorders_first(void);

/* The thread's recorder, made if need be; NULL when nothing is being recorded. */
Recorder *recorder_get(void);

INLINE uint32_t recorder_alerts(const Recorder *own, FunctionKind kind) {
    typedef uint16_t __attribute__((may_alias)) LowerHalf;
    return kind_can_wait(kind) ? __atomic_load_n(&own->alerts, __ATOMIC_RELAXED)
                               : __atomic_load_n((const LowerHalf *)&own->alerts, __ATOMIC_RELAXED);
}

/* The slow start of a call. Returns the thread's recorder, or NULL to let the call pass. */
Recorder *recorder_admit(FunctionId function, Entry entry);

/* The slow end of a call, if the recorder `is_observed`. */
void recorder_observe(Recorder *own, Ref path, Ticks started, Ticks time, uint64_t bytes,
                      int32_t partner);

/* Returns NULL without memory. The contents are not kept. */
void *scratch_grow(Scratch *scratch, size_t bytes);

INLINE void *scratch_get(Scratch *scratch, size_t bytes) {
    return LIKELY(bytes <= scratch->bytes) ? scratch->memory : scratch_grow(scratch, bytes);
}

#endif
