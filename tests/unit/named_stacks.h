/* Samples at stacks that a test spells out, as in "main;libm.so.6:exp": outermost first, and in the
 * program unless a library is named. */
#ifndef MPIPROF_NAMED_STACKS_H
#define MPIPROF_NAMED_STACKS_H

#include "simulator.h"

Id named_stack(Profile *profile, const char *names);

/* One sample for each millisecond, of a thread that runs. */
Sample *add_samples(Simulation *job, int32_t rank, uint32_t thread, const char *names, uint64_t ms);

/* Makes those the samples of a thread that sleeps. */
void put_to_sleep(Simulation *job, Sample *sample);

#endif
