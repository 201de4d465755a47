/* Checks a call's path against a walk by libunwind alone, with nothing remembered. */
#ifndef MPIPROF_CHECK_H
#define MPIPROF_CHECK_H

#include "record/image.h"
#include "record/stacks/entry.h"

/* An overflow path is right for any call. */
bool libunwind_confirms(Ref path, Entry entry, bool is_from_python);

#endif
