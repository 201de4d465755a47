/* Groups the threads of all ranks by where they are. */
#ifndef MPIPROF_STATUS_WHEREABOUTS_H
#define MPIPROF_STATUS_WHEREABOUTS_H

#include "report/analysis/ending.h"
#include "report/analysis/status/standstill.h"

typedef struct {
    int32_t rank;
    Position position;    /* its path is NO_ID if the rank has finalized, or this made no call */
    const Sighting *seen; /* or NULL */
} ThreadAt;

/* The threads that are at one place. */
typedef struct {
    const char *description; /* "MPI_Barrier at extdata.F90:412 for 14.0 min" */
    const char *doing;       /* "computing in kpp (kpp.F90:31)"; NULL unless they were seen */
    bool are_workers;        /* they have made no MPI call */
    RankSet ranks;
    VEC(ThreadAt) threads;
} Whereabouts;

typedef VEC(Whereabouts) WhereaboutsList;

/* In the order of their lowest ranks. They point into `job`. */
WhereaboutsList whereabouts_find(const Standstill *job);
void whereabouts_free(WhereaboutsList *list);

/* Whether the threads' last MPI calls are to one function from one site. */
bool share_last_call(const Profile *profile, const Whereabouts *group);

#endif
