/* The code whose stacks are walked. It is built as a library, with and without unwind tables. */
#ifndef WORKLOAD_H
#define WORKLOAD_H

#include <stddef.h>
#include <stdint.h>

/* The return addresses of the calls that are under way, outermost first, as they noted them. */
typedef struct {
    volatile size_t count;
    volatile uintptr_t addresses[64];
} Trail;

/* Goes down through `depth` frames of random shapes, and calls `bottom`, with no tail call. */
typedef void Workload(unsigned seed, int depth, void (*bottom)(void), Trail *trail);
Workload workload;

#endif
