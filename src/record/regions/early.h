/* Each thread's open regions, before there is a run to count them in. */
#ifndef MPIPROF_EARLY_H
#define MPIPROF_EARLY_H

#include "record/regions/regions.h"

void early_begin(const RegionName *name);
void early_end(const RegionName *name);
void early_suspend(const RegionName *name, bool suspended);
void early_rename(const RegionName *name, const char *text);

/* Lets no more begin, and tells whether this thread has any. */
bool early_close(void);

/* Gives this thread's to `begin`, outermost first, and forgets them. */
void early_hand_over(void (*begin)(const RegionName *name, bool suspended));

#endif
