#include "pmpi/run/delivery.h"

#include "base/log.h"
#include "base/streams.h"
#include "pmpi/run/banner_output.h"
#include "record/job/directory.h"
#include "record/job/snapshot.h"
#include "report/views/publish.h"

#include <stdlib.h>
#include <unistd.h>

typedef struct {
    Profile *profile;
    FILE *banner;
    bool written;
} Delivery;

static void publish(void *context) {
    Delivery *delivery = context;
    delivery->written = profile_publish(delivery->profile, output_final_name(), delivery->banner);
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

void deliver_profile(Profile *profile) {
    char *text = NULL;
    size_t length = 0;
    bool wanted = streams->banner != BANNER_TO_NOWHERE;
    Delivery delivery = {profile, wanted ? open_memstream(&text, &length) : NULL, false};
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
