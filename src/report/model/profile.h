/* The profile model.
 *
 * A Profile holds what the ranks share (names, call paths, communicators, regions) and a short
 * summary of each rank. Per-rank detail is never all in memory: scan.h streams it, one
 * rank at a time, from an XML file, from snapshots or from the running job.
 *
 * An Id indexes the matching array of the Profile, or is NO_ID. Strings come from profile_text(),
 * so they are never NULL and equal strings have equal addresses. They hold users' raw bytes:
 * whoever prints one escapes it. Times are in nanoseconds; moments are Unix time. */
#ifndef MPIPROF_PROFILE_H
#define MPIPROF_PROFILE_H

#include "report/model/detail.h"

/* Readers refuse more. */
enum {
    MOST_RANKS = 1 << 22,
    MOST_COUNTERS = 64,
    MOST_THREADS = 1 << 20, /* of one rank */
    MOST_NESTING = 1024     /* frames in a stack, symbols in a frame, regions within regions */
};

/* What ends a path: an MPI function, or with KIND_OUTSIDE an Activity. */
typedef struct {
    const char *name;
    FunctionKind kind;
    unsigned traits; /* FunctionTrait */
} Leaf;

typedef struct {
    const char *path, *build_id;
} Module;

typedef struct {
    const char *function, *file; /* empty if unknown */
    uint32_t line;               /* 0 if unknown */
} Symbol;

/* In ascending order of worth as a site: see layers.h. */
typedef enum {
    LAYER_STARTUP,
    LAYER_MPI,
    LAYER_RUNTIME,
    LAYER_WRAPPER,
    LAYER_SKIPPED, /* the user's own, but named in MPIPROF_SKIP */
    LAYER_USER
} Layer;

/* A return address, or a line of a script. It has several symbols where calls were inlined,
 * innermost first. */
typedef struct {
    FrameKind kind;
    Id module;
    uint64_t offset;
    uint32_t into_function; /* its distance from the start of its function; 0 if unknown */
    Id first_symbol;
    uint32_t symbol_count;
    Id first_place; /* derived: see sites.h */
} Frame;

/* One routine of a frame: it has a place for each symbol, or one if it has none. Derived. */
typedef struct {
    Id frame, symbol;
    const char *routine; /* its name, or else the address at which it starts */
    Layer layer;
} Place;

/* Whether it is the user's code, whatever MPIPROF_SKIP says: only sites may depend on that. */
static inline bool place_is_own(const Place *place) { return place->layer >= LAYER_SKIPPED; }

/* A frame with all its callers. A caller's Id is lower than its callee's. */
typedef struct {
    Id caller; /* a stack; NO_ID for the outermost frame */
    Id frame;
} Stack;

/* What a path shows of OpenMP. */
typedef struct {
    Id start;   /* the stack that started its outermost parallel region; or NO_ID */
    Id body;    /* the frame of the first function that the runtime called; or NO_ID */
    Id runtime; /* the module of the outermost runtime; or NO_ID */
    bool has_two_runtimes;
    bool is_workers; /* it begins in the runtime */
    bool is_idle;    /* it ends there, at a mutex in a region, or in the loop of a library's pool */
} PathInTeam;

/* A stack with a leaf: an MPI call, or what a sample saw. */
typedef struct {
    Id leaf, stack;
    unsigned flags; /* PathFlag */
    Id site;        /* derived: see sites.h */
    /* The highest of any rank; stored, and merged by profile_raise_path(). See waiting.h. */
    uint64_t most_work_ns, most_jitter_ns;
    FileWork work;   /* derived: see file_code.h */
    PathInTeam team; /* derived: see openmp.h */
} Path;

/* The place in the user's own code that a path belongs to. Derived: see sites.h. */
typedef struct {
    const char *function, *file;
    const char *routine; /* the function, or else the address at which it starts */
    uint32_t line;
    const char *place; /* "chem.F90:212", or "libfoo.so+0x1a2b" with no line information */
    const char *label; /* "chem_mod::run (chem.F90:212)", or the place alone with no name */
} Site;

/* One with no runs stands for each rank by itself, and has size 1. */
typedef struct {
    const RankRun *runs;
    uint32_t run_count, size;
} Group;

typedef struct {
    Id group, remote_group; /* remote_group is NO_ID but for an intercommunicator */
    uint32_t ordinal;       /* among the communicators with the same members */
    const char *name;
    Id created_by; /* a path */
    uint64_t instances;
    uint64_t lineage, latest; /* see ImageAgreedComm; 0 if it is none, and not stored */
} Comm;

/* What the ranks that are merged so far have said of one lineage. */
typedef struct {
    Id comm_plus_one; /* the Comm that it began; or 0 */
    uint64_t latest;  /* of the Comm that it ended; or 0 */
} Descent;

/* A file, or a pattern for several: see files.h. */
typedef struct {
    const char *name;
    Id shown_as;  /* derived */
    bool is_held; /* a thread is blocked on it; not stored */
} File;

/* A region within its parent. A parent's Id is lower than its child's. */
typedef struct {
    Id parent;
    const char *name;
} Region;

typedef struct {
    RankState state; /* with RANK_MISSING, the other fields mean nothing */
    int32_t end_code, pid;
    Id node;
    const char *program, *command;
    const char *cpus;             /* on which its working threads may run, as in "0-3,8" */
    uint32_t threads;             /* that called MPI, at most at once */
    uint64_t started_at, wall_ns; /* from entering MPI_Init to the end or the snapshot */
    uint64_t init_ns;             /* in MPI_Init */
    uint64_t mpi_ns;              /* in all other MPI calls, summed over threads */
    uint64_t calls;
    uint64_t paused_ns, user_ns, system_ns, runqueue_ns, involuntary_switches;
    uint64_t resident_bytes, peak_resident_bytes;
    uint64_t bytes_read, bytes_written; /* with IMAGE_FILE_BYTES */
    uint64_t cost_ns;                   /* the profiler's own, estimated */
    uint64_t work_ns; /* for which other ranks may have had to wait: see waiting.h */
    /* The threads that work, or 0 if that is not known; and those of them that are MPI's own. */
    uint32_t busy_threads, busy_mpi_threads;
    uint64_t worker_cpu_ns;   /* of all of them but the busiest */
    uint64_t worker_queue_ns; /* as runqueue_ns, of all but the main thread */
} Rank;

/* A node's CPUs, which are its hardware threads. A figure that is not known is 0. */
typedef struct {
    Id node;
    Launcher launcher;
    unsigned flags;               /* MachineFlag */
    const char *online, *allowed; /* all of them, and those of the job's cpuset */
    const char *siblings;         /* each shares a core with the CPU `sibling_stride` before it */
    uint32_t sibling_stride;
    uint32_t granted_cpus;  /* as the scheduler says */
    uint32_t quota_percent; /* of one CPU, that the job's control group may use */
    /* These two are known only in a batch job. */
    uint32_t idle_percent; /* of one CPU, that the whole node left idle during the run */
    uint64_t memory_bytes; /* that the job may use */
} Machine;

/* What a profile from another tool does not record. Views show it as absent, never as zero. */
typedef enum {
    ABSENT_PATHS = 1,
    ABSENT_PARTNERS = 2,
    ABSENT_SIZES = 4,
    ABSENT_COMMS = 8,
    ABSENT_WAITING = 16,
    ABSENT_COMPUTE = 32,
    ABSENT_SPREAD = 64, /* sums of squares, and a region's shortest and longest entry */
    ABSENT_COST = 128,
    ABSENT_EXTREMES = 256,      /* the shortest and longest call */
    ABSENT_INIT = 512,          /* the time in MPI_Init and MPI_Finalize */
    ABSENT_THREADS = 1024,      /* which thread made a call */
    ABSENT_SIDES = 2048,        /* more than one side of a call's traffic: see cell_unrecorded() */
    ABSENT_COUNTS_IN_MPI = 4096 /* they are within those outside MPI */
} Absent;

/* The shortest call of one sort on any rank: the basis of the estimate of waiting. */
typedef struct {
    Id function, comm;
    uint32_t size;
    uint32_t variant; /* tells apart calls whose transfers differ in kind: see waiting.h */
} FloorKey;

typedef struct {
    FloorKey key;
    uint64_t shortest_ns;
} Floor;

/* Where a thread was when it raised a fatal signal. */
typedef struct {
    int32_t rank;
    Id path;
} Fault;

typedef struct Profile Profile;
typedef void RankVisitor(void *context, RankDetail *detail);

/* Where detail comes from. `scan` visits each rank that is not missing, in ascending order. */
typedef struct {
    bool (*scan)(Profile *profile, void *state, RankVisitor *visit, void *context);
    void (*close)(void *state);
    void *state;
} DetailSource;

struct Profile {
    const char *producer; /* "mpiprof 0.1.0", "IPM 2.0.6" */
    const char *mpi_library;
    const char *location;      /* the file or directory that holds it; not stored */
    uint64_t next_snapshot_at; /* when running ranks were due to write again, or 0; not stored */
    unsigned flags;            /* ImageFlag */
    unsigned absent;           /* Absent */
    uint64_t lacking;          /* a bit for each Quantity that is newer than the profile */
    uint64_t report_ns;        /* for which the job waited for this profile; known after a scan */
    uint64_t (*time_waited)(void); /* so far, by the job that is making it; or NULL */
    VEC(const char *) settings;    /* NAME=VALUE, of the lowest rank */
    VEC(const char *) notes;
    VEC(const char *) nodes;
    VEC(Machine) machines;      /* at most one for each node */
    VEC(const char *) counters; /* their names */
    VEC(Rank) ranks;            /* all of MPI_COMM_WORLD */
    int32_t first_rank;         /* of `ranks`; 0 but in the middle of a merge: see merge.h */
    VEC(Leaf) leaves;
    VEC(Module) modules;
    VEC(Symbol) symbols;
    VEC(Frame) frames;
    VEC(Place) places;
    VEC(Stack) stacks;
    VEC(Path) paths;
    VEC(Site) sites;
    VEC(Group) groups;
    VEC(Comm) comms;
    VEC(Descent) descents; /* by index.lineages, while images are being merged; not stored */
    VEC(Region) regions;
    VEC(File) files;
    struct FileNames *file_names; /* while images are being merged; not stored */
    bool has_all_files;           /* that merging is over; not stored */
    VEC(Floor) floors;
    VEC(Fault) faults;       /* derived: a scan gathers them from the ranks' threads */
    struct Hearsay *hearsay; /* NULL unless most of `ranks` are blank: see census.h */
    size_t detail_rows;      /* of the images that were added; not stored */
    DetailSource source;
    int descriptor; /* of the XML file, for its appendices; the source's own. Otherwise -1 */
    bool wants_only_traffic; /* set before opening: the cells need only count each partner's
                                messages */
    bool will_rescan;        /* set before a scan, so that a pipe's data is kept; not stored */
    /* A scan calls it, if it is set; at the end `done` equals `total`. */
    void (*show_progress)(const char *what, uint64_t done, uint64_t total);
    char *error; /* why the last operation failed */
    struct {
        Index texts, files, notes, nodes, machines, counters, leaves, modules, groups, comms,
            lineages, regions, floors;
    } index;
    struct {
        IdTable frames, stacks, paths;
    } ids;
};

Profile *profile_new(void);
void profile_free(Profile *profile);

/* Sets profile->error and returns false. */
bool profile_fail(Profile *profile, const char *format, ...) __attribute__((format(printf, 2, 3)));

/* Each of these finds its entry, and adds it if it is new. */
const char *profile_text(Profile *profile, const char *text);
const char *profile_format(Profile *profile, const char *format, ...)
    __attribute__((format(printf, 2, 3)));
void profile_note(Profile *profile, const char *sentence);
Id profile_node(Profile *profile, const char *host);
void profile_machine(Profile *profile, Machine machine); /* by its node */
Id profile_counter(Profile *profile, const char *name);
Id profile_leaf(Profile *profile, const char *name, FunctionKind kind, unsigned traits);
Id profile_activity(Profile *profile, Activity activity); /* gives a leaf */
Id profile_module(Profile *profile, const char *path, const char *build_id);
Id profile_frame(Profile *profile, Frame frame); /* by its kind, module and offset */
Id profile_stack(Profile *profile, Id caller, Id frame);
Id profile_path(Profile *profile, Id leaf, Id stack, unsigned flags);
Id profile_group(Profile *profile, const RankRun *runs, uint32_t run_count);
Id profile_comm(Profile *profile, Id group, Id remote_group, uint32_t ordinal);
Id profile_region(Profile *profile, Id parent, const char *name);
Id profile_file(Profile *profile, const char *name);
void profile_lower_floor(Profile *profile, FloorKey key, uint64_t shortest_ns);

/* Saves the growing of tables that will come to at least so many entries. */
void profile_expect(Profile *profile, size_t stacks, size_t paths);

void profile_raise_path(Profile *profile, Id path, uint64_t work_ns, uint64_t jitter_ns);

/* Whether any rank is missing or did not reach MPI_Finalize. */
bool profile_is_partial(const Profile *profile);

static inline const Leaf *path_leaf(const Profile *profile, Id path) {
    return &profile->leaves.items[profile->paths.items[path].leaf];
}

static inline uint32_t frame_place_count(const Frame *frame) {
    return frame->symbol_count ? frame->symbol_count : 1;
}

/* The routine that the frame's others were inlined into. */
static inline Place *outermost_place(const Profile *profile, const Frame *frame) {
    return &profile->places.items[frame->first_place + frame_place_count(frame) - 1];
}

extern const char *const activity_names[ACTIVITY_COUNT];

/* Of a path that ends outside MPI. It may be idle, whatever its leaf says. */
Activity path_activity(const Profile *profile, Id path);

static inline bool profile_lacks(const Profile *profile, Quantity quantity) {
    return profile->lacking >> quantity & 1;
}

/* False also for a quantity that the profile has room for, but that its run did not measure. */
bool profile_records(const Profile *profile, Quantity quantity);

/* What another tool leaves out of some calls, though it records it for others. */
typedef enum { UNRECORDED_TIME = 1, UNRECORDED_SENT = 2, UNRECORDED_RECEIVED = 4 } Unrecorded;
unsigned cell_unrecorded(const Profile *profile, const Cell *cell);

static inline bool profile_times(const Profile *profile, const Leaf *function) {
    return !(profile->absent & ABSENT_INIT) ||
           (function->kind != KIND_INIT && function->kind != KIND_FINALIZE);
}

/* The note of a profile whose missing ranks lie past the end of its file. */
#define TRUNCATED_NOTE "The log is truncated: the ranks past the cut are missing."

/* The time in such a function says nothing of the speed of its transfers. */
static inline bool only_starts_transfers(const Leaf *function) {
    return function->traits & TRAIT_NONBLOCKING || function->kind == KIND_POST ||
           function->kind == KIND_RMA;
}

#endif
