/* The memory that holds this rank's image. It never changes its address. */
#ifndef MPIPROF_IMAGE_MEMORY_H
#define MPIPROF_IMAGE_MEMORY_H

#include "base/base.h"

/* Zeroed private memory that can hold up to `bytes`, or NULL. Under `ulimit -v`, where unused
 * address space counts too, only the start of it is mapped. */
void *image_memory_open(size_t bytes);

/* The most that it can hold, in whole pages. */
size_t image_memory_bytes(void);

/* Maps it up to `end`, if that can be. Safe in a signal handler. */
bool image_memory_reaches(size_t end);

/* Moves its first `used` bytes into a file, which backs all of it from then on. No other thread may
 * be writing to it. */
bool image_memory_share(int file, uint64_t offset, size_t used);

size_t in_pages(size_t bytes);

#endif
