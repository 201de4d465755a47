/* Whether every rank has the profiler. Until that is certain we may not enter a collective of our
 * own: it would hang, or be matched with one of the program's. All ranks get the same answer. */
#ifndef MPIPROF_ROLL_CALL_H
#define MPIPROF_ROLL_CALL_H

#include "base/base.h"

/* Gives the other nodes `patience_ns` to show themselves. */
bool roll_call_all_present(uint64_t patience_ns);

/* Settles the answer early if it is yes, which spares the other nodes the count. Returns whether
 * it is settled. */
bool roll_call_try(void);

/* False if the directory that gave the answer has changed, so that others may get another. */
bool roll_call_stands(void);

#endif
