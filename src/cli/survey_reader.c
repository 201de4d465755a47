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

/* A profile that counts only if no other turns out to be of the same run. */
typedef struct {
    const char *path;
    Digest digest;
    Id mark;
} Double;

typedef struct {
    Survey *survey;
    const Paths *paths;
    bool are_doubles;
    pthread_mutex_t lock; /* for the survey and all below */
    size_t next, done, total, read;
    VEC(Double) doubles;
    Index marks;         /* of their first nodes */
    VEC(bool) was_found; /* by mark */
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

static void hold_back(Intake *intake, const char *path, Digest digest) {
    uint64_t mark = digest.nodes.count ? digest.nodes.items[0].mark : 0;
    bool *was_found = VEC_FOR_KEY(intake->was_found, intake->marks, mark);
    *VEC_ADD(intake->doubles) = (Double){path, digest, (Id)(was_found - intake->was_found.items)};
}

static void count_in(Intake *intake, const char *path, Digest *digest) {
    VEC_EACH (node, digest->nodes) {
        Id mark = index_find(&intake->marks, &node->mark, sizeof node->mark);
        if (mark != NO_ID)
            intake->was_found.items[mark] = true;
    }
    survey_add(intake->survey, path, digest);
    digest_free(digest);
}

static void book(Intake *intake, Attempt *attempt) {
    intake->read += !attempt->error;
    if (attempt->error)
        *VEC_ADD(intake->survey->unread) = attempt->error;
    else if (intake->are_doubles)
        hold_back(intake, attempt->path, attempt->digest);
    else
        count_in(intake, attempt->path, &attempt->digest);
    progress_show("reading profiles", ++intake->done, intake->total);
}

static void *read_some(void *context) {
    Intake *intake = context;
    pthread_mutex_lock(&intake->lock);
    while (intake->next < intake->paths->count) {
        Attempt attempt = {.path = intake->paths->items[intake->next++]};
        pthread_mutex_unlock(&intake->lock);
        if (!survive_out_of_memory(take_digest, &attempt))
            attempt.error = format_text("%s: out of memory", attempt.path);
        if (attempt.profile)
            profile_free(attempt.profile);
        pthread_mutex_lock(&intake->lock);
        book(intake, &attempt);
    }
    pthread_mutex_unlock(&intake->lock);
    return NULL;
}

static void read_all(Intake *intake, const Paths *paths, bool are_doubles) {
    pthread_t helpers[MOST_READERS - 1];
    cpu_set_t cpus;
    size_t wanted = sched_getaffinity(0, sizeof cpus, &cpus) ? MOST_READERS : CPU_COUNT(&cpus);
    size_t count = 0;
    intake->paths = paths;
    intake->are_doubles = are_doubles;
    intake->next = 0;
    while (count < LENGTH(helpers) && count + 1 < wanted && count + 1 < paths->count &&
           pthread_create(&helpers[count], NULL, read_some, intake) == 0)
        count++;
    read_some(intake);
    while (count)
        pthread_join(helpers[--count], NULL);
}

size_t survey_read(Survey *survey, const ProfileSearch *search) {
    Intake intake = {survey, .lock = PTHREAD_MUTEX_INITIALIZER,
                     .total = search->profiles.count + search->doubles.count};
    VEC_EACH (line, search->problems)
        *VEC_ADD(survey->unread) = *line;
    read_all(&intake, &search->doubles, true);
    read_all(&intake, &search->profiles, false);
    VEC_EACH (held, intake.doubles) {
        if (!intake.was_found.items[held->mark])
            survey_add(survey, held->path, &held->digest);
        digest_free(&held->digest);
    }
    free(intake.doubles.items);
    free(intake.was_found.items);
    index_free(&intake.marks);
    return intake.read;
}
