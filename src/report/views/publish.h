/* The last step of a run: the XML and the banner. */
#ifndef MPIPROF_PUBLISH_H
#define MPIPROF_PUBLISH_H

#include "report/formats/sink.h"

/* A profile with more rows of detail than this, which is some 30 MB of text, is compressed unless
 * the user chose its name. Compressed, it also stores its sums. docs/format.md states it. */
enum { LARGE_PROFILE_ROWS = 500000 };

typedef struct {
    RankRange ranks;
    Bytes packed;
} PartSums;

/* What other writers have made of the ranks after those in the profile's source: see part.h. */
typedef struct {
    VEC(PartSums) sums;                             /* in the order of their ranks */
    bool (*pass_text)(void *context, Sink *target); /* all of it, in the same order */
    void *context;
} LaterParts;

/* Scans the profile exactly once, writes the XML under a temporary name and renames it, and prints
 * the banner unless `banner` is NULL. The XML is compressed if its name says so. If it cannot be
 * written, this still scans and prints, and returns false with the reason in profile->error.
 * The profile must have its sites, and `later` may be NULL.
 * The caller provides the C locale and a floating-point environment without traps. */
bool profile_publish(Profile *profile, const LaterParts *later, const char *xml_path, FILE *banner);

/* The XML alone. It fails if the scan does, and leaves other errors in the stream. */
bool profile_write(Profile *profile, bool compresses, FILE *out);

#endif
