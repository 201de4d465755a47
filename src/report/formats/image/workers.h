/* Continues the paths of OpenMP's workers into the code that started their parallel regions.
 *
 * A worker's stack begins at the body of its region. The thread that started the region runs the
 * same body with all its callers, so its stacks show the ways that lead there. They are joined as a
 * rank is decoded, while the tables can still grow, and so without symbols: the runtime must be a
 * library of its own. */
#ifndef MPIPROF_IMAGE_WORKERS_H
#define MPIPROF_IMAGE_WORKERS_H

#include "report/model/profile.h"

/* A stack of the profile, and whether it lacks outer frames. */
typedef struct {
    Id stack;
    bool is_cut;
} Backtrace;

typedef struct Workers Workers;

/* First come all the rank's stacks, callers before callees; then all its samples. */
Workers *workers_new(Profile *profile);
void workers_add_stack(Workers *workers, Backtrace backtrace);
void workers_add_sample(Workers *workers, Id stack, double time, uint64_t count);
void workers_finish(Workers *workers, size_t thread_count);
void workers_free(Workers *workers);

bool is_workers_stack(const Workers *workers, Id stack);

/* With the callers that all ways to its body share. Any other stack stays as it is. */
Backtrace workers_continue(Workers *workers, Backtrace backtrace);

/* Deals `count` samples at a stack to the ways, in proportion to the time on each. Returns false
 * if it knows none. */
typedef void TakeShare(void *context, Backtrace joined, uint64_t count);
bool workers_deal(Workers *workers, Id stack, uint64_t count, TakeShare *take, void *context);

#endif
