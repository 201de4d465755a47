/* The front library, as the recorder sees it. */
#ifndef MPIPROF_FRONT_H
#define MPIPROF_FRONT_H

#include "base/base.h"
#include "preload/backend.h"

/* Set before anything else of a back end runs. */
extern const Front *front;

#endif
