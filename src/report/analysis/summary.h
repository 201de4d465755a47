/* What one scan of a profile adds up to: the figures behind the banner and the other views.
 * Its memory grows with the ranks plus the call sites, never with their product. Its times are
 * those of ranks, not sums over threads: see model/threads.h. */
#ifndef MPIPROF_SUMMARY_H
#define MPIPROF_SUMMARY_H

#include "report/analysis/ending.h"
#include "report/analysis/region_table.h"
#include "report/analysis/tally.h"
#include "report/analysis/timeline.h"

/* Sums for one MPI function, from one site or from all. Spreads cover the ranks that called it. */
typedef struct {
    Id function, site; /* site is NO_ID in a function's row */
    Sum sum;
} CallRow;

/* One MPI function at one site. Ids in it index Summary.spots. */
typedef struct {
    CallRow row;
    Spread compute;  /* useful time on the way here */
    Id compute_from; /* where that mostly began, on the rank with the most */
    Id posted_at;    /* of a wait or test: what posted the requests that took it longest */
    uint64_t awaited_calls, awaited_ns, awaited_wait_ns; /* of waits for requests posted here */
    uint64_t failed_polls, failed_poll_ns, failed_poll_wait_ns;
    uint64_t tiny_calls, tiny_ns; /* quick calls that moved under 1 KiB, and their transfer time */
} Spot;

/* A rank's time at a spot. Kept only where it comes to 1% of the rank's run. */
typedef struct {
    Id spot, compute_from;
    float compute_ns, jitter_ns, time_ns, wait_ns;
} Stay;

/* Compute, waiting and transfer add up to the rank's run. */
typedef struct {
    uint64_t run_ns, mpi_ns, compute_ns, wait_ns, transfer_ns;
    uint64_t io_ns; /* the part of transfer_ns in MPI-IO */
    uint64_t messages_sent, bytes_sent, reductions;
    MemoryCourse memory;
    Id role;
    size_t first_stay, stay_count;
} RankTotals;

/* POP's metrics, from 0 to 1: parallel = load_balance x communication, and
 * load_balance = between_nodes x within_nodes. */
typedef struct {
    double parallel, load_balance, between_nodes, within_nodes, communication;
} Efficiency;

/* Ranks that do the same job, such as the model or its output servers. */
typedef struct {
    RankSet ranks; /* ascending */
    Spread run, compute, wait;
    Efficiency efficiency;
    Id main_spot; /* where they spend the most time, in the call or on the way to it; or NO_ID */
} Role;

typedef enum {
    CAUSE_IMBALANCE,
    CAUSE_MOVING_IMBALANCE,
    CAUSE_LATE_SENDER,
    CAUSE_SLOW_NODE,
    CAUSE_SERIAL_ROOT,
    CAUSE_OTHER_ROLE,
    CAUSE_DEPENDENCY,
    CAUSE_STALL,
    CAUSE_TINY_MESSAGES,
    CAUSE_POLLING,
    CAUSE_TRANSFER,
    CAUSE_FILE_IO,
    CAUSE_START_UP,
    CAUSE_SHARED_CORES,
    CAUSE_SLOWDOWN,
    CAUSE_MEMORY_GROWTH,
    CAUSE_COUNT
} Cause;

typedef struct {
    Cause cause;
    double stake_ns;      /* of wall time */
    Id site;              /* or NO_ID */
    const char *sentence; /* starts with the cause's name; holds raw bytes */
} Finding;

typedef struct {
    LongCall call;
    int32_t rank;
} RankLongCall;

enum { MOST_FINDINGS = 5, MOST_LONG_CALLS = 40 };

typedef struct Summary {
    Profile *profile;
    Cell total; /* of all calls but MPI_Init */
    uint64_t reductions, overflow_calls;
    VEC(RankTotals) ranks;  /* by rank; all zeros for a missing one */
    VEC(CallRow) functions; /* by Id */
    VEC(Spot) spots;
    Id *path_spots;  /* by path */
    VEC(Stay) stays; /* rank after rank */
    VEC(Cell) comms; /* by Id */
    Cell sizes[SIZE_COUNT];
    Traffic within_nodes, between_nodes, unplaced; /* as sent; unplaced has no known partner */
    Timeline timeline;
    VEC(RankLongCall) long_calls; /* longest first */
    RegionTable regions;

    /* These come from summary_finish(). */
    Spread run, compute;
    Efficiency efficiency;
    double imbalance_ns;   /* each spot's most compute less its mean, summed; within roles */
    VEC(Role) roles;       /* largest first */
    VEC(Finding) findings; /* largest stake first */
    const char *verdict;   /* a sentence to show when there are no findings */

    struct SummaryWork *work;
} Summary;

/* The profile must have its sites, and must outlive the summary. */
Summary *summary_new(Profile *profile);
/* A RankVisitor, to fill a Summary from a scan of one's own. */
void summary_add_rank(void *summary, RankDetail *detail);
void summary_finish(Summary *summary);
void summary_free(Summary *summary);

/* All three steps. Returns NULL, with the reason in profile->error, if the scan fails. */
Summary *summary_of(Profile *profile);

static inline const Leaf *spot_function(const Summary *summary, Id spot) {
    return &summary->profile->leaves.items[summary->spots.items[spot].row.function];
}

static inline const Site *spot_site(const Summary *summary, Id spot) {
    return &summary->profile->sites.items[summary->spots.items[spot].row.site];
}

/* "chem.F90:212"; without a line the function, and without that the address. */
static inline const char *spot_place(const Summary *summary, Id spot) {
    const Site *site = spot_site(summary, spot);
    return site->line || !*site->function ? site->place : site->function;
}

/* All zeros if the rank spent next to no time at the spot. */
Stay rank_stay(const Summary *summary, int32_t rank, Id spot);

#define RANK_STAYS(stay, summary, rank)                                                            \
    for (const Stay *stay = (summary)->stays.items + (summary)->ranks.items[rank].first_stay,      \
                    *stay##_end = stay + (summary)->ranks.items[rank].stay_count;                  \
         stay < stay##_end; stay++)

#endif
