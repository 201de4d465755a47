/* Writes the XML and the banner from inside the job. */
#ifndef MPIPROF_DELIVERY_H
#define MPIPROF_DELIVERY_H

#include "report/views/publish.h"

/* Gives the profile its symbols and sites. */
void delivery_prepare(Profile *profile);

bool delivery_compresses(const Profile *profile);

/* Writes a prepared profile, and then removes the snapshots. */
void deliver_parts(Profile *profile, const LaterParts *later);

/* The same for one that has all its ranks' detail, and is not yet prepared. */
void deliver_profile(Profile *profile);

#endif
