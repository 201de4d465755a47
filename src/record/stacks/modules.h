/* Turns addresses into module and offset, which are the same in every rank. */
#ifndef MPIPROF_MODULES_H
#define MPIPROF_MODULES_H

#include "record/store.h"

ImageFrame modules_locate(uintptr_t address);

/* Tells whether a module that modules_locate() had met is no longer loaded, and forgets it. */
bool modules_drop_unloaded(void);

#endif
