/* Tells a root that works alone by design from a rank that merely has more, or all, of the data. */
#ifndef MPIPROF_SERIAL_WORK_H
#define MPIPROF_SERIAL_WORK_H

#include "report/analysis/findings/cases.h"

/* By the calls around the late rank's work. */
bool calls_show_serial_root(const Summary *summary, const Case *one);

/* By those, and by who runs the culprit. */
bool is_serial_root(const Summary *summary, const Case *one, const Culprit *culprit);

/* The others have next to no compute in the whole run, though they make the late rank's calls. What
 * only it is seen to do, they may do too, on no data. */
bool others_seem_empty(const Summary *summary, const Case *one);

#endif
