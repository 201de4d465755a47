/* Finds on whose behalf the threads of a team work.
 *
 * The stack of an OpenMP worker starts at the body of its parallel region, so the routines that led
 * there would have only the share of the thread that forked. That thread runs the same body with
 * all its callers, and the workers' time goes to those in proportion. */
#ifndef MPIPROF_FORKS_H
#define MPIPROF_FORKS_H

#include "report/analysis/tally.h"
#include "report/model/sites.h"

typedef struct Forks Forks;

Forks *forks_new(Profile *profile);
void forks_free(Forks *forks);

/* Call it before the rank's samples are split. */
void forks_survey_rank(Forks *forks, const RankDetail *detail);

/* Gives the parts of a sample, which add up to it; the rows are forks. A sample that is no
 * worker's has one part, in row NO_ID. They last until the next call. */
typedef VEC(RankSum) SampleParts;
const SampleParts *forks_split(Forks *forks, const Cell *sample);

/* In the path_names() of a worker's path, puts the fork's callers in the place of the runtime's. */
void forks_join_names(const Forks *forks, Id fork, Id path, Names *names);

#endif
