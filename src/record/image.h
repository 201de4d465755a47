/* The rank image: the memory in which one rank keeps everything that it records.
 *
 * An image is an ImageHeader followed by records, which are appended and then updated in place.
 * The recorder counts straight into it, so a snapshot is a plain copy that a signal handler can
 * make. Records name each other by Ref, and a record may name one that comes after it. A copy of
 * a running rank can catch a record in the middle of an update: readers trust nothing in it.
 *
 * A node snapshot is a SnapshotHeader followed by `ranks` images, each `used` bytes long.
 * Numbers are in the byte order of the machine. A change of layout needs a new IMAGE_VERSION. */
#ifndef MPIPROF_IMAGE_H
#define MPIPROF_IMAGE_H

#include "base/clock.h"
#include "base/vocabulary.h"

#define SNAPSHOT_MAGIC "mpiprof\n"
/* Snapshots are named JOB.RANK+RANKS.snapshot. Names that start with a dot are not snapshots. */
#define SNAPSHOT_SUFFIX ".snapshot"
#define PARTIAL_SUFFIX ".partial"

enum {
    IMAGE_VERSION = 1,
    IMAGE_ALIGNMENT = 16,
    IMAGE_READINGS = 64,
    IMAGE_LONG_CALLS = 5,
    IMAGE_AWAITED = 64,
    IMAGE_CPU_WORDS = 16,
    IMAGE_NAME_BYTES = 128,
    IMAGE_MAX_FRAMES = 128
};

typedef uint32_t Ref; /* a record's byte offset in its image; 0 for none */
typedef unsigned __int128 TickSquares;

typedef struct {
    char magic[8];
    uint32_t version;
    uint32_t ranks;
    uint64_t job; /* equal in all snapshots of one job */
    ClockReading taken;
    uint64_t interval_ns; /* the next one was due this much later */
} SnapshotHeader;

/* Running totals at one moment of the run. */
typedef struct {
    Ticks at, mpi; /* `mpi` sums all threads, leaves out MPI_Init and includes calls under way */
    uint64_t calls, bytes_sent, bytes_received, resident_bytes;
} ImageReading;

typedef struct {
    _Alignas(IMAGE_ALIGNMENT) uint64_t used; /* bytes, with this header */
    int32_t rank, world_size, pid;           /* rank is -1 until MPI_Init returns */
    uint32_t flags;                          /* ImageFlag */
    uint32_t state; /* RankState, never MISSING; STALE only in a snapshot */
    int32_t end_code;
    ClockReading started; /* on entering MPI_Init */
    ClockReading updated; /* every second while it runs; the moment of its end once it has ended */
    uint64_t user_ns, system_ns; /* CPU time since `started` */
    uint64_t resident_bytes, peak_resident_bytes;
    uint64_t involuntary_switches;
    uint64_t runqueue_ns;           /* after MPI_Init: the main thread was ready, but had no core */
    uint64_t cpus[IMAGE_CPU_WORDS]; /* affinity mask */
    Ticks paused, paused_since;     /* by MPI_Pcontrol; paused_since is 0 while recording */
    Ticks cost_per_1000_calls;      /* the profiler's own cost, as measured at start-up */
    Ticks cost_other;               /* start-up, learning call paths, snapshots */
    uint32_t reading_count;
    ImageReading readings[IMAGE_READINGS];
} ImageHeader;

typedef enum {
    RECORD_FACT = 1,
    RECORD_FUNCTION,
    RECORD_MODULE,
    RECORD_PATH,
    RECORD_GROUP,
    RECORD_COMM,
    RECORD_CELL,
    RECORD_REQUEST,
    RECORD_THREAD,
    RECORD_REGION,
    RECORD_TRACE
} RecordType;

typedef struct {
    uint32_t type;  /* RecordType */
    uint32_t bytes; /* with this header; a multiple of IMAGE_ALIGNMENT */
} Record;

typedef enum {
    FACT_HOST,
    FACT_PROGRAM, /* base name */
    FACT_COMMAND,
    FACT_MPI_LIBRARY,
    FACT_SETTING, /* NAME=VALUE, from the allow-list */
    FACT_NOTE     /* a sentence on something that limits this profile */
} FactKind;

typedef struct {
    Record record;
    uint32_t kind; /* FactKind */
    char text[];
} ImageFact;

typedef struct {
    Record record;
    uint32_t kind, traits; /* FunctionKind, FunctionTrait */
    char name[];
} ImageFunction;

typedef struct {
    Record record;
    char build_id[IMAGE_NAME_BYTES]; /* in hex; empty if it has none */
    char path[];
} ImageModule;

typedef struct {
    uint64_t offset; /* of the return address: its ELF virtual address in the module */
    Ref module;      /* 0 for code outside any file */
    uint32_t unused;
} ImageFrame;

/* Two records may describe the same path; readers merge them. */
typedef struct {
    Record record;
    Ref function;
    uint16_t flags; /* PathFlag */
    uint16_t frame_count;
    ImageFrame frames[]; /* innermost first */
} ImagePath;

/* The members of a communicator, in the order of their ranks in it. */
typedef struct {
    Record record;
    uint32_t run_count;
    RankRun runs[];
} ImageGroup;

/* All members agree on (group, remote_group, ordinal), but that the two sides of an
 * intercommunicator see its groups swapped. Windows and files count as their communicator. */
typedef struct {
    Record record;
    Ref group, remote_group;
    uint32_t ordinal;     /* among the communicators with the same members */
    Ref created_by;       /* a path; 0 for predefined ones */
    uint64_t instances;   /* above 1 when it was freed and made again in a loop */
    uint64_t collectives; /* that this rank has entered, the one under way included */
    Ref last_collective;  /* the path of the latest of them */
    char name[IMAGE_NAME_BYTES];
} ImageComm;

typedef struct {
    Ref path;
    Ref origin; /* for a wait or test: the path that posted its main request */
    Ref comm, region;
    int32_t partner;
    uint32_t size; /* bin */
} ImageCellKey;

/* See Cell in profile.h. Each thread has its own, so keys repeat within an image. */
typedef struct {
    Record record;
    ImageCellKey key;
    uint64_t calls;
    Ticks time, shortest, longest; /* `shortest` is UINT64_MAX while calls is 0 */
    TickSquares time_squares;
    Ticks compute;
    uint64_t messages_sent, bytes_sent, messages_received, bytes_received;
    Ticks synchronised;
    TickSquares compute_squares;
    Ticks compute_from_lead; /* by how much `compute_from` leads the vote */
    Ref compute_from;
} ImageCell;

/* A request that is pending, if `active`. A receive is booked when it completes; until then, if
 * `unbooked`, its posting call is in no cell, and readers add it under `key`. */
typedef struct {
    Record record;
    ImageCellKey key;
    uint64_t handle;
    uint64_t bytes; /* of a send or collective */
    Ticks posted, post_time, post_compute;
    int32_t tag;
    uint8_t kind; /* RequestKind */
    uint8_t active, unbooked;
} ImageRequest;

typedef struct {
    Ticks started, time; /* time is 0 in an unused entry */
    Ref path, comm;
    int32_t partner;
} ImageLongCall;

/* Where a thread is. Later threads take over the records of those that have ended. */
typedef struct {
    Record record;
    Ref path; /* of the call under way, or else of the last one; 0 before the first */
    Ref region;
    Ticks entered;       /* 0 outside MPI; a call under way is in no cell yet */
    Ticks left;          /* when the last call returned */
    Ticks polling_since; /* not 0 while every test or probe since then has found nothing */
    Ref comm;            /* with partner and tag: of the call in `path` */
    int32_t partner;     /* the root, for a rooted collective */
    int32_t tag;
    uint32_t awaited_count; /* requests given to the last wait or test; may exceed the array */
    uint32_t ended;
    uint32_t handle_bytes; /* 4 or 8: `awaited` is a packed array of handles of this size */
    uint64_t awaited[IMAGE_AWAITED];
    ImageLongCall long_calls[IMAGE_LONG_CALLS];
} ImageThread;

/* A region within its parent, on one thread. See RegionTotals in profile.h. */
typedef struct {
    Record record;
    Ref parent;
    uint32_t misnested;
    uint64_t entries;
    Ticks time, open_since;  /* open_since is not 0 while it runs; that part is not in `time` yet */
    Ticks shortest, longest; /* `shortest` is UINT64_MAX until an entry has ended */
    TickSquares time_squares;
    uint64_t flops, cpu_ns, peak_growth_bytes;
    char name[];
} ImageRegion;

typedef struct {
    Ticks started, time;
    uint64_t bytes;
    Ref subject; /* a path or a region */
    int32_t partner;
} ImageEvent;

/* One thread's events, in the order in which they ended. */
typedef struct {
    Record record;
    uint64_t count, dropped;
    ImageEvent events[];
} ImageTrace;

#endif
