/* What a profile says about the circumstances of the run. */
#ifndef MPIPROF_FACTS_H
#define MPIPROF_FACTS_H

void facts_record(void);

#endif
