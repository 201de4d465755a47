/* What a profile holds for each rank, beside its summary. */
#ifndef MPIPROF_DETAIL_H
#define MPIPROF_DETAIL_H

#include "base/containers.h"
#include "base/file_work.h"
#include "base/passes.h"
#include "base/quantities.h"
#include "base/vocabulary.h"

#define MODEL_TYPE_COUNT uint64_t
#define MODEL_TYPE_BYTES uint64_t
#define MODEL_TYPE_TIME uint64_t
#define MODEL_TYPE_SQUARES double /* in ns^2 */
#define MODEL_TYPE_PATH Id
#define MODEL_FIELD(field, name, unit, ...) MODEL_TYPE_##unit field;
#define AS_MODEL_FIELD(...) STORED(MODEL_FIELD, __VA_ARGS__)

#define AS_CALL_ID(name, ...) QUANTITY_CALL_##name,
#define AS_REGION_ID(name, ...) QUANTITY_REGION_##name,
#define AS_SAMPLE_ID(name, ...) QUANTITY_SAMPLE_##name,
typedef enum {
    NO_QUANTITY,
    CALL_QUANTITIES(AS_CALL_ID) REGION_QUANTITIES(AS_REGION_ID) SAMPLE_QUANTITIES(AS_SAMPLE_ID)
        QUANTITY_COUNT
} Quantity;
_Static_assert(QUANTITY_COUNT <= 64, "Profile.lacking has a bit for each");

typedef struct {
    Id path;
    Id origin; /* for a wait or test: the path that posted its main request; a Sample's `before` */
    Id comm, region;
    int32_t partner;
    uint32_t size;   /* bin */
    uint32_t thread; /* counted within the rank; 0 is the one that started MPI */
} CellKey;

/* A call is counted and timed in one cell. Each message is counted in the cell of its own partner
 * and size under the same path, so cells with traffic and no calls are common: the blocks of an
 * all-to-all, the send half of MPI_Sendrecv, what MPI_Startall started. The timed cell of such a
 * collective, and of a wait, has the size of all bytes moved and no traffic.
 *
 * A Cell also serves as the sum of any cells and samples. */
typedef struct {
    CellKey key;
    float time_weight, compute_weight; /* derived: see threads.h */
    CALL_QUANTITIES(AS_MODEL_FIELD)
    SAMPLE_QUANTITIES(AS_MODEL_FIELD)
    uint64_t wait_ns; /* derived: see waiting.h */
} Cell;

/* Waiting that some code causes, summed over the ranks that wait. Both parts add up. */
typedef struct {
    double ns;
    double variance; /* from the chance in sampling */
} Charge;

static inline void charge_add(Charge *sum, Charge more) {
    *sum = (Charge){sum->ns + more.ns, sum->variance + more.variance};
}

/* At three standard errors, which takes nine late samples at the least. */
static inline bool charge_is_sure(Charge charge) {
    return charge.ns * charge.ns > 9 * charge.variance;
}

/* An Id of Profile.files, whose first entry is this. */
enum { NO_FILE = 0 };
/* In an OpenMP team, a leader starts the parallel regions and runs the code between them. */
typedef enum { ROLE_NONE, ROLE_LEADER, ROLE_WORKER } TeamRole;

typedef struct {
    uint32_t threads, leaders; /* 0 if the rank has no team */
    uint32_t unused;           /* the workers of one that had next to no work, and is not counted */
} RankTeam;

/* The samples that saw one thread outside MPI at one path, whose leaf tells its activity. */
typedef struct {
    Id path;
    Id before; /* the path of the thread's next call that can wait, if one came */
    Id region;
    uint32_t thread;
    uint32_t span, waited; /* the bins of its pass: see base/passes.h */
    Id file;
    FileWork work;
    uint64_t time_ns;
    SAMPLE_QUANTITIES(AS_MODEL_FIELD)
    /* Derived: see samples.h. */
    float weight;           /* the part of its time that is its rank's */
    bool is_dormant;        /* its thread only ever sleeps, so it is in no table */
    uint8_t role;           /* its thread's TeamRole */
    bool works_before_poll; /* see poll_work.h */
    Charge caused;          /* 0 until charge_samples(): see analysis/blame/causes.h */
} Sample;

/* A thread that the sampler followed. Later threads carry on under the numbers of ended ones. */
typedef struct {
    uint32_t thread;
    int32_t id;                  /* the kernel's */
    uint64_t watched_ns, cpu_ns; /* in MPI or not */
    /* The rest tell where it was when a run was cut short. */
    Id last_path;            /* of its latest sample */
    uint64_t age_ns, for_ns; /* of that sample; and for how long it has had that activity */
    int32_t system_call;     /* in which it is blocked, if it is */
    Id fault;                /* the path of a fatal fault */
    Id common_path;          /* with the callers that its recent samples share */
    uint64_t stretch_ns;     /* since its last call that could wait, as of its latest sample */
    Id file;                 /* on which it is blocked; never a pattern */
    bool is_worker;          /* an OpenMP runtime started it */
} Thread;

/* How a thread's calls lay in time beside those of the others, under MPI_THREAD_MULTIPLE. */
typedef struct {
    uint32_t thread;
    uint64_t timed_ns; /* of its calls, but for those too short to look at the others */
    uint64_t held_ns;  /* adds up over the threads to the time that any was in such a call */
    uint64_t alone_ns; /* in which no other was in MPI */
} Overlap;

/* Running totals at `at_ns` after the rank's start. */
typedef struct {
    uint64_t at_ns, mpi_ns, calls, bytes_sent, bytes_received, resident_bytes;
    uint64_t peak_bytes; /* since the reading before; 0 in format 1, which lacks these two */
    uint64_t paused_ns;
} Reading;

typedef struct {
    uint64_t started_at, time_ns;
    Id path, comm;
    int32_t partner;
} LongCall;

/* Summed over the `threads` that entered the region. */
typedef struct {
    Id region;
    uint32_t threads; /* 0 if unknown */
    REGION_QUANTITIES(AS_MODEL_FIELD)
} RegionTotals;

typedef enum { THREAD_OUTSIDE, THREAD_IN_CALL, THREAD_POLLING } ThreadState;

/* Where a thread that has called MPI was when a run was cut short. */
typedef struct {
    ThreadState state;
    uint64_t for_ns;
    Id path, comm; /* of the call under way, or else of the last one */
    int32_t partner, tag;
    uint32_t thread;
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

/* What the kernel counted of an event, while the threads ran for `enabled_ns` in all. For
 * `missed_ns` of that, it was waiting for its turn on a counter. */
typedef struct {
    uint64_t count, enabled_ns, missed_ns;
} Count;

/* Of all threads, in a region without its children. Keys may repeat. */
typedef struct {
    Id counter, region;
    Count outside, in_mpi;
} RegionCount;

/* Items hold no pointers, so that they can be sent between ranks as they are. */
typedef struct {
    int32_t rank;
    VEC(Cell) cells; /* one for each key */
    VEC(Sample) samples;
    VEC(Thread) threads;
    VEC(Reading) readings;
    VEC(LongCall) long_calls;
    VEC(RegionTotals) regions;
    VEC(Position) positions; /* these three are empty when every rank has finalized */
    VEC(PendingRequest) pending;
    VEC(CollectiveCount) collectives;
    VEC(Event) events;
    VEC(RegionCount) counts;
    VEC(Overlap) overlaps;
    uint64_t dropped_events;
    uint64_t in_mpi_ns;       /* derived: see threads.h */
    RankTeam team;            /* derived: see teams.h */
    uint32_t working_threads; /* derived: see samples.h */
} RankDetail;

/* Applies `each` to the name of every array in a RankDetail. */
#define RANK_DETAIL_ARRAYS(each)                                                                   \
    each(cells) each(samples) each(threads) each(readings) each(long_calls) each(regions)          \
        each(positions) each(pending) each(collectives) each(events) each(counts) each(overlaps)

void rank_detail_clear(RankDetail *detail); /* keeps the memory for the next rank */
void rank_detail_free(RankDetail *detail);

/* These join each quantity by its rule. The key of `sum` stays. */
void cell_add(Cell *sum, const Cell *more);
void region_totals_add(RegionTotals *sum, const RegionTotals *more);

Cell cell_of_sample(const Sample *sample);

/* Calls x the standard deviation of the compute before each. */
double cell_jitter_ns(const Cell *cell);

/* Sums of squares are whole numbers, as all other times are, so that the XML holds them exactly.
 * It would take a call of 200 years to reach the cap. */
static inline double whole_squares(double squares) {
    if (squares < 0x1p52)
        return squares > 0 ? (double)(int64_t)(squares + 0.5) : 0;
    return squares < 0x1p125 ? squares : 0x1p125;
}

typedef struct {
    uint64_t messages, bytes;
} Traffic;

/* A call that both sends and receives is described by its larger side. */
static inline Traffic traffic_of(const Cell *cell) {
    if (cell->bytes_received > cell->bytes_sent || !cell->messages_sent)
        return (Traffic){cell->messages_received, cell->bytes_received};
    return (Traffic){cell->messages_sent, cell->bytes_sent};
}

#endif
