#include "record/job/directory.h"

#include "base/clock.h"
#include "base/log.h"
#include "record/job/identity.h"
#include "record/job/names.h"
#include "record/job/roster.h"
#include "record/job/signpost.h"

#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define WAIT_FOR_RANK_0_NS (NS_PER_SECOND / 2)
#define WAIT_FOR_WRITER_NS (3 * NS_PER_SECOND)

static Destination place; /* not on the stack, which may be small */
static bool keeps_snapshots;

static void finish_naming(void) {
    char file[NAME_MAX + 1];
    JOIN(file, decimal((int64_t)node->job).text, ".", decimal(node->seats[0].rank).text,
         SNAPSHOT_SUFFIX);
    JOIN(node->snapshot, node->directory, "/", file);
    JOIN(node->unfinished_snapshot, node->directory, "/.", file);
    __atomic_store_n(&node->named, true, __ATOMIC_RELEASE);
}

/* Returns when the node is named, or with the duty to name it. */
static bool must_name_node(void) {
    for (; !node_is_named(); sleep_ns(NS_PER_MS / 10))
        if (node_take_duty(&node->naming))
            return !node_is_named();
    return false;
}

/* Tries the wanted place and then the spare ones. */
static void find_place(bool spawned, bool (*settle_in)(void)) {
    static char wanted[PATH_MAX];
    wanted_place(&place, spawned);
    if (settle_in())
        return;
    const char *trouble = strerror(errno);
    bool settled = false;
    JOIN(wanted, place.directory);
    place.file[0] = '\0';
    for (size_t choice = 0; !settled && spare_directory(choice); choice++)
        settled = JOIN(place.directory, spare_directory(choice)) && settle_in();
    if (node->leads || node_has_rank_0())
        SAY("cannot write in ", wanted, ": ", trouble, settled ? "; the profile will be in " : "",
            settled ? place.directory : "");
    node->said_failure = !settled;
}

static bool lead(void) { return node->leads = reserve_name(&place); }

void output_choose(bool spawned) {
    if (!must_name_node())
        return;
    node->preloaded_ranks = node->world_size;
    find_place(spawned, lead);
    finish_naming();
}

static bool make_directory(void) { return mkdir(node->directory, 0777) == 0 || errno == EEXIST; }

void output_follow(const char *xml, int64_t clock_shift_ns) {
    if (!must_name_node())
        return;
    const char *file = basename(xml);
    node->preloaded_ranks = node->world_size;
    node->clock_shift_ns = clock_shift_ns;
    snprintf(place.directory, sizeof place.directory, "%.*s", (int)(file - xml) - 1, xml);
    bool settled = adopt_name(place.directory, file) && make_directory();
    for (size_t choice = 0; !settled && spare_directory(choice); choice++)
        settled = adopt_name(spare_directory(choice), file) && make_directory();
    finish_naming();
}

static bool lead_and_post(void) {
    if (!lead()) {
        KEEP_ERRNO;
        signpost_remove();
        return false;
    }
    Signpost signpost = {.preloaded_ranks = node->preloaded_ranks = roster_count(node->world_size)};
    JOIN(signpost.file, basename(node->xml));
    signpost_write(signpost);
    return true;
}

static bool follow_signpost(uint64_t patience_ns, bool for_rank_0) {
    Signpost signpost;
    for (Patience patience = {.left_ns = patience_ns}; !signpost_read(&signpost, true);)
        if ((for_rank_0 && node_has_rank_0()) || !patience_nap(&patience))
            return false;
    node->preloaded_ranks = signpost.preloaded_ranks;
    return adopt_name(place.directory, signpost.file);
}

/* Nodes differ in their clocks and perhaps their programs, so one names the profile for all. That
 * is rank 0's, unless it is slow or lacks the preload. */
static bool meet_at_signpost(void) {
    if (access(place.directory, W_OK) != 0)
        return false;
    JOIN(node->signpost, place.directory, "/.mpiprof-", decimal((int64_t)node->job).text);
    bool expects_rank_0 = !node_has_rank_0() && (!roster_is_known() || roster_signature(0));
    if (expects_rank_0 && follow_signpost(WAIT_FOR_RANK_0_NS, true))
        return true;
    if (signpost_claim())
        return lead_and_post();
    if (follow_signpost(errno == EEXIST ? WAIT_FOR_WRITER_NS : WAIT_FOR_RANK_0_NS, false))
        return true;
    node->cut_off = !node_has_rank_0();
    node->signpost[0] = '\0';
    return lead();
}

void output_seek(bool spawned) {
    if (!must_name_node())
        return;
    node->cut_off = !job_is_identified();
    find_place(spawned, job_is_identified() ? meet_at_signpost : lead);
    finish_naming();
}

const char *output_final_name(void) {
    static char spare[PATH_MAX];
    const char *file = basename(node->xml);
    snprintf(spare, sizeof spare, "%.*s", (int)(file - node->xml), node->xml);
    if (access(spare, W_OK) == 0)
        return node->xml;
    const char *trouble = strerror(errno);
    for (size_t choice = 0; spare_directory(choice); choice++)
        if (access(spare_directory(choice), W_OK) == 0 &&
            JOIN(spare, spare_directory(choice), "/", file) && access(spare, F_OK) != 0) {
            if (node_first_to(&node->said_failure))
                SAY("cannot write ", node->xml, ": ", trouble, "; writing ", spare);
            return spare;
        }
    return node->xml;
}

void output_keep_snapshots(void) { keeps_snapshots = true; }

/* The directory is moved away first. A reader that met it half emptied would take the rest for the
 * whole job. */
void output_clean_up(void) {
    char moved[PATH_MAX];
    signpost_remove();
    release_name();
    node->cleaned_up = !keeps_snapshots;
    if (keeps_snapshots || !JOIN(moved, node->directory, ".", decimal((int64_t)node->job).text) ||
        rename(node->directory, moved) != 0)
        return;
    remove_job_files(moved, true);
    if (rmdir(moved) != 0)
        rename(moved, node->directory); /* the user keeps files of their own there */
}

void output_clean_up_own(void) {
    if (node->cleaned_up || own_seat != node->seats)
        return;
    remove_job_files(node->directory, true);
    rmdir(node->directory);
}
