/* The place that a setting such as MPIPROF_OUTPUT asks for, with its fields filled in, its
 * directories made, and nothing on the way that another user of a spool has put there. */
#ifndef MPIPROF_DESTINATION_H
#define MPIPROF_DESTINATION_H

#include "base/privacy.h"

#include <limits.h>

/* The directories that were made for a job: the innermost, and how many. */
typedef struct {
    char path[PATH_MAX];
    int count;
} MadeDirectories;

typedef struct {
    char directory[PATH_MAX];
    char file[NAME_MAX + 1]; /* empty for a default name */
    bool file_has_fields;
    size_t common_length; /* of the part of `directory` that every node arrives at */
    Privacy privacy;
    char refused[NAME_MAX + 1]; /* another user's entry in `directory`, which was to be next */
} Destination;

/* A relative path counts from the start directory. `made` may be NULL. */
void destination_find(Destination *place, const char *pattern, MadeDirectories *made);

/* One of the directories in which the user works. */
void destination_set(Destination *place, const char *directory);

/* Removes those that are empty. Safe in a signal handler. */
void remove_made_directories(const MadeDirectories *made);

/* What a field of a pattern stands for, as a plain name. The next call replaces it. */
const char *field_value(char letter);

#endif
