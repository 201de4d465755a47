/* Where the profile goes: the place that the user wants, and a name there that no other job has. */
#ifndef MPIPROF_NAMES_H
#define MPIPROF_NAMES_H

#include "record/job/node.h"

typedef struct {
    char directory[PATH_MAX];
    char file[NAME_MAX + 1]; /* empty for a default name */
} Destination;

/* What MPIPROF_OUTPUT asks for. A directory that it names with a final slash is made. */
void wanted_place(Destination *place, bool spawned);

/* Where a profile goes sooner than be lost; NULL after the last. */
const char *spare_directory(size_t choice);

/* Sets node->xml and node->directory. */
bool adopt_name(const char *directory, const char *file);

/* Finds a free name, adopts it and makes its directory of snapshots. Fails with errno set. */
bool reserve_name(const Destination *place);

/* Lets a later job have a name that the user gave. */
void release_name(void);

#endif
