/* Runs that stand out from their *peers*: the other finished runs of the same program, on as many
 * ranks. docs/tool.md#runs-that-stand-out has the rule. */
#ifndef MPIPROF_OUTLIERS_H
#define MPIPROF_OUTLIERS_H

#include "report/analysis/jobs/usage.h"

/* What runs are compared by. The parts of the time are those of the mean core. */
typedef enum {
    MEASURE_RUN_NS,
    MEASURE_NS_PER_CALL,
    MEASURE_LOSS, /* one less the efficiency */
    MEASURE_WAITING_NS,
    MEASURE_IO_NS,
    MEASURE_IDLE_NS,
    MEASURE_COUNT
} RunMeasure;

typedef struct {
    const char *name, *program;
    uint64_t ranks, command_hash;
    double cores;
    double measures[MEASURE_COUNT]; /* NAN for those that are not recorded */
} PeerRun;

typedef struct {
    const PeerRun *run;
    size_t peers;
    double usual[MEASURE_COUNT]; /* the medians */
    bool is_long;                /* otherwise only its efficiency is low */
    bool has_other_command;      /* than most of its peers share */
    const char *cause;           /* the loss that has most of the difference; or NULL */
    double excess_ns;            /* of one core */
} Outlier;

/* All zeros is an empty one. */
typedef struct {
    VEC(Outlier) rows; /* once finished; the largest excess first */
    VEC(PeerRun) runs;
} Outliers;

void outliers_add(Outliers *outliers, const Job *job);
void outliers_finish(Outliers *outliers);
void outliers_free(Outliers *outliers);

#endif
