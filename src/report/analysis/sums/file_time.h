/* The sums of the samples in input and output. Times are the ranks'. */
#ifndef MPIPROF_SUMS_FILE_TIME_H
#define MPIPROF_SUMS_FILE_TIME_H

#include "report/analysis/tally.h"

typedef struct {
    Id path, file, work;
} FileUseKey;

/* One kind of work on one file, from one call path. */
typedef struct {
    FileUseKey key;
    Spread time;
    uint64_t samples;
} FileUse;

typedef struct {
    Spread time;
    double queued_ns; /* of that, in the queue for a core */
    /* The rest come from file_time_finish(). */
    uint64_t samples;
    double work_ns[WORK_COUNT];
    const char *routine; /* with the most of its time */
} FileRow;

typedef struct {
    const Profile *profile;
    VEC(FileUse) uses;
    VEC(FileRow) files;      /* by Id */
    Spread work[WORK_COUNT]; /* over the ranks that have any */
    uint64_t *rank_ns;
    double all_ns; /* from file_time_finish() */
    Index use_ids;
    Tally rank_uses, rank_files;
} FileTime;

FileTime file_time_new(const Profile *profile);
void file_time_add_rank(FileTime *sums, const RankDetail *detail);
void file_time_join(FileTime *sums, Parcel *parcel);
void file_time_finish(FileTime *sums);
void file_time_free(FileTime *sums);

static inline const Site *use_site(const FileTime *sums, const FileUse *use) {
    return &sums->profile->sites.items[sums->profile->paths.items[use->key.path].site];
}

#endif
