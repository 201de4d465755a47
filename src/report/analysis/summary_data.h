/* What one scan of a profile adds up to: the figures behind the banner and the other views.
 * Its memory grows with the ranks plus the call sites, never with their product. Its times are
 * those of ranks, not sums over threads: see model/threads.h. */
#ifndef MPIPROF_SUMMARY_DATA_H
#define MPIPROF_SUMMARY_DATA_H

#include "report/analysis/binding.h"
#include "report/analysis/ending.h"
#include "report/analysis/region_table.h"
#include "report/analysis/sums/counters.h"
#include "report/analysis/sums/file_time.h"
#include "report/analysis/sums/heaps.h"
#include "report/analysis/sums/plain_sums.h"
#include "report/analysis/sums/routines.h"
#include "report/analysis/sums/stops.h"
#include "report/analysis/sums/teams.h"
#include "report/analysis/sums/timeline.h"
#include "report/analysis/tally.h"

/* Sums for one MPI function, from one site or from all. Spreads cover the ranks that called it. */
typedef struct {
    Id function, site; /* site is NO_ID in a function's row */
    Sum sum;
    unsigned unrecorded; /* from cell_unrecorded() */
} CallRow;

/* The calls at one call site, or at one stop. Ids of others in it index the same table. */
typedef struct {
    CallRow row;
    Spread calls;
    bool ranks_diverge;  /* they end the compute that follows it at different calls */
    bool shares_stretch; /* other calls end the same compute, so its part of that tells nothing */
    Spread compute;      /* useful time on the way here */
    Id compute_from;     /* where that mostly began, on the rank with the most */
    Id posted_at;        /* of a wait or test: what posted the requests that took it longest */
    uint64_t awaited_calls, awaited_ns, awaited_wait_ns; /* of waits for requests posted here */
    uint64_t failed_polls, failed_poll_ns, failed_poll_wait_ns;
    uint64_t tiny_calls, tiny_ns; /* quick calls that moved under 1 KiB, and their transfer time */
    Id region;                    /* of a stop: the one that has most of its time; or NO_ID */
    double region_lead_ns;        /* by this much over all others */
    const char *after;            /* the routine that tells it from its namesakes; or NULL */
} CallSite;

typedef VEC(CallSite) CallSites;

/* A rank's compute on the way to a stop, and its time in the calls there. Only the rank's longest
 * are kept, longest first. */
typedef struct {
    Id stop, compute_from;
    float compute_ns, jitter_ns, time_ns, wait_ns;
} Stretch;

/* Compute, waiting and transfer add up to the rank's run. */
typedef struct {
    uint64_t run_ns, mpi_ns, compute_ns, wait_ns, transfer_ns;
    uint64_t io_ns; /* the part of transfer_ns in MPI-IO */
    uint64_t messages_sent, bytes_sent, reductions;
    uint64_t away_ns; /* of a rank that was cut short outside MPI: since any thread's last call */
    MemoryCourse memory;
    TeamTotals team;
    Id role;
    size_t first_stretch, stretch_count;
} RankTotals;

/* POP's metrics, from 0 to 1: parallel = load_balance x communication, and
 * load_balance = between_nodes x within_nodes. All are NAN if the ranks' ages differ. */
typedef struct {
    double parallel, load_balance, between_nodes, within_nodes, communication;
} Efficiency;

/* Ranks that do the same job, such as the model or its output servers. */
typedef struct {
    RankSet ranks; /* ascending */
    Spread run, compute, wait;
    Efficiency efficiency;
    Id main_call_site; /* with the most time, in the call or on the way to it; or NO_ID */
} Role;

typedef enum {
    FINDING_IMBALANCE,
    FINDING_MOVING_IMBALANCE,
    FINDING_LATE_SENDER,
    FINDING_SLOW_NODE,
    FINDING_SERIAL_ROOT,
    FINDING_OTHER_ROLE,
    FINDING_DEPENDENCY,
    FINDING_STALL,
    FINDING_TINY_MESSAGES,
    FINDING_POLLING,
    FINDING_TRANSFER,
    FINDING_FILE_IO,
    FINDING_START_UP,
    FINDING_SHARED_CORES,
    FINDING_BINDING,
    FINDING_UNUSED_CORES,
    FINDING_SLOWDOWN,
    FINDING_MEMORY_GROWTH,
    FINDING_SERIAL_CODE,
    FINDING_UNEVEN_LOOP,
    FINDING_THREAD_WAITING,
    FINDING_SERIAL_IO,
    FINDING_SLOW_METADATA,
    FINDING_FORMATTED_IO,
    FINDING_SLOW_FILES,
    FINDING_COUNT
} FindingKind;

typedef struct {
    FindingKind kind;
    const char *text;   /* a sentence that starts with the kind's name; holds raw bytes */
    double stake_ns;    /* of wall time; it sets the order */
    double gain_ns;     /* of wall time, if this alone were fixed; NAN if that saves none as such */
    RankSet ranks;      /* that it blames; none if it blames all alike, or they change */
    Id site;            /* of the call at which it shows; or NO_ID */
    const char *caller; /* that tells it from others at its site, or else its usual one; or NULL */
    Id region;          /* that has nearly all of that call's time; or NO_ID */
    Id code; /* the routine or line that it blames, with its callers: a node of heaps.code; or NO_ID
              */
    const char *advice; /* in place of its kind's; or NULL */
    const char *file;   /* that it blames; or NULL */
} Finding;

typedef struct {
    LongCall call;
    int32_t rank;
} RankLongCall;

enum { MOST_FINDINGS = 5, MOST_LONG_CALLS = 40 };

typedef struct Summary {
    Profile *profile;
    bool is_stored;   /* its sums came whole from the file */
    Spread age;       /* from the end of MPI_Init to the last that is known of a rank */
    bool ages_differ; /* so comparing the ranks shows nothing */
    Cell total;       /* of all calls but MPI_Init */
    uint64_t reductions, overflow_calls;
    VEC(RankTotals) ranks;  /* by rank; all zeros for a missing one */
    PlainSums *plain;       /* by rank */
    VEC(CallRow) functions; /* by Id */
    CallSites call_sites;
    Id *path_call_sites; /* by path */
    CallSites stops;     /* their rows have no site: see sums/stops.h */
    StopMap stop_map;
    Id *main_paths;         /* by stop: the one with the most time; from calls_finish() */
    VEC(Stretch) stretches; /* rank after rank */
    VEC(Cell) comms;        /* by Id */
    Cell sizes[SIZE_COUNT];
    Traffic within_nodes, between_nodes, unplaced; /* as sent; unplaced has no known partner */
    Timeline timeline;
    VEC(RankLongCall) long_calls; /* longest first */
    RegionTable regions;
    Routines routines;
    FileTime file_time;
    Teams teams;
    Heaps heaps;
    Counters counters;

    Spread run, compute;

    /* These come from summary_finish(). */
    Binding binding;
    Efficiency efficiency;
    double imbalance_ns;   /* each stretch's most compute less its mean, summed; within roles */
    VEC(Role) roles;       /* largest first */
    Charge *charges;       /* by node of heaps.code; NULL if there are too few samples */
    VEC(Finding) findings; /* largest stake first */
    const char *verdict;   /* a sentence to show when there are no findings */

    struct CallWork *call_work;
} Summary;

static inline const Leaf *function_at(const Summary *summary, Id call_site) {
    return &summary->profile->leaves.items[summary->call_sites.items[call_site].row.function];
}

static inline const Site *site_at(const Summary *summary, Id call_site) {
    return &summary->profile->sites.items[summary->call_sites.items[call_site].row.site];
}

/* "chem.F90:212"; without a line the function, as in "MAIN" or "MAIN after chem"; and without that
 * the address. */
static inline const char *place_at(const Summary *summary, Id call_site) {
    const Site *site = site_at(summary, call_site);
    const char *after = summary->call_sites.items[call_site].after;
    if (after)
        return profile_format(summary->profile, "%s after %s", site->function, after);
    return site->line || !*site->function ? site->place : site->function;
}

static inline const CallSite *stop_at(const Summary *summary, Id stop) {
    return &summary->stops.items[stop];
}

static inline const Leaf *stop_function(const Summary *summary, Id stop) {
    return &summary->profile->leaves.items[stop_at(summary, stop)->row.function];
}

static inline Id stop_of_path(const Summary *summary, Id path) {
    return path == NO_ID ? NO_ID : summary->stop_map.of_path[path];
}

/* The one with the most of its time. */
static inline Id stop_call_site(const Summary *summary, Id stop) {
    return summary->path_call_sites[summary->main_paths[stop]];
}

#define RANK_STRETCHES(stretch, summary, rank)                                                     \
    for (const Stretch *                                                                           \
             stretch = (summary)->stretches.items + (summary)->ranks.items[rank].first_stretch,    \
            *stretch##_end = stretch + (summary)->ranks.items[rank].stretch_count;                 \
         stretch < stretch##_end; stretch++)

/* All zeros if the rank spent next to no time at the stop. */
static inline Stretch rank_stretch(const Summary *summary, int32_t rank, Id stop) {
    RANK_STRETCHES(stretch, summary, rank)
    if (stretch->stop == stop)
        return *stretch;
    return (Stretch){.stop = stop, .compute_from = NO_ID};
}

#endif
