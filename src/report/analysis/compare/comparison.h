/* The functions, sites and regions of several runs, matched up. */
#ifndef MPIPROF_COMPARISON_H
#define MPIPROF_COMPARISON_H

#include "report/analysis/summary.h"

#include <stdio.h>

typedef enum { PART_COMPUTE, PART_TRANSFER, PART_WAIT, PART_COUNT } Part;

/* What something came to in one run, as a mean over all ranks. The parts do not overlap: a site's
 * compute is on the way to it, and a region's time leaves out its children's. */
typedef struct {
    double ns[PART_COUNT];
    double calls, messages, bytes; /* a region's calls are its entries */
    double most_compute_ns;        /* of a site, on the rank with the most */
    int32_t most_compute_rank;
    Id follows; /* the site at which that compute mostly began, until the items are sorted */
} Amounts;

static inline double amounts_ns(const Amounts *amounts) {
    return amounts->ns[PART_COMPUTE] + amounts->ns[PART_TRANSFER] + amounts->ns[PART_WAIT];
}

typedef struct {
    char *label;
    bool is_start_up;
    Amounts *runs;
    double weight; /* for items_sort() */
} Item;

typedef VEC(Item) Items;

typedef enum { BY_SITE, BY_FUNCTION, BY_REGION, GROUPING_COUNT } Grouping;

typedef struct {
    Summary *const *runs;
    size_t run_count;
    unsigned absent; /* from any of the runs; with ABSENT_WAITING, all MPI time is transfer */
    Amounts *whole;  /* by run */
    Items items[GROUPING_COUNT];
} Comparison;

Comparison comparison_new(Summary *const *runs, size_t run_count);
void comparison_free(Comparison *comparison);

/* From the end of MPI_Init to the end of the last rank. */
static inline double run_time_ns(const Summary *run) { return (double)run->run.most; }

void items_sort(Items *items); /* heaviest first */
/* Ends a row of a list. */
void put_item_label(FILE *out, Grouping grouping, const Item *item);

/* Steps of comparison_new(). */

/* Turns a sum over all threads of a run into their mean. */
static inline double mean_ns(const Summary *run, double sum) { return ratio(sum, run->run.ranks); }

Item *comparison_add_item(Comparison *comparison, Grouping grouping, char *label);
void comparison_add_calls(const Comparison *comparison, size_t run, const Cell *calls, Amounts *to);
void comparison_match_sites(Comparison *comparison);
void return_moved_compute(Items *sites, size_t run); /* for run 0 or 1 of two */

#endif
