/* Traces a role's waiting back to the ranks and the stretch of compute that cause it. */
#ifndef MPIPROF_BLAME_H
#define MPIPROF_BLAME_H

#include "report/analysis/blame/roles.h"

typedef enum {
    BLAME_RANKS,  /* the same ranks are late throughout */
    BLAME_JITTER, /* the late rank changes from step to step */
    BLAME_NOBODY  /* the role's compute does not explain it */
} BlameKind;

typedef struct {
    BlameKind kind;
    double wait_ns;                     /* of the role's average rank */
    Id symptom;                         /* the call site at which it first shows */
    Id largest;                         /* the call site with most of it */
    double largest_ns, longest_wait_ns; /* there: of the average rank, and of any */
    Id from, to; /* the call sites that begin and end the compute; NO_ID for the whole run */
    /* With BLAME_RANKS. Times are the stretch's compute. */
    RankSet late;
    double late_ns, others_ns, mean_ns;
    double explained_ns; /* the part of wait_ns that their extra compute accounts for */
    /* Otherwise: one pass through the stretch. */
    double pass_ns, deviation_ns;
} Blame;

typedef VEC(Blame) Blames;

Blames blame_waiting(const Summary *summary, const Role *role);
void blames_free(Blames *blames);

#endif
