/* The table of samples. The caller holds the thread that a key names. Safe in a signal handler. */
#ifndef MPIPROF_SAMPLES_CELLS_H
#define MPIPROF_SAMPLES_CELLS_H

#include "record/samples/thread.h"

#define SAMPLE_COUNTS(each) each(time, TIME, SUM) SAMPLE_QUANTITIES(each)

typedef struct {
    SAMPLE_COUNTS(AS_IMAGE_FIELD)
} SampleCounts;

struct SampleCell {
    ImageSampleCell counts;
    Ref next_in_bucket;
    /* In a cell with no `before`: the part of its counts that the open stretch has. */
    Ref next_in_stretch;
    SampleCounts open;
};

/* Finds or adds the cell. Returns NULL past the sampler's part of the memory cap. */
SampleCell *sample_cell(const ImageSampleKey *key);

/* The same, but past the cap it gives the cell that the key folds into. */
SampleCell *sample_cell_or_fold(const ImageSampleKey *key);

#endif
