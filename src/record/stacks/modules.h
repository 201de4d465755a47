/* The program and its libraries. They turn an address into a module and an offset, which are the
 * same in every rank. Only modules_open() takes the loader's lock; all the rest is safe in a signal
 * handler, but needs a large stack and one caller at a time. */
#ifndef MPIPROF_MODULES_H
#define MPIPROF_MODULES_H

#include "record/stacks/object_file.h"

void modules_open(void);

/* Code outside any file has a module with no record. NULL if there is no room for another. */
LoadedModule *modules_find(uintptr_t address);

/* Tells whether a module that modules_find() had given out is no longer loaded, and marks it. */
bool modules_drop_unloaded(void);

#endif
