/* Picks the routines to name from the tree of charges. */
#ifndef MPIPROF_CULPRITS_H
#define MPIPROF_CULPRITS_H

#include "report/analysis/summary_data.h"

/* A routine that causes waiting for so many callers is one cause, whoever calls it. */
enum { MANY_CALLERS = 3 };

/* A routine of the user's, on one path, that causes waiting. Ids are nodes of heaps.code. */
typedef struct {
    Id routine;
    Id line;   /* of it that causes most; NO_ID if none does */
    Id caller; /* that tells where it is, if it has no name or other uses; or NO_ID */
    Charge charge;
    uint32_t paths;       /* on which it was found */
    double time_ns;       /* on all ranks */
    double all_time_ns;   /* on all its paths */
    Activity activity;    /* in which it causes most */
    Id stop;              /* that most often comes next on the late ranks; or NO_ID */
    bool stands_out;      /* it has far more of the waiting than of the time in that activity */
    bool is_steady;       /* the late ranks are the busiest over the whole run */
    bool is_theirs_alone; /* no others run it */
} Culprit;

typedef VEC(Culprit) Culprits;

/* The innermost routines that surely cause `least_ns` or more, on one path or on many together.
 * The largest is first, and none calls another. The caller frees the items. */
Culprits find_culprits(const Summary *summary, double least_ns);

#endif
