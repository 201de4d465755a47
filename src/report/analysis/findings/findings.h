/* Names the causes of lost time. */
#ifndef MPIPROF_FINDINGS_FINDINGS_H
#define MPIPROF_FINDINGS_FINDINGS_H

#include "report/analysis/summary_data.h"

/* Fills findings and verdict. It needs the roles. */
void make_findings(Summary *summary);

#endif
