/* The files that samples name: see base/file_names.h for how they fold. */
#ifndef MPIPROF_MODEL_FILES_H
#define MPIPROF_MODEL_FILES_H

#include "base/file_names.h"
#include "report/model/profile.h"

extern const char *const work_names[WORK_COUNT]; /* in tables; scripts rely on them */
extern const char *const work_words[WORK_COUNT]; /* in sentences */

FileWork main_work(const double ns[WORK_COUNT]);

/* Each gives the file or pattern that stands for a sampled name. The second adds nothing, and nor
 * does the first once the profile has_all_files. */
Id files_add(Profile *profile, const char *name);
Id files_find(const Profile *profile, const char *name);

/* Gives the samples the patterns that their files have since been folded into, and the work that
 * only their code's names tell. */
void files_settle(Profile *profile, RankDetail *detail);

/* One that stands for two names or patterns of one family. */
const char *files_pattern(Profile *profile, const char *first, const char *second);

/* Whether it stands for time in which its thread ran, or was ready to, rather than slept. */
bool sample_needs_core(const Profile *profile, const Sample *sample);

/* "(unknown file)" for NO_FILE. */
const char *file_label(Profile *profile, Id file);

#endif
