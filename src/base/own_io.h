/* The kernel counts the bytes that each thread reads and writes, ours among them. So the result of
 * each read() or write() that we may make on a thread of the program's, while it runs, passes
 * through one of these. Safe in a signal handler. */
#ifndef MPIPROF_OWN_IO_H
#define MPIPROF_OWN_IO_H

#include "base/base.h"

#include <sys/types.h>

typedef enum { BYTES_READ, BYTES_WRITTEN, DIRECTION_COUNT } Direction;

extern HIDDEN void (*own_io_observer)(Direction direction, uint64_t bytes);

ssize_t own_read(ssize_t result);
ssize_t own_write(ssize_t result);

#endif
