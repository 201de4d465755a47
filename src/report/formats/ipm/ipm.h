/* The logs of IPM, the Integrated Performance Monitor. */
#ifndef MPIPROF_IPM_H
#define MPIPROF_IPM_H

#include "report/model/profile.h"

#define IPM_ROOT "ipm_job_profile"

/* IPM's name for all that is outside regions. Its id is 0. */
#define IPM_NO_REGION "ipm_noregion"

/* The last 30 bits of a hash entry's key hold its partner, or one of these. */
enum { IPM_RANK_NULL = 0x3fffffff, IPM_RANK_ANY = 0x3ffffffd, IPM_KEY_DIGITS = 32 };

/* Reads a whole log into an empty profile, and frees the stream. */
struct XmlStream;
bool ipm_read(Profile *profile, struct XmlStream *stream);

#endif
