/* Says where a stop is: by its site, and by the caller that tells it from others at that site. */
#ifndef MPIPROF_STOP_NAMES_H
#define MPIPROF_STOP_NAMES_H

#include "report/analysis/summary_data.h"

typedef struct {
    const char *place;    /* "halo.F90:31", or "MAIN after chem" */
    const char *caller;   /* in the same form; NULL if none is needed, or none would tell */
    bool is_caller_named; /* rather than given by an address */
} StopName;

/* For several stops of one family together. The first has the most time. */
StopName name_stops(const Summary *summary, const Id *stops, size_t count);

/* With the usual caller where none is needed, unless that is the main program. */
StopName name_with_caller(const Summary *summary, Id stop);

#endif
