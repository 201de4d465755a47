/* A thread that fills a few slots in turn, ahead of the thread that uses them. The caller has the
 * slots themselves. Only the tool uses this: a job gets no more threads for its report. */
#ifndef MPIPROF_CONVEYOR_H
#define MPIPROF_CONVEYOR_H

#include <stdbool.h>

enum { CONVEYOR_SLOTS = 4, NO_SLOT = -1 };

typedef struct Conveyor Conveyor;
typedef void Producer(Conveyor *conveyor, void *context);

Conveyor *conveyor_start(Producer *produce, void *context);

/* For the producer: waits for a free slot. NO_SLOT tells it to return. */
int conveyor_free_slot(Conveyor *conveyor);
void conveyor_pass_on(Conveyor *conveyor); /* that slot, filled */

/* Gives back the previous slot, and waits for the next. NO_SLOT once the producer has returned. */
int conveyor_next(Conveyor *conveyor);

/* Waits for the producer to return, and frees the conveyor, which may be NULL. */
void conveyor_stop(Conveyor *conveyor);

#endif
