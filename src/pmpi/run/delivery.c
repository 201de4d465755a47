#include "pmpi/run/delivery.h"

#include "base/log.h"
#include "base/streams.h"
#include "pmpi/run/banner_output.h"
#include "record/job/directory.h"
#include "record/job/snapshot.h"
#include "report/formats/compressor.h"
#include "report/formats/symbols.h"
#include "report/model/sites.h"

#include <stdlib.h>
#include <unistd.h>

static bool wants_compression(const Profile *profile) {
    return is_gzip_name(node->xml) ||
           (profile->detail_rows > LARGE_PROFILE_ROWS && output_has_default_name());
}

void delivery_prepare(Profile *profile) {
    if (wants_compression(profile) && compressor_trouble())
        profile_note(profile,
                     profile_format(profile,
                                    "The job could not load zlib to compress its profile (%s).",
                                    compressor_trouble()));
    profile_resolve_symbols(profile, NULL);
    profile_find_sites(profile);
}

bool delivery_compresses(const Profile *profile) {
    return wants_compression(profile) && !compressor_trouble();
}

typedef struct {
    Profile *profile;
    const LaterParts *later; /* NULL if the profile is not yet prepared */
    FILE *banner;
    bool written;
} Delivery;

static void publish(void *context) {
    Delivery *delivery = context;
    Profile *profile = delivery->profile;
    if (!delivery->later)
        delivery_prepare(profile);
    const char *name = output_final_name();
    if (delivery_compresses(profile) && !is_gzip_name(name))
        name = profile_format(profile, "%s" GZIP_SUFFIX, name);
    delivery->written = profile_publish(profile, delivery->later, name, delivery->banner);
}

/* Without the XML, the snapshots are all that there is. */
static void keep_snapshots(const char *trouble) {
    char event[PATH_MAX];
    bool unsaid = node_first_to(&node->said_failure), saved = snapshot_now();
    JOIN(event, trouble, "; to make it from the snapshots: ");
    if (unsaid && saved)
        snapshot_announce(event, "merge");
    else if (unsaid)
        SAY(trouble);
    rmdir(node->directory); /* only if it is empty */
}

void deliver_parts(Profile *profile, const LaterParts *later) {
    char *text = NULL;
    size_t length = 0;
    bool wanted = streams->banner != BANNER_TO_NOWHERE;
    Delivery delivery = {profile, later, wanted ? open_memstream(&text, &length) : NULL, false};
    bool survived = survive_out_of_memory(publish, &delivery);
    if (delivery.banner)
        fclose(delivery.banner);
    if (survived)
        banner_send(text, length);
    free(text);
    if (delivery.written)
        output_clean_up();
    else
        keep_snapshots(survived && profile->error ? profile->error
                                                  : "out of memory for the profile");
}

void deliver_profile(Profile *profile) { deliver_parts(profile, NULL); }
