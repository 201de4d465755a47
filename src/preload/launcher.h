/* In mpirun and its like: sees that ranks on other nodes get the preload and its settings. */
#ifndef MPIPROF_LAUNCHER_H
#define MPIPROF_LAUNCHER_H

#include "base/settings.h"

#define START_VARIABLE FORWARDED_PREFIX "MPIPROF_START_DIRECTORY"

/* Does nothing in any other program. */
void prepare_launcher(const char *library, const char *directory);

#endif
