/* The environment, for code that may run beside a thread which changes it. */
#ifndef MPIPROF_BASE_ENVIRONMENT_H
#define MPIPROF_BASE_ENVIRONMENT_H

#include "base/base.h"

/* From now on, the other two read a copy. Returns false without memory for it. */
bool environment_freeze(void);

/* As `environ` and getenv(). */
char *const *environment_entries(void);
char *environment_value(const char *name);

#endif
