/* Profiles with every table and field filled at random, and with hostile names. */
#ifndef MPIPROF_RANDOM_PROFILE_H
#define MPIPROF_RANDOM_PROFILE_H

#include "check.h"
#include "report/model/profile.h"

/* Markup, quotes, formulas, controls, and bytes that are not UTF-8. */
const char *random_text(Profile *profile, Random *random);

/* Numbers have at most `bits` bits. It has its sites, and can be scanned any number of times. */
Profile *random_profile(Random *random, unsigned bits);

/* The detail that such a profile holds, by rank. */
const RankDetail *random_detail(const Profile *profile, size_t rank);

#endif
