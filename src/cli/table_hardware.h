/* mpiprof table --of counters, and --of binding. Their columns are not those of calls, and those of
 * the counters differ from one profile to the next. */
#ifndef MPIPROF_TABLE_HARDWARE_H
#define MPIPROF_TABLE_HARDWARE_H

#include "cli/cli.h"

int table_of_counters(const Arguments *arguments);
int table_of_binding(const Arguments *arguments);

void list_hardware_keys_and_columns(void);

#endif
