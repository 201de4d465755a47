/* The rank's counts by region, in its image. All threads add to the same records. */
#ifndef MPIPROF_ACCOUNTS_H
#define MPIPROF_ACCOUNTS_H

#include "base/event_plan.h"
#include "record/image.h"

/* Names the plan's events in the image. Returns false without memory. */
bool accounts_open(const EventPlan *plan);

/* Adds the counts, which are by event, to the region's. Safe in a signal handler. */
void accounts_add(Ref region, bool in_mpi, const ImageCount *counts);

#endif
