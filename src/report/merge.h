/* Turns rank images into a Profile, in the two steps of the reduction: the shared tables are
 * merged up a tree of ranks, and then each rank restates its detail in the merged Ids. */
#ifndef MPIPROF_MERGE_H
#define MPIPROF_MERGE_H

#include "report/profile.h"

typedef VEC(char) Bytes;

/* An image, and a reading of its node's clocks from the moment that it was copied. */
typedef struct {
    const ImageHeader *header;
    size_t bytes;
    ClockReading taken;
} Image;

/* Adds an image's names, paths, communicators, regions, floors and rank summary. */
bool profile_add_image(Profile *profile, const Image *image);

/* Gives the detail of an image whose tables the profile already holds. */
bool image_detail(Profile *profile, const Image *image, RankDetail *detail);

/* Appends the profile's tables to `packed`. With `for_detail` it packs only what image_detail()
 * needs, which does not grow with the number of ranks. */
void profile_pack(const Profile *profile, bool for_detail, Bytes *packed);

/* Merges packed tables in. Into an empty profile they keep their Ids. */
void profile_merge_packed(Profile *profile, const Bytes *packed);

void rank_detail_pack(const RankDetail *detail, Bytes *packed);
void rank_detail_unpack(RankDetail *detail, const Bytes *packed);

#endif
