/* Turns rank images into a Profile, in the two steps of the reduction: the shared tables are
 * merged up a tree of ranks, and then each rank's detail is stated in the merged Ids.
 *
 * While it is being merged, a profile's `ranks` span only its lowest to its highest rank, so that
 * nothing below the root grows with the job. The root ends with profile_span_world(). */
#ifndef MPIPROF_MERGE_H
#define MPIPROF_MERGE_H

#include "record/image.h"
#include "report/model/parcel.h"

/* An image, and a reading of its node's clocks from the moment that it was copied. */
typedef struct {
    const ImageHeader *header;
    size_t bytes;
    ClockReading taken;
} Image;

/* Adds an image's names, paths, communicators, regions, floors and rank summary. Records that are
 * torn are left out. It fails if the header makes no sense. */
bool profile_add_image(Profile *profile, const Image *image);

/* The same, and gives the rank's detail too, with its positions even if it has finalized. */
bool profile_add_image_detail(Profile *profile, const Image *image, RankDetail *detail);

/* The same, but that a rank which has finalized has no positions. */
bool profile_add_final_image(Profile *profile, const Image *image, RankDetail *detail);

/* Gives the detail of an image whose tables the profile already holds, and enters its rank. It
 * fails if the image has gained paths, communicators or regions since it was added. */
bool image_detail(Profile *profile, const Image *image, RankDetail *detail);

/* Appends the profile's tables to `packed`. With `for_detail` it packs what a scan of some of the
 * ranks needs: the symbols too, and in place of the ranks only hearsay (see model/census.h). The
 * profile must then span the world. */
void profile_pack(const Profile *profile, bool for_detail, Bytes *packed);

/* Merges packed tables in. Those for detail go into an empty profile, and keep their Ids. */
void profile_merge_packed(Profile *profile, const Bytes *packed);

/* Makes profile->ranks list all of MPI_COMM_WORLD, with RANK_MISSING where nothing was merged. */
void profile_span_world(Profile *profile, int32_t world_size);

/* Appends one rank's detail to `packed`; unpacking replaces `detail` with it. */
void rank_detail_pack(const RankDetail *detail, Bytes *packed);
void rank_detail_unpack(RankDetail *detail, const Bytes *packed);

#endif
