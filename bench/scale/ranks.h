/* The images of a simulated job's ranks. */
#ifndef MPIPROF_BENCH_RANKS_H
#define MPIPROF_BENCH_RANKS_H

#include "../../tests/unit/image_builder.h"

enum { RANKS_PER_NODE = 128 };

typedef struct {
    const char *name;
    int paths, cells;   /* of calls, on each rank */
    int depth;          /* of a path */
    int frames;         /* the distinct return addresses */
    int samples;        /* cells of them, on each rank */
    int routines;       /* in which they fall, each with four addresses */
    uint64_t few_calls; /* the percentage of cells that hold three calls or one */
} Shape;

/* NULL for an unknown name. */
const Shape *shape_named(const char *name);

/* The caller frees it. */
ImageHeader *simulated_image(const Shape *shape, int32_t rank, int32_t world_size);

#endif
