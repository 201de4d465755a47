/* The sums of samples: by the user's routine, by library and by activity. Times are the ranks'. */
#ifndef MPIPROF_ROUTINES_H
#define MPIPROF_ROUTINES_H

#include "report/analysis/sums/heaps.h"
#include "report/analysis/tally.h"

/* The samples whose site is in one routine: its own, and those in the libraries that it calls. */
typedef struct {
    const Site *site; /* of those with a line, the one with the most time; otherwise any */
    Sum sum;
    Charge caused;
    const char *callee; /* the library's routine in which it spends most; or NULL */
    double callee_ns;
    const char *caller; /* if it has no name: the nearest caller that has, on its longest path */
    double path_ns;     /* of that path */
} RoutineRow;

typedef struct {
    const char *name;
    double time_ns;
} LibraryRow;

typedef struct {
    VEC(RoutineRow) rows;
    double queued_ns; /* of their time, in the queue for a core */
    double worker_ns; /* of threads beside a rank's first, in no team or idle pool; not weighed */
    /* These come from routines_finish(). */
    VEC(LibraryRow) libraries; /* by module, and then one for code in none */
    double activity_ns[ACTIVITY_COUNT];
    double unplaced_ns; /* for which there is no stack */
    struct RoutineWork *work;
} Routines;

Routines routines_new(Profile *profile);
void routines_add_rank(Routines *routines, const RankDetail *detail);
void routines_join(Routines *routines, Parcel *parcel);
void routines_finish(Routines *routines, const Heaps *heaps); /* after find_causes() */
void routines_free(Routines *routines);

#endif
