/* Tells the names that are given to secrets from those of a model's parameters. */
#ifndef MPIPROF_SECRET_NAMES_H
#define MPIPROF_SECRET_NAMES_H

#include <stdbool.h>
#include <stddef.h>

/* A part of a string. */
typedef struct {
    const char *start;
    size_t length;
} Span;

/* `name` is such as --db-password, API_KEY or authToken. The value decides where the name could be
 * either: `--pass 2` and `--key temperature` are no secrets. */
bool names_a_secret(Span name, Span value);

#endif
