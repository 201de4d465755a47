/* How the ranks of a node come by one anonymous file: the first makes it, and hands it to the
 * others over an abstract socket, to the same user only. */
#ifndef MPIPROF_HANDOVER_H
#define MPIPROF_HANDOVER_H

#include "base/descriptor.h"

/* The file that goes by `key`, or none. If it is new, `prepare` gets it before anyone else. */
Descriptor handover_find(uint64_t key, bool (*prepare)(int file));

/* Readable when a rank is asking; -1 in all but the first rank. */
int handover_socket(void);
void handover_serve(int file);
void handover_stop(void);

#endif
