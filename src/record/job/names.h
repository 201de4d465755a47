/* A name for the profile that no other job has. */
#ifndef MPIPROF_NAMES_H
#define MPIPROF_NAMES_H

#include "record/job/node.h"

/* Where a profile goes sooner than be lost; NULL after the last. */
const char *spare_directory(size_t choice);

/* Sets node->xml and node->directory. */
bool adopt_name(const char *directory, const char *file);

/* Whether another user of a spool has something by the name of the XML, or of its zipped form. */
bool name_is_strangers(void);

/* Finds a free name, adopts it and makes its directory of snapshots. Fails with errno set. */
bool reserve_name(const Destination *place);

/* Lets a later job have a name that the user gave. */
void release_name(void);

#endif
