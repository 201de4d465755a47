/* Paths with fields: %u for the user, %p the program, %j the job id and %d the date. %% is a
 * percent sign, and so is a % before anything else. */
#ifndef MPIPROF_NAME_PATTERN_H
#define MPIPROF_NAME_PATTERN_H

#include "base/base.h"

#define ALL_FIELDS "upjd"

/* The first field with one of these letters, or NULL. */
const char *pattern_find(const char *pattern, const char *letters);

/* Appends the pattern, up to `end`, to the text in `path`. Tells whether it fitted. */
typedef const char *FieldValue(char letter);
bool pattern_expand(char *path, size_t size, const char *pattern, const char *end,
                    FieldValue *value);

/* Leaves nothing that a shell would need quoted, that hides a file, or that leads elsewhere. */
char *make_plain_name(char *name);

#endif
