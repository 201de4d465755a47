/* The symbolizer, a program that keeps libdw out of the job's processes. It reads local files only:
 * libdwfl, which can ask debuginfod servers, is not used. */
#ifndef MPIPROF_SYMBOLIZER_H
#define MPIPROF_SYMBOLIZER_H

#include "report/formats/symbolizer/request.h"

/* Returns NULL, or why the module could not be read. */
const char *symbolize(const SymbolRequest *request);

#endif
