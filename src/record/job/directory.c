#include "record/job/directory.h"

#include "base/clock.h"
#include "base/log.h"
#include "base/output.h"
#include "base/settings.h"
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
static char meeting_place[PATH_MAX];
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

static bool settle_in_place(bool (*settle_in)(void)) {
    node->privacy = place.privacy;
    node->has_given_name = place.file[0];
    return settle_in();
}

/* A short job that ends removes the directories that it made, though this one may have seen them.
 */
static bool settle_where_wanted(bool spawned, bool (*settle_in)(void)) {
    enum { TRIES = 3 };
    for (int tries = 1;; tries++) {
        destination_find(&place, setting_text(SETTING_OUTPUT), &node->made);
        if (spawned) /* it must not write over its parent's profile */
            place.file[0] = '\0';
        if (settle_in_place(settle_in))
            return true;
        if (errno != ENOENT || !__atomic_load_n(&node->keep_after_ns, __ATOMIC_RELAXED) ||
            tries == TRIES)
            return false;
    }
}

/* Where the log is left untouched, the profile tells of it. */
static void tell_of_place(const char *wanted, const char *trouble, bool settled) {
    static char sentence[1024];
    if (!node->leads && !node_has_rank_0())
        return;
    SAY("cannot write in ", wanted, ": ", trouble, settled ? "; the profile will be in " : "",
        settled ? place.directory : "");
    JOIN(sentence, "The job could not write in ", wanted, ": ", trouble, ".");
    if (!log_is_wanted())
        store_fact(FACT_NOTE, sentence);
}

/* Tries the wanted place and then the spare ones. */
static void find_place(bool spawned, bool (*settle_in)(void)) {
    static char wanted[PATH_MAX];
    node->keep_after_ns = setting_number(SETTING_MIN_TIME) * NS_PER_SECOND;
    bool settled = settle_where_wanted(spawned, settle_in);
    if (settled && !place.refused[0])
        return;
    const char *trouble = place.refused[0] ? "it is another user's" : strerror(errno);
    JOIN(wanted, place.directory, place.refused[0] ? "/" : "", place.refused);
    for (size_t choice = 0; !settled && spare_directory(choice); choice++) {
        destination_set(&place, spare_directory(choice));
        settled = settle_in_place(settle_in);
    }
    tell_of_place(wanted, trouble, settled);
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

static bool is_ours(const char *directory) {
    struct stat status;
    return lstat(directory, &status) == 0 && S_ISDIR(status.st_mode) && status.st_uid == geteuid();
}

/* On a disk of the node's own, rank 0 has not seen who owns the directory above. */
static bool follow_into_place(const char *file) {
    node->privacy = place.privacy;
    if (!adopt_name(place.directory, file))
        return false;
    if (place.privacy && is_ours(node->directory))
        return true;
    return !(place.privacy && is_strangers(place.directory)) && node_make_directory();
}

void output_follow(const char *xml, Privacy privacy, int64_t clock_shift_ns) {
    if (!must_name_node())
        return;
    const char *file = basename(xml);
    node->preloaded_ranks = node->world_size;
    node->clock_shift_ns = clock_shift_ns;
    snprintf(place.directory, sizeof place.directory, "%.*s", (int)(file - xml) - 1, xml);
    place.privacy = privacy;
    bool settled = follow_into_place(file);
    for (size_t choice = 0; !settled && spare_directory(choice); choice++) {
        destination_set(&place, spare_directory(choice));
        settled = follow_into_place(file);
    }
    finish_naming();
}

static bool lead_and_post(void) {
    if (!lead()) {
        KEEP_ERRNO;
        signpost_remove();
        return false;
    }
    Signpost signpost = {.preloaded_ranks = node->preloaded_ranks = roster_count(node->world_size)};
    signpost_point(&signpost);
    signpost_write(signpost);
    return true;
}

static bool follow_signpost(uint64_t patience_ns, bool for_rank_0) {
    Signpost signpost;
    for (Patience patience = {.left_ns = patience_ns}; !signpost_read(&signpost, true);)
        if ((for_rank_0 && node_has_rank_0()) || !patience_nap(&patience))
            return false;
    node->preloaded_ranks = signpost.preloaded_ranks;
    return adopt_name(meeting_place, signpost.file);
}

/* Their days and programs may differ, so the nodes meet above the directories that name those. */
static void choose_meeting_place(void) {
    JOIN(meeting_place, place.directory);
    meeting_place[place.common_length] = '\0';
    size_t rest = strlen(place.directory) - place.common_length;
    if (rest && (rest > NAME_MAX || access(meeting_place, W_OK) != 0))
        JOIN(meeting_place, place.directory);
}

/* Nodes differ in their clocks and perhaps their programs, so one names the profile for all. That
 * is rank 0's, unless it is slow or lacks the preload. */
static bool meet_at_signpost(void) {
    if (access(place.directory, W_OK) != 0)
        return false;
    choose_meeting_place();
    JOIN(node->signpost, meeting_place, "/.mpiprof-", decimal((int64_t)node->job).text);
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
    output_privacy = node->privacy;
    if (name_is_strangers()) { /* since the job began */
        JOIN(place.directory, spare);
        JOIN(spare, place.directory, decimal((int64_t)(random_number() >> 32)).text, "-", file);
        return spare;
    }
    if (access(spare, W_OK) == 0)
        return node->xml;
    const char *trouble = strerror(errno);
    for (size_t choice = 0; spare_directory(choice); choice++)
        if (access(spare_directory(choice), W_OK) == 0 &&
            JOIN(spare, spare_directory(choice), "/", file) && access(spare, F_OK) != 0) {
            if (node_first_to(&node->said_failure))
                SAY("cannot write ", node->xml, ": ", trouble, "; writing ", spare);
            destination_set(&place, spare_directory(choice));
            output_privacy = place.privacy;
            return spare;
        }
    return node->xml;
}

bool output_has_default_name(void) { return !node->has_given_name; }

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

void output_discard(void) {
    if (!node_is_named())
        return;
    KEEP_ERRNO;
    signpost_remove();
    release_name();
    remove_job_files(node->directory, true);
    rmdir(node->directory);
    remove_made_directories(&node->made);
}
