/* What the fuzz targets share. */
#ifndef MPIPROF_EXERCISE_H
#define MPIPROF_EXERCISE_H

#include "report/model/profile.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/* Makes the file hold just these bytes. */
void fill_file(int descriptor, const uint8_t *data, size_t size);

/* Views trust a profile that a reader has accepted, so this runs them all on it. */
void exercise(Profile *profile);

#endif
