/* The rank image: the memory in which one rank keeps everything that it records.
 *
 * An image is an ImageHeader followed by records, which are appended and then updated in place.
 * The recorder counts straight into it, so a snapshot is a plain copy that a signal handler can
 * make. Records name each other by Ref, and a record may name one that comes after it. A copy of
 * a running rank can catch a record in the middle of an update: readers trust nothing in it.
 *
 * A node snapshot is a SnapshotHeader followed by `ranks` images, each `used` bytes long.
 * Numbers are in the byte order of the machine. New types of record, and quantities at the end of
 * their lists, need no new IMAGE_VERSION; any other change of layout does. */
#ifndef MPIPROF_IMAGE_H
#define MPIPROF_IMAGE_H

#include "base/clock.h"
#include "base/cpu_set.h"
#include "base/quantities.h"
#include "base/vocabulary.h"

#define SNAPSHOT_MAGIC "mpiprof\n"
/* Snapshots are named JOB.RANK.snapshot. Names that start with a dot are not snapshots. */
#define SNAPSHOT_SUFFIX ".snapshot"
#define PARTIAL_SUFFIX ".partial"

enum {
    IMAGE_VERSION = 2,
    IMAGE_ALIGNMENT = 16,
    IMAGE_READINGS = 64,
    IMAGE_LONG_CALLS = 5,
    IMAGE_AWAITED = 64,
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
    uint64_t runqueue_ns;       /* after MPI_Init: the main thread was ready, but had no core */
    CpuSet cpus;                /* on which its working threads may run */
    Ticks paused, paused_since; /* by MPI_Pcontrol; paused_since is 0 while recording */
    Ticks cost_per_1000_calls;  /* the profiler's own cost, as measured at start-up */
    Ticks cost_other;           /* start-up, learning call paths, snapshots */
    uint32_t reading_count;
    ImageReading readings[IMAGE_READINGS];
} ImageHeader;

typedef enum {
    RECORD_FACT = 1,
    RECORD_FUNCTION,
    RECORD_MODULE,
    RECORD_WHOLE_PATH, /* version 1 only */
    RECORD_GROUP,
    RECORD_COMM,
    RECORD_CELL,
    RECORD_REQUEST,
    RECORD_THREAD,
    RECORD_REGION,
    RECORD_TRACE,
    RECORD_LAYOUT,
    RECORD_STACK,
    RECORD_PATH,
    RECORD_SAMPLE_CELL,
    RECORD_THREAD_TIMES,
    RECORD_INTERVALS,
    RECORD_SCRIPT_FUNCTION,
    RECORD_FILE,
    RECORD_FILE_BYTES,
    RECORD_OVERLAP,
    RECORD_PLACEMENT,
    RECORD_MACHINE,
    RECORD_COUNTS,
    RECORD_AWAITED,
    RECORD_TYPE_COUNT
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
    FACT_NOTE,    /* a sentence on something that limits this profile */
    FACT_COUNTER  /* the name of the next event of each ImageCounts */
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

/* A place in code. For the instruction that a signal interrupted, `offset` is its address plus one,
 * so that it is looked up as a return address is. */
typedef struct {
    uint64_t offset;        /* of the return address: its ELF virtual address in the module */
    Ref module;             /* 0 for code outside any file */
    uint32_t into_function; /* its distance from the start of its function; 0 if unknown */
} ImageFrame;

/* A frame of the kind FRAME_PYTHON has one of these as its `module`, and a line as its `offset`. */
typedef struct {
    Record record;
    uint32_t name_at, file_at; /* where these texts start in the record */
} ImageScriptFunction;

/* A node in the tree of stacks: a frame with all its callers. Readers merge equal ones. */
typedef struct {
    Record record;
    ImageFrame frame;
    Ref caller;   /* a stack that comes earlier in the image; 0 for the outermost frame */
    uint8_t kind; /* FrameKind */
    uint8_t cut;  /* in an outermost frame: it has callers that are missing */
} ImageStack;

/* An MPI function as a leaf of that tree. With no stack, it stands for all its calls past the cap
 * on memory. */
typedef struct {
    Record record;
    Ref function, stack;
} ImagePath;

/* The members of a communicator, in the order of their ranks in it. */
typedef struct {
    Record record;
    uint32_t run_count;
    RankRun runs[];
} ImageGroup;

/* It is known by (group, remote_group, ordinal) unless it is an ImageAgreedComm. The two sides of
 * an intercommunicator see its groups swapped. Windows and files count as their communicator. */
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

/* A longer RECORD_COMM, whose members agree on `lineage` even if their ordinals differ. */
typedef struct {
    ImageComm comm;
    uint64_t lineage; /* of the first of its instances */
    uint64_t latest;  /* that of the last; but the bits of HISTORY_MASK are a digest of them all */
} ImageAgreedComm;

#define HISTORY_MASK UINT64_C(0xffff)
_Static_assert(sizeof(ImageComm) % IMAGE_ALIGNMENT == 0, "padding must not pass for a lineage");

typedef struct {
    Ref path;
    Ref origin; /* for a wait or test: the path that posted its main request */
    Ref comm, region;
    int32_t partner;
    uint32_t size; /* bin */
} ImageCellKey;

/* See Cell in report/model/detail.h. Each thread has its own. */
typedef struct {
    Record record;
    ImageCellKey key;
    CALL_QUANTITIES(AS_IMAGE_FIELD)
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

/* All the handles of a thread's last wait or test, if they are too many for its own record and fit
 * in this one. */
typedef struct {
    Record record;
    Ref thread; /* 0 once a larger one has taken over */
    uint32_t unused;
    uint64_t handles[]; /* packed, as in ImageThread */
} ImageAwaited;

#define AWAITED_ROOM(awaited) ((awaited)->record.bytes - sizeof(ImageAwaited))

/* Of a thread that may be in MPI while others are. See Overlap in report/model/detail.h. */
typedef struct {
    Record record;
    Ref thread; /* an ImageThread */
    Ticks timed, held, alone;
} ImageOverlap;

/* A region within its parent, on one thread. See RegionTotals in report/model/detail.h. */
typedef struct {
    Record record;
    Ref parent;
    REGION_QUANTITIES(AS_IMAGE_FIELD)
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

/* A file, or a pattern for several: see base/file_names.h. */
typedef struct {
    Record record;
    char name[];
} ImageFile;

/* A Ref is aligned, which leaves room for these. */
enum { FILE_WORK_MASK = 7, FILE_WHILE_RUNNING = 8, FILE_REF_MASK = -IMAGE_ALIGNMENT };

/* What the program's threads have read and written since MPI_Init, but for pauses. */
typedef struct {
    Record record;
    uint64_t read, written;
} ImageFileBytes;

/* A sample is the stack of a thread that was seen outside MPI. */
typedef struct {
    Ref stack;  /* 0 past the cap on memory */
    Ref before; /* the path of the thread's next call that can wait; 0 if none has come */
    Ref region;
    Ref thread;        /* an ImageThreadTimes */
    uint32_t activity; /* Activity */
    uint32_t waited;   /* waited_bin() of its pass: see passes.h */
    Ref file;          /* an ImageFile or 0, plus its FileWork and FILE_WHILE_RUNNING */
    uint32_t span;     /* span_bin() of its pass; 0 if it is in none */
} ImageSampleKey;

/* The samples with one key. Keys may repeat within an image. */
typedef struct {
    Record record;
    ImageSampleKey key;
    Ticks time;
    SAMPLE_QUANTITIES(AS_IMAGE_FIELD)
} ImageSampleCell;

/* A thread, as the sampler knows it. Later threads take over the records of those that have ended,
 * and add to their times. */
typedef struct {
    Record record;
    Ref caller;        /* its ImageThread, if it has one */
    int32_t id;        /* the kernel's; the process's own for the main thread */
    Ticks watched;     /* for how long the sampler has followed it, in MPI or not, but for pauses */
    uint64_t cpu_ns;   /* in that time */
    Ref stack;         /* of the latest sample; 0 if there is none, or the thread has ended */
    uint32_t activity; /* Activity, of that sample */
    Ticks seen;        /* when that was taken */
    Ticks since;       /* from when on all its samples have had that activity */
    Ref fault;         /* the stack at a fatal fault; or 0 */
    int32_t system_call; /* the number of the one in which it is blocked, if it is */
    char name[16];
    Ticks stretch_since; /* when its last call that could wait had returned, as of that sample */
    Ref common;          /* the part of the stack that its recent samples share; or 0 */
    Ref file;            /* an ImageFile that is rewritten with each one on which it blocks */
} ImageThreadTimes;

/* What led up to the reading of the same index and moment. */
typedef struct {
    Ticks at, paused;    /* `paused` is a running total */
    uint64_t peak_bytes; /* the most resident memory that was seen since the reading before */
} ImageInterval;

typedef struct {
    Record record;
    ImageInterval intervals[IMAGE_READINGS];
} ImageIntervals;

/* The threads that work: see Rank in report/model/profile.h. */
typedef struct {
    Record record;
    uint32_t threads, mpi_threads;
    uint64_t worker_cpu_ns, worker_queue_ns;
} ImagePlacement;

/* Only the first rank of a node has one. See Machine in report/model/profile.h. */
typedef struct {
    Record record;
    uint32_t launcher, flags; /* Launcher, MachineFlag */
    CpuSet online, allowed, siblings;
    uint32_t sibling_stride, granted_cpus, quota_percent, idle_percent;
    uint64_t memory_bytes;
} ImageMachine;

/* See Count in report/model/detail.h. */
typedef struct {
    uint64_t count, enabled_ns, missed_ns;
} ImageCount;

/* What all threads counted in a region, without its children. Regions may repeat. */
typedef struct {
    Record record;
    Ref region;
    Ref next; /* the recorder's own */
    uint32_t event_count, unused;
    ImageCount counts[]; /* of each event outside MPI, and then of each in MPI */
} ImageCounts;

/* Where the quantities end in each type of record. An image's first record. */
typedef struct {
    Record record;
    uint32_t cell_bytes, region_bytes, sample_cell_bytes;
} ImageLayout;

/* A union of these reaches to the end of the last quantity, whatever padding lies before it. */
#define UP_TO(Type, name, unit) char name[offsetof(Type, name) + sizeof(IMAGE_TYPE_##unit)];
#define UP_TO_IN_CELL(name, unit, ...) UP_TO(ImageCell, name, unit)
#define UP_TO_IN_SAMPLE_CELL(name, unit, ...) UP_TO(ImageSampleCell, name, unit)
enum {
    IMAGE_CELL_BYTES = sizeof(union {CALL_QUANTITIES(UP_TO_IN_CELL)}),
    IMAGE_REGION_BYTES = offsetof(ImageRegion, name),
    IMAGE_SAMPLE_CELL_BYTES = sizeof(union {SAMPLE_QUANTITIES(UP_TO_IN_SAMPLE_CELL)})
};

#define THIS_IMAGE_LAYOUT                                                                          \
    ((ImageLayout){                                                                                \
        {RECORD_LAYOUT, 0}, IMAGE_CELL_BYTES, IMAGE_REGION_BYTES, IMAGE_SAMPLE_CELL_BYTES})

#endif
