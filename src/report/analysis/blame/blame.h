/* Traces a role's waiting back to the ranks and the stretch of compute that cause it. */
#ifndef MPIPROF_BLAME_H
#define MPIPROF_BLAME_H

#include "report/analysis/blame/roles.h"

typedef enum {
    BLAME_RANKS,  /* the same ranks are late throughout */
    BLAME_JITTER, /* the late rank changes from step to step */
    BLAME_NOBODY  /* the role's compute does not explain it */
} BlameKind;

/* Of the largest, so many are looked into. */
enum { MOST_ROLES = 16, MOST_SYMPTOMS = 48 };

/* A stop at which ranks wait. */
typedef struct {
    Id stop;
    double wait_ns; /* of the role's average rank */
} Symptom;

typedef struct {
    BlameKind kind;
    Symptom symptoms[MOST_SYMPTOMS]; /* largest first */
    size_t symptom_count;
    double wait_ns;         /* of the role's average rank */
    Id symptom;             /* the stop at which it first shows */
    double longest_wait_ns; /* of any rank, at the largest symptom */
    Id from, to;            /* the stops that begin and end the compute; NO_ID for the whole run */
    /* With BLAME_RANKS. Times are the stretch's compute. */
    RankSet late;
    double late_ns, others_ns, mean_ns;
    double explained_ns; /* the part of wait_ns that their extra compute accounts for */
    /* Otherwise: one pass through the stretch. */
    double pass_ns, deviation_ns;
} Blame;

/* Whether the late ranks' extra compute is mostly in the stretch that the blame names. */
static inline bool stretch_has_most(const Blame *blame) {
    return 2 * (blame->late_ns - blame->mean_ns) > blame->explained_ns;
}

typedef VEC(Blame) Blames;

/* The caller frees the items, and the late ranks of each. */
Blames blame_waiting(const Summary *summary, const Role *role);

/* Above 1, and up to 2, for a stop that usually comes shortly before the symptom. */
double nearness(const Summary *summary, Id symptom, Id stop);

#endif
