/* The parts of sentences about waiting. The profile owns the strings. */
#ifndef MPIPROF_CASE_WORDING_H
#define MPIPROF_CASE_WORDING_H

#include "report/analysis/findings/cases.h"

/* What a wait or test waits for is decided by the call that posted the request. */
const Leaf *operation_at(const Summary *summary, Id stop);
bool awaits_messages(const Summary *summary, Id stop);

bool works_alone(const Blame *blame);

/* "31% of the run is waiting at MPI_Barrier (step.F90:40)" */
const char *waiting_phrase(const Summary *summary, const Case *one);
/* "; by the samples, chem accounts for 4% of the run", or nothing */
const char *accused_phrase(const Summary *summary, const Case *one);

/* "chem (chem.F90:212) makes other ranks wait for 17% of the run at MPI_Barrier (step.F90:40)" */
const char *accusation_phrase(const Summary *summary, const Case *one, const Accused *accused);
/* " (sampled: 15% to 19%)" */
const char *error_phrase(const Summary *summary, const Case *one, const Accused *accused);

/* "between a.c:5 and a.c:9" */
const char *stretch_phrase(const Summary *summary, const Blame *blame);
/* "1.6 x the average compute between a.c:5 and a.c:9" */
const char *work_phrase(const Summary *summary, const Blame *blame);

#endif
