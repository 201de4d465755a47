/* Writes the XML and the banner from inside the job. */
#ifndef MPIPROF_DELIVERY_H
#define MPIPROF_DELIVERY_H

#include "report/model/profile.h"

/* Runs `work` on a stack of our own, in the C locale, with no floating-point traps and no signals
 * from failed writes, and leaves the program's state as it was. */
void with_neutral_state(void (*work)(void));

/* Removes the snapshots once the XML is written. */
void deliver_profile(Profile *profile);

#endif
