/* Other PMPI tools. Their calls of PMPI_X come to us, whether they pass the program's call on or
 * are for the tool's own ends, and only the path tells which. */
#ifndef MPIPROF_TOOLS_H
#define MPIPROF_TOOLS_H

#include "base/functions.h"
#include "record/stacks/entry.h"

void tools_open(void);
bool tools_are_loaded(void); /* after modules_open() */

bool call_is_tools_own(FunctionId function, const Walk *walk);

#endif
