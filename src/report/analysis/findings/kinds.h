/* What is said of each kind of finding, whatever its evidence. */
#ifndef MPIPROF_FINDINGS_KINDS_H
#define MPIPROF_FINDINGS_KINDS_H

#include "report/analysis/summary_data.h"

typedef struct {
    const char *key; /* scripts rely on it: never change one */
    const char *name;
    const char *advice;
    bool is_bound; /* a fix leaves some of the cost, so the gain is the most that it can save */
} FindingKindInfo;

extern const FindingKindInfo finding_kinds[FINDING_COUNT];

const char *advice_of(const Finding *finding); /* what to try */

/* The sentences that follow a finding's text: what to try, and what that would save. */
const char *remedy_of(const Summary *summary, const Finding *finding);

#endif
