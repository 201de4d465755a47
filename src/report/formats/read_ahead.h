/* Reads the ranks of a large file in a thread of its own, while a view works on the earlier ones.
 */
#ifndef MPIPROF_READ_AHEAD_H
#define MPIPROF_READ_AHEAD_H

#include "report/model/profile.h"

/* Wraps the profile's source, whose scans must change nothing in the profile but its error. */
void read_ahead_attach(Profile *profile);

#endif
