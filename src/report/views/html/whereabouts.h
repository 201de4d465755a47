/* How a partial run ended and where its ranks were, for the page. */
#ifndef MPIPROF_WHEREABOUTS_H
#define MPIPROF_WHEREABOUTS_H

#include "report/model/profile.h"
#include "report/views/print/json.h"

/* Scans the profile, and writes nothing if that fails. */
bool put_whereabouts(Json *json, Profile *profile);

#endif
