/* Each of these adds its findings, if it has any. */
#ifndef MPIPROF_FINDINGS_FINDERS_H
#define MPIPROF_FINDINGS_FINDERS_H

#include "report/analysis/summary_data.h"

/* lateness.c */
/* Returns the waiting per rank that it blames on a lack of cores rather than on the program. */
double find_late_ranks(Summary *summary);
void find_uneven_compute(Summary *summary);

/* costs.c */
void find_tiny_messages(Summary *summary);
void find_polling(Summary *summary);
void find_transfer(Summary *summary);
void find_file_io(Summary *summary);
void find_start_up(Summary *summary);

/* cores.c */
void find_shared_cores(Summary *summary, double blamed_ns);
void find_unused_cores(Summary *summary);

/* idle_threads.c */
void find_idle_threads(Summary *summary);

/* input_output.c */
void find_input_output(Summary *summary); /* it adds to the findings about late ranks */

/* trends.c */
void find_trends(Summary *summary);

#endif
