/* Writes the images of all the node's ranks to one file, while they run on. */
#ifndef MPIPROF_SNAPSHOT_H
#define MPIPROF_SNAPSHOT_H

#include "base/base.h"

/* Returns once a snapshot begun after this call is on disk, or cannot be. Safe in a signal
 * handler. */
bool snapshot_now(void);

/* Writes one if ranks have joined the node since the last such call. */
void snapshot_newcomers(void);

/* Says `event`, and which command reads the snapshots. */
void snapshot_announce(const char *event, const char *command);

#endif
