/* The last step of a run: symbols, the XML and the banner. */
#ifndef MPIPROF_PUBLISH_H
#define MPIPROF_PUBLISH_H

#include "report/model/profile.h"

#include <stdio.h>

/* Resolves symbols and sites, scans the profile exactly once, writes the XML under a temporary
 * name and renames it, and prints the banner unless `banner` is NULL. If the XML cannot be written
 * it still scans and prints, and returns false with the reason in profile->error.
 * The caller provides the C locale and a floating-point environment without traps. */
bool profile_publish(Profile *profile, const char *xml_path, FILE *banner);

#endif
