/* What a comparison holds: its runs, and what each routine, site and so on came to in each. */
#ifndef MPIPROF_ITEMS_H
#define MPIPROF_ITEMS_H

#include "report/analysis/summary_data.h"

typedef enum { TIME_COMPUTE, TIME_TRANSFER, TIME_WAIT, TIME_KINDS } TimeKind;

/* Sets of those. */
typedef enum {
    OUTSIDE_MPI = 1 << TIME_COMPUTE,
    INSIDE_MPI = 1 << TIME_TRANSFER | 1 << TIME_WAIT,
    ALL_TIME = OUTSIDE_MPI | INSIDE_MPI
} TimeKinds;

/* What something came to in one run, as a mean over all ranks. The times do not overlap: a site's
 * compute is on the way to it, and a region's time leaves out its children's. */
typedef struct {
    double ns[TIME_KINDS];
    double queued_ns;              /* taken out of those: see shared_cores.h */
    double doubt_ns[TIME_KINDS];   /* by how much that may have left each wrong */
    double calls, messages, bytes; /* a region's calls are its entries */
    double samples, variance;      /* of a routine: on all ranks; and of its time, in ns^2 */
    double most_compute_ns;        /* of a site or routine, on the rank with the most */
    double most_variance;
    int32_t most_compute_rank;
    Id follows; /* the site at which that compute mostly began, until the items are sorted */
} Amounts;

double amounts_ns(const Amounts *amounts, TimeKinds kinds);

/* In standard deviations. Chance passes it once in 2,000 times, and a list has dozens of rows. */
#define BEYOND_CHANCE 3.5

/* How far `after` can be from `scale` times `before` by chance, or through queueing. */
double amounts_margin(const Amounts *before, double scale, const Amounts *after, TimeKinds kinds);

typedef struct {
    char *label;
    bool is_start_up;
    bool is_commonplace; /* a site that any program may have, such as MPI_Comm_rank in main */
    Amounts *runs;
    double weight; /* for items_sort() */
} Item;

typedef VEC(Item) Items;

void items_sort(Items *items); /* heaviest first */

typedef enum { BY_SITE, BY_FUNCTION, BY_REGION, BY_ROUTINE, BY_FILE, GROUPING_COUNT } Grouping;

static inline bool is_sampled(Grouping grouping) { return grouping >= BY_ROUTINE; }

typedef struct {
    Summary *summary;
    Amounts whole;
    double queued_share; /* of the run, as far as it can have held the job up */
    bool is_corrected;   /* for that, here and in all its Amounts */
    double ns, doubt_ns; /* from the end of MPI_Init to the end of the last rank */
    double load_balance, communication;
} Run;

static inline double measured_ns(const Run *run) { return (double)run->summary->run.most; }

/* Turns a sum over the ranks of a run into their mean. */
static inline double mean_of(const Run *run, double sum) {
    return ratio(sum, run->summary->run.ranks);
}

typedef struct {
    Run *runs;
    size_t run_count;
    unsigned absent;   /* from any of the runs; with ABSENT_WAITING, all MPI time is transfer */
    bool has_routines; /* every run was sampled */
    bool is_corrected; /* some run is */
    Items items[GROUPING_COUNT];
} Comparison;

/* Takes over the label. */
Item *comparison_add_item(Comparison *comparison, Grouping grouping, char *label);
void comparison_add_calls(const Comparison *comparison, size_t number, const Cell *calls,
                          Amounts *to);

/* Of a routine's name without what compilers add for copies of it, as in "solve.constprop.0". */
int plain_length(const char *name);

#endif
