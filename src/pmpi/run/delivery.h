/* Writes the XML and the banner from inside the job. */
#ifndef MPIPROF_DELIVERY_H
#define MPIPROF_DELIVERY_H

#include "report/model/profile.h"

/* Removes the snapshots once the XML is written. */
void deliver_profile(Profile *profile);

#endif
