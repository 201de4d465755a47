/* The table of files, for the JSON report and the HTML page. */
#ifndef MPIPROF_PRINT_FILES_H
#define MPIPROF_PRINT_FILES_H

#include "report/analysis/summary_data.h"
#include "report/views/print/json.h"

/* As the member "files", which is null if the profile does not tell them. */
void put_files(Json *json, const Summary *summary);

#endif
