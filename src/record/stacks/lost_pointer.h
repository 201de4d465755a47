/* The kernel does not show a blocked thread's frame pointer. Unless a callee has saved it, a frame
 * that is located by it must be searched for. */
#ifndef MPIPROF_LOST_POINTER_H
#define MPIPROF_LOST_POINTER_H

#include "record/stacks/walker.h"

/* Completes a walk that ended at such a frame, or leaves it cut there. */
void search_for_frame_pointer(Walk *walk);

#endif
