#include "cli/survey_reader.h"

#include "cli/cli.h"
#include "report/analysis/jobs/stored_digest.h"
#include "report/analysis/summary.h"
#include "report/formats/open.h"

#include <fcntl.h>
#include <pthread.h>
#include <sched.h>
#include <stdlib.h>
#include <unistd.h>

/* Each may hold a whole profile's tables, and a login node is shared. */
enum { MOST_READERS = 8 };

/* Of several profiles with the same mark, the ones with the highest standing count: those with the
 * most ranks, and then those that are not doubles. Plain copies thus all count. */
typedef struct {
    uint64_t mark, standing;
} Sighting;

/* A double, or a profile that lacks ranks. */
typedef struct {
    const FoundProfile *found;
    Digest digest;
    Sighting first_node;
} HeldBack;

typedef struct {
    Survey *survey;
    const ProfileSearch *search;
    pthread_mutex_t lock; /* for the survey and all below */
    size_t next, done, read;
    VEC(Sighting) sightings;
    VEC(HeldBack) held;
} Intake;

typedef struct {
    const char *path;
    Profile *profile;
    Digest digest;
    char *error;
} Attempt;

static void take_digest(void *context) {
    Attempt *attempt = context;
    int file = open(attempt->path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    bool is_stored = file >= 0 && digest_load(&attempt->digest, file);
    if (file >= 0)
        close(file);
    if (is_stored)
        return;
    Profile *profile = attempt->profile = profile_new();
    Summary *summary = profile_open(profile, attempt->path) ? summary_of(profile) : NULL;
    if (summary)
        attempt->digest = digest_of(summary);
    else
        attempt->error = format_text("%s", profile->error);
    summary_free(summary);
}

static void take_in(Intake *intake, const FoundProfile *found, Digest digest) {
    uint64_t ranks = whole_number(digest_total(&digest, AMOUNT_RANKS));
    uint64_t standing = 2 * ranks + !found->may_be_double;
    VEC_EACH (node, digest.nodes)
        *VEC_ADD(intake->sightings) = (Sighting){node->mark, standing};
    if (digest.nodes.count && (found->may_be_double || ranks < digest.ranks)) {
        *VEC_ADD(intake->held) = (HeldBack){found, digest, {digest.nodes.items[0].mark, standing}};
        return;
    }
    survey_add(intake->survey, found->path, found->owner, &digest);
    digest_free(&digest);
}

static void book(Intake *intake, const FoundProfile *found, const Attempt *attempt) {
    intake->read += !attempt->error;
    if (attempt->error)
        *VEC_ADD(intake->survey->unread) = attempt->error;
    else
        take_in(intake, found, attempt->digest);
    progress_show("reading profiles", ++intake->done, intake->search->profiles.count);
}

static void *read_some(void *context) {
    Intake *intake = context;
    pthread_mutex_lock(&intake->lock);
    while (intake->next < intake->search->profiles.count) {
        const FoundProfile *found = &intake->search->profiles.items[intake->next++];
        Attempt attempt = {.path = found->path};
        pthread_mutex_unlock(&intake->lock);
        if (!survive_out_of_memory(take_digest, &attempt))
            attempt.error = format_text("%s: out of memory", attempt.path);
        if (attempt.profile)
            profile_free(attempt.profile);
        pthread_mutex_lock(&intake->lock);
        book(intake, found, &attempt);
    }
    pthread_mutex_unlock(&intake->lock);
    return NULL;
}

static void read_all(Intake *intake) {
    pthread_t helpers[MOST_READERS - 1];
    cpu_set_t cpus;
    size_t wanted = sched_getaffinity(0, sizeof cpus, &cpus) ? MOST_READERS : CPU_COUNT(&cpus);
    size_t count = 0;
    while (count < LENGTH(helpers) && count + 1 < wanted &&
           pthread_create(&helpers[count], NULL, read_some, intake) == 0)
        count++;
    read_some(intake);
    while (count)
        pthread_join(helpers[--count], NULL);
}

static void add_held_back(Intake *intake) {
    Index marks = {0};
    VEC_EACH (held, intake->held)
        index_add(&marks, &held->first_node.mark, sizeof(uint64_t));
    uint64_t *highest = allocate(index_count(&marks), sizeof *highest);
    VEC_EACH (sighting, intake->sightings) {
        Id id = index_find(&marks, &sighting->mark, sizeof(uint64_t));
        if (id != NO_ID && sighting->standing > highest[id])
            highest[id] = sighting->standing;
    }
    VEC_EACH (held, intake->held) {
        const Sighting *own = &held->first_node;
        if (own->standing == highest[index_find(&marks, &own->mark, sizeof(uint64_t))])
            survey_add(intake->survey, held->found->path, held->found->owner, &held->digest);
        digest_free(&held->digest);
    }
    free(highest);
    index_free(&marks);
}

size_t survey_read(Survey *survey, const ProfileSearch *search) {
    Intake intake = {survey, search, .lock = PTHREAD_MUTEX_INITIALIZER};
    VEC_EACH (line, search->problems)
        *VEC_ADD(survey->unread) = *line;
    read_all(&intake);
    add_held_back(&intake);
    free(intake.sightings.items);
    free(intake.held.items);
    return intake.read;
}
