/* Makes XML of an IPM log. IPM writes command lines, labels and paths with no escaping, so a
 * log with a "<" or a quote in one of them is not well-formed. */
#ifndef MPIPROF_IPM_MENDER_H
#define MPIPROF_IPM_MENDER_H

#include "base/containers.h"
#include "report/formats/input.h"

/* All zeros is a new one. */
typedef struct {
    VEC(char) raw, mended;
    size_t given; /* of `mended` */
    bool at_end;
} Mender;

/* An XmlFilter. What it escapes comes back through restore_bytes(). */
ssize_t mender_read(void *mender, Input *input, void *buffer, size_t size);
void mender_free(Mender *mender);

#endif
