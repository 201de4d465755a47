/* The profile model.
 *
 * A Profile holds what the ranks share (names, call paths, communicators, regions) and a short
 * summary of each rank. Per-rank detail is never all in memory: profile_scan() streams it, one
 * rank at a time, from an XML file, from snapshots or from the running job.
 *
 * An Id indexes the matching array of the Profile, or is NO_ID. Strings come from profile_text(),
 * so they are never NULL and equal strings have equal addresses. They hold users' raw bytes:
 * whoever prints one escapes it. Times are in nanoseconds; moments are Unix time. */
#ifndef MPIPROF_PROFILE_H
#define MPIPROF_PROFILE_H

#include "base/containers.h"
#include "base/vocabulary.h"

/* Readers refuse more. */
enum {
    MOST_RANKS = 1 << 22,
    MOST_NESTING = 1024 /* frames in a stack, symbols in a frame, regions within regions */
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

/* A return address. It has several symbols where calls were inlined, innermost first. */
typedef struct {
    Id module;
    uint64_t offset;
    Id first_symbol;
    uint32_t symbol_count;
    /* Derived: see sites.h. */
    const char *address;    /* "libfoo.so+0x1a2b" */
    uint32_t mpi_functions; /* how many of its innermost functions are MPI's own */
    bool is_startup;        /* part of what starts a process or thread */
} Frame;

/* A frame with all its callers. A caller's Id is lower than its callee's. */
typedef struct {
    Id caller; /* a stack; NO_ID for the outermost frame */
    Id frame;
} Stack;

/* A stack with a leaf: an MPI call, or what a sample saw. */
typedef struct {
    Id leaf, stack;
    unsigned flags; /* PathFlag */
    Id site;        /* derived: see sites.h */
    /* The highest of any rank; stored, and merged by profile_raise_path(). See waiting.h. */
    uint64_t most_work_ns, most_jitter_ns;
} Path;

/* The place in the user's own code that a call belongs to. Derived: see sites.h. */
typedef struct {
    const char *function, *file;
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
} Comm;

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
    const char *cpus;             /* affinity, as in "0-3,8" */
    uint32_t threads;             /* that called MPI, at most at once */
    uint64_t started_at, wall_ns; /* from entering MPI_Init to the end or the snapshot */
    uint64_t init_ns;             /* in MPI_Init */
    uint64_t mpi_ns;              /* in all other MPI calls, summed over threads */
    uint64_t calls;
    uint64_t paused_ns, user_ns, system_ns, runqueue_ns, involuntary_switches;
    uint64_t resident_bytes, peak_resident_bytes;
    uint64_t cost_ns; /* the profiler's own, estimated */
    uint64_t work_ns; /* for which other ranks may have had to wait: see waiting.h */
} Rank;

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
    ABSENT_EXTREMES = 256, /* the shortest and longest call */
    ABSENT_INIT = 512      /* the time in MPI_Init */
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

typedef struct {
    Id path;
    Id origin; /* for a wait or test: the path that posted its main request */
    Id comm, region;
    int32_t partner;
    uint32_t size; /* bin */
} CellKey;

/* A call is counted and timed in one cell. Each message is counted in the cell of its own partner
 * and size under the same path, so cells with traffic and no calls are common: the blocks of an
 * all-to-all, the send half of MPI_Sendrecv, what MPI_Startall started. The timed cell of such a
 * collective, and of a wait, has the size of all bytes moved and no traffic. */
typedef struct {
    CellKey key;
    uint64_t calls, time_ns, shortest_ns, longest_ns;
    double time_squares; /* sum over calls, in ns^2 */
    uint64_t messages_sent, bytes_sent, messages_received, bytes_received;
    uint64_t compute_ns;      /* since the thread's previous MPI call returned */
    double compute_squares;   /* leaves out stretches of under a few microseconds */
    Id compute_from;          /* the path at which most of that time began */
    uint64_t synchronised_ns; /* the part of time_ns in the barrier that MPIPROF_SYNC adds */
    uint64_t wait_ns;         /* derived by profile_scan(): see waiting.h */
} Cell;

/* Running totals at `at_ns` after the rank's start. */
typedef struct {
    uint64_t at_ns, mpi_ns, calls, bytes_sent, bytes_received, resident_bytes;
} Reading;

typedef struct {
    uint64_t started_at, time_ns;
    Id path, comm;
    int32_t partner;
} LongCall;

/* Times include those of the region's children. */
typedef struct {
    Id region;
    uint64_t entries, time_ns, shortest_ns, longest_ns;
    double time_squares;
    uint64_t flops, cpu_ns, peak_growth_bytes;
    uint64_t misnested; /* ends without a begin, and begins that were never ended */
} RegionTotals;

typedef enum { THREAD_OUTSIDE, THREAD_IN_CALL, THREAD_POLLING } ThreadState;

/* Where a thread was when a run was cut short. */
typedef struct {
    ThreadState state;
    uint64_t for_ns;
    Id path, comm; /* of the call under way, or else of the last one */
    int32_t partner, tag;
} Position;

typedef struct {
    RequestKind kind;
    bool awaited; /* by the call that a thread is in, or polls with */
    Id path, comm;
    int32_t partner, tag;
    uint64_t age_ns;
} PendingRequest;

/* How many collectives a rank had entered on a communicator when a run was cut short. */
typedef struct {
    Id comm, last_path;
    uint64_t entered;
} CollectiveCount;

typedef struct {
    uint64_t at_ns, time_ns, bytes; /* at_ns counts from the rank's start */
    Id path, region;                /* one of them is NO_ID */
    int32_t partner;
    uint32_t thread;
} Event;

/* Items hold no pointers, so that they can be sent between ranks as they are. */
typedef struct {
    int32_t rank;
    VEC(Cell) cells; /* one for each key */
    VEC(Reading) readings;
    VEC(LongCall) long_calls;
    VEC(RegionTotals) regions;
    VEC(Position) positions; /* these three are empty when every rank has finalized */
    VEC(PendingRequest) pending;
    VEC(CollectiveCount) collectives;
    VEC(Event) events;
    uint64_t dropped_events;
} RankDetail;

/* Applies `each` to the name of every array in a RankDetail. */
#define RANK_DETAIL_ARRAYS(each)                                                                   \
    each(cells) each(readings) each(long_calls) each(regions) each(positions) each(pending)        \
        each(collectives) each(events)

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
    const char *location;       /* the file or directory that holds it; not stored */
    uint64_t next_snapshot_at;  /* when running ranks were due to write again, or 0; not stored */
    unsigned flags;             /* ImageFlag */
    unsigned absent;            /* Absent */
    VEC(const char *) settings; /* NAME=VALUE, of the lowest rank */
    VEC(const char *) notes;
    VEC(const char *) nodes;
    VEC(Rank) ranks;    /* all of MPI_COMM_WORLD */
    int32_t first_rank; /* of `ranks`; 0 but in the middle of a merge: see merge.h */
    VEC(Leaf) leaves;
    VEC(Module) modules;
    VEC(Symbol) symbols;
    VEC(Frame) frames;
    VEC(Stack) stacks;
    VEC(Path) paths;
    VEC(Site) sites;
    VEC(Group) groups;
    VEC(Comm) comms;
    VEC(Region) regions;
    VEC(Floor) floors;
    DetailSource source;
    bool will_rescan; /* set before opening, so that a pipe's data is kept; not stored */
    char *error;      /* why the last operation failed */
    struct {
        Index texts, notes, nodes, leaves, modules, frames, stacks, paths, groups, comms, regions,
            floors;
    } index;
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
Id profile_leaf(Profile *profile, const char *name, FunctionKind kind, unsigned traits);
Id profile_module(Profile *profile, const char *path, const char *build_id);
Id profile_frame(Profile *profile, Id module, uint64_t offset);
Id profile_stack(Profile *profile, Id caller, Id frame);
Id profile_path(Profile *profile, Id leaf, Id stack, unsigned flags);
Id profile_group(Profile *profile, const RankRun *runs, uint32_t run_count);
Id profile_comm(Profile *profile, Id group, Id remote_group, uint32_t ordinal);
Id profile_region(Profile *profile, Id parent, const char *name);
void profile_lower_floor(Profile *profile, FloorKey key, uint64_t shortest_ns);

void profile_raise_path(Profile *profile, Id path, uint64_t work_ns, uint64_t jitter_ns);

/* Whether any rank is missing or did not reach MPI_Finalize. */
bool profile_is_partial(const Profile *profile);

static inline const Leaf *path_leaf(const Profile *profile, Id path) {
    return &profile->leaves.items[profile->paths.items[path].leaf];
}

/* Visits each rank's detail, which is valid during the visit only. A running job can be scanned
 * once, as can a pipe without `will_rescan`; the other sources any number of times. */
bool profile_scan(Profile *profile, RankVisitor *visit, void *context);

/* Sums of squares are whole numbers, as all other times are, so that the XML holds them exactly.
 * It would take a call of 200 years to reach the cap. */
static inline double whole_squares(double squares) {
    if (squares < 0x1p52)
        return squares > 0 ? (double)(int64_t)(squares + 0.5) : 0;
    return squares < 0x1p125 ? squares : 0x1p125;
}

/* Adds the counts of `cell` to `sum`, whose key stays. */
void cell_add(Cell *sum, const Cell *cell);

typedef struct {
    uint64_t messages, bytes;
} Traffic;

/* A call that both sends and receives is described by its larger side. */
static inline Traffic traffic_of(const Cell *cell) {
    if (cell->bytes_received > cell->bytes_sent || !cell->messages_sent)
        return (Traffic){cell->messages_received, cell->bytes_received};
    return (Traffic){cell->messages_sent, cell->bytes_sent};
}

/* The time in such a function says nothing of the speed of its transfers. */
static inline bool only_starts_transfers(const Leaf *function) {
    return function->traits & TRAIT_NONBLOCKING || function->kind == KIND_POST ||
           function->kind == KIND_RMA;
}

void rank_detail_clear(RankDetail *detail); /* keeps the memory for the next rank */
void rank_detail_free(RankDetail *detail);

#endif
