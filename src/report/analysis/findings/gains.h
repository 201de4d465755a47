/* The wall time that a run would save if one cause of waiting were fixed, and the others left. */
#ifndef MPIPROF_GAINS_H
#define MPIPROF_GAINS_H

#include "report/analysis/findings/cases.h"

/* For a finding of that kind about the whole case; NAN if no gain can be told. */
double case_gain_ns(const Summary *summary, const Case *one, FindingKind kind);

/* If the routine's work were shared evenly. */
double accused_gain_ns(const Summary *summary, const Case *one, const Accused *accused);

/* The other role with the most compute, if that leaves this one `wait_ns` idle; or NULL. */
const Role *busier_role(const Summary *summary, const Role *role, double wait_ns);

/* Where the late ranks are in one member of an ensemble, only that can share their work. */
void keep_within_member(const Summary *summary, const Case *one, Finding *finding);

#endif
