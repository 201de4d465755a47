/* What users call the things in a profile. Labels hold raw bytes: print them through text.h. */
#ifndef MPIPROF_LABELS_H
#define MPIPROF_LABELS_H

#include "base/text.h"
#include "report/model/profile.h"

/* One lower-case word for each value. Profiles store these words: never change one. */
extern const char *const kind_names[KIND_COUNT];
extern const char *const rank_state_names[RANK_STATE_COUNT];

Brief partner_label(int32_t partner); /* "7", or none, any, several, outside, folded, proc_null */
Brief size_label(uint32_t bin);       /* "0 B", "1 B", "2-3 B", "1-2 KiB", "none", "empty poll" */

/* Ascending ranks as "0-3,8". Past `width` columns it ends with ",...". The caller frees it. */
char *rank_list(const int32_t *ranks, size_t count, size_t width);

/* The rest are profile_text() strings, and give "none" for NO_ID. They are built on each call. */

/* "MPI_COMM_WORLD", "ranks 0-3", "ranks 0-60:4 #1" (every fourth; the second with those members),
 * "ocean (ranks 4-7)", "ranks 0-3 <-> 4-7". Only the ranks' MPI_COMM_SELF share a label. */
const char *comm_label(Profile *profile, Id comm);
const char *region_label(Profile *profile, Id region); /* "step/dynamics/halo" */

#endif
