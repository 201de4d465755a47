/* Without line information, four barriers in MAIN have one name. The code that runs before each
 * tells them apart. */
#ifndef MPIPROF_NAMESAKES_H
#define MPIPROF_NAMESAKES_H

#include "report/analysis/summary_data.h"

/* Sets `after` in the call sites that need it, where the samples show it. */
void tell_namesakes_apart(Summary *summary);

#endif
