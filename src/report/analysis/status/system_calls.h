/* The names of the system calls in which a thread can block, on whichever machine the job ran. */
#ifndef MPIPROF_SYSTEM_CALLS_H
#define MPIPROF_SYSTEM_CALLS_H

#include "base/text.h"
#include "report/model/profile.h"

Brief system_call_label(const Profile *profile, int32_t number); /* "read", or "number 999" */

#endif
