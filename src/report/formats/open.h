/* Opens any input as a profile. */
#ifndef MPIPROF_OPEN_H
#define MPIPROF_OPEN_H

#include "report/model/profile.h"

/* Fills an empty profile, sites included, and sets its source. `name` is one of:
 *   - an XML file, plain or gzipped, or "-" for standard input;
 *   - such a name with or without ".gz", which stands for the other if only that exists;
 *   - a directory of snapshots;
 *   - the name of an XML that was never written, which stands for its snapshots;
 *   - the name of snapshots that the end of the run removed, which stands for its XML.
 * An XML file is only read up to the ranks' detail here, so a scan can still find it damaged:
 * print nothing before one has succeeded. Errors start with the name. */
bool profile_open(Profile *profile, const char *name);

/* "run.xml" for "run.xml.partial/", which the caller frees; NULL for a name without that suffix. */
char *xml_name_of_snapshots(const char *directory);

/* The path, or else the same with or without ".gz", for the caller to free; NULL if neither exists.
 */
char *existing_xml(const char *path);

bool holds_snapshots(const char *path);
/* The same for any file whose name matches a shell pattern. */
bool holds_file(const char *path, const char *pattern);

/* Whether a job has left snapshots under this name since the XML was written. */
bool has_newer_snapshots(const char *xml_path);

#endif
