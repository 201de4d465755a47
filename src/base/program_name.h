/* The name by which users know the running program. For Python that is the script's. */
#ifndef MPIPROF_PROGRAM_NAME_H
#define MPIPROF_PROGRAM_NAME_H

#include "base/base.h"

#include <limits.h>

typedef struct {
    char text[NAME_MAX + 1];
} ProgramName;

ProgramName program_name(void);

bool is_python_program(const char *name); /* by the name of its file */

/* The script or module that an interpreter's command line runs; NULL if it names none. The words
 * end in zeros, and the last of them at `end`. */
const char *python_script(const char *start, const char *end);

#endif
