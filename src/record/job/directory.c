#include "record/job/directory.h"

#include "base/clock.h"
#include "base/log.h"
#include "base/settings.h"
#include "record/front.h"

#include <dirent.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#define XML_SUFFIX ".mpiprof.xml"
#define PLAIN_CHARACTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_.+-"

typedef struct {
    char directory[PATH_MAX];
    char file[NAME_MAX + 1]; /* empty for a default name */
} Place;

static bool is_directory(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

static Place wanted_place(bool spawned) {
    const char *given = setting_text(SETTING_OUTPUT);
    Place place = {0};
    JOIN(place.directory, given[0] == '/' ? "" : front->start_directory,
         given[0] && given[0] != '/' ? "/" : "", given);
    char *slash = strrchr(place.directory, '/');
    if (!given[0] || !slash)
        return place;
    if (!slash[1]) {
        mkdir(place.directory, 0777);
        *slash = '\0';
    } else if (!is_directory(place.directory)) {
        /* A spawned job must not write over its parent's profile. */
        JOIN(place.file, spawned ? "" : slash + 1);
        *slash = '\0';
    }
    return place;
}

/* Where a profile goes sooner than be lost; NULL after the last. */
static const char *spare_directory(size_t choice) {
    const char *spares[] = {front->start_directory, getenv("HOME"), getenv("TMPDIR"), "/tmp"};
    return choice >= LENGTH(spares) ? NULL : spares[choice] ? spares[choice] : "/tmp";
}

/* PROGRAM.RANKS.JOBID-OR-TIME, with nothing that a shell would need quoted. */
static void default_stem(char *stem, size_t size) {
    static const char *const job_ids[] = {"SLURM_JOB_ID", "PBS_JOBID", "LSB_JOBID", "FLUX_JOB_ID"};
    char stamp[32] = "";
    struct tm local;
    strftime(stamp, sizeof stamp, "%Y%m%d-%H%M%S", localtime_r(&(time_t){time(NULL)}, &local));
    const char *id = NULL;
    for (size_t i = 0; i < LENGTH(job_ids) && !id; i++)
        id = getenv(job_ids[i]);
    id = id ? id : stamp;
    snprintf(stem, size, "%.100s.%d.%.*s", node->program, node->world_size, (int)strcspn(id, "."),
             id);
    for (char *next = stem; *next; next++)
        if (!strchr(PLAIN_CHARACTERS, *next) || (next == stem && strchr(".-", *next)))
            *next = '_';
}

static bool adopt_name(const char *directory, const char *file) {
    errno = ENAMETOOLONG;
    return JOIN(node->xml, directory, "/", file) &&
           JOIN(node->directory, node->xml, PARTIAL_SUFFIX);
}

/* Calls `visit` for each entry of a snapshot directory that this library could have made. */
static void each_entry(const char *path,
                       void (*visit)(int directory, const char *name, void *context),
                       void *context) {
    DIR *directory = opendir(path);
    if (!directory)
        return;
    for (const struct dirent *entry; (entry = readdir(directory));)
        if (strstr(entry->d_name, SNAPSHOT_SUFFIX) || strstr(entry->d_name, ".mark"))
            visit(dirfd(directory), entry->d_name, context);
    closedir(directory);
}

static void remove_if_foreign(int directory, const char *name, void *context) {
    (void)context;
    if (!strstr(name, decimal((int64_t)node->job).text))
        unlinkat(directory, name, 0);
}

/* Making the directory reserves a default name; a name that the user gave is taken over. */
static bool reserve_name(const Place *place) {
    if (place->file[0]) {
        if (!adopt_name(place->directory, place->file) ||
            (mkdir(node->directory, 0777) != 0 && errno != EEXIST))
            return false;
        each_entry(node->directory, remove_if_foreign, NULL);
        return access(node->directory, W_OK) == 0;
    }
    char stem[160], file[NAME_MAX + 1];
    default_stem(stem, sizeof stem);
    for (int attempt = 1;; attempt++) {
        JOIN(file, stem, attempt > 1 ? "-" : "", attempt > 1 ? decimal(attempt).text : "",
             XML_SUFFIX);
        if (!adopt_name(place->directory, file))
            return false;
        bool made = mkdir(node->directory, 0777) == 0;
        if (!made && errno != EEXIST)
            return false;
        if (made && access(node->xml, F_OK) != 0)
            return true;
        if (made)
            rmdir(node->directory);
    }
}

static bool read_link(const char *path, char *value, size_t size) {
    ssize_t length = readlink(path, value, size - 1);
    value[length > 0 ? length : 0] = '\0';
    return length > 0;
}

static bool follow_signpost(const Place *place) {
    char file[NAME_MAX + 1];
    return read_link(node->signpost, file, sizeof file) && adopt_name(place->directory, file);
}

/* Nodes differ in their clocks and perhaps their programs, so the first one names the profile
 * for all. That is rank 0's, unless it is slow or lacks the preload. */
static bool agree_on_name(const Place *place) {
    enum { WAITS_FOR_RANK_0 = 40 };
    if (node_holds_job())
        return reserve_name(place);
    JOIN(node->signpost, place->directory, "/.mpiprof-", decimal((int64_t)node->job).text);
    if (access(place->directory, W_OK) != 0)
        return false;
    for (int waits = node->lowest_rank ? WAITS_FOR_RANK_0 : 0; !follow_signpost(place); waits--) {
        if (waits > 0) {
            sleep_ns(10 * NS_PER_MS);
            continue;
        }
        if (!reserve_name(place))
            return false;
        if (symlink(basename(node->xml), node->signpost) == 0 || errno != EEXIST)
            return true;
        if (!place->file[0])
            rmdir(node->directory);
        return follow_signpost(place);
    }
    return true;
}

static void name_profile(bool spawned) {
    Place wanted = wanted_place(spawned), place = wanted;
    bool named = agree_on_name(&place);
    const char *trouble = named ? NULL : strerror(errno);
    place.file[0] = '\0';
    for (size_t choice = 0; !named && spare_directory(choice); choice++)
        named = JOIN(place.directory, spare_directory(choice)) && agree_on_name(&place);
    if (trouble && node->lowest_rank == 0)
        SAY("cannot write in ", wanted.directory, ": ", trouble,
            named ? "; the profile will be in " : "", named ? place.directory : "");
    node->said_failure = !named;
}

void output_choose(bool spawned) {
    if (!node_lock(60 * NS_PER_SECOND))
        return;
    if (!node->named) {
        name_profile(spawned);
        char file[NAME_MAX + 1];
        JOIN(file, decimal((int64_t)node->job).text, ".", decimal(image->rank).text, "+",
             decimal(node_ranks()).text, SNAPSHOT_SUFFIX);
        JOIN(node->snapshot, node->directory, "/", file);
        JOIN(node->unfinished_snapshot, node->directory, "/.", file);
        __atomic_store_n(&node->named, true, __ATOMIC_RELEASE);
    }
    node_unlock();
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

static void remove_entry(int directory, const char *name, void *context) {
    (void)context;
    unlinkat(directory, name, 0);
}

/* The directory is moved away first. A node that met it half emptied would take the rest for the
 * whole job, and replace the profile with that. */
void output_clean_up(void) {
    char moved[PATH_MAX];
    unlink(node->signpost);
    if (!JOIN(moved, node->directory, ".", decimal((int64_t)node->job).text) ||
        rename(node->directory, moved) != 0)
        return;
    each_entry(moved, remove_entry, NULL);
    if (rmdir(moved) != 0)
        rename(moved, node->directory); /* the user keeps files of their own there */
}

/* A mark is a symbolic link, since making one is atomic on network file systems too. */
#define MARK_PATH(path, name)                                                                      \
    JOIN(path, node->directory, "/.", decimal((int64_t)node->job).text, ".", name, ".mark")

bool output_read_mark(const char *name, char *value, size_t size) {
    char path[PATH_MAX];
    return MARK_PATH(path, name) && read_link(path, value, size);
}

bool output_mark(const char *name, const char *value) {
    char path[PATH_MAX];
    return MARK_PATH(path, name) && symlink(value, path) == 0;
}

bool output_first_to(bool *flag, const char *mark) {
    return node_first_to(flag) && (node_holds_job() || output_mark(mark, "done"));
}

static void count_ranks(int directory, const char *name, void *total) {
    (void)directory;
    const char *count = strchr(name, '+');
    if (name[0] != '.' && count && strtoull(name, NULL, 10) == node->job)
        *(int64_t *)total += strtol(count + 1, NULL, 10);
}

int64_t output_count_ranks(void) {
    int64_t total = 0;
    each_entry(node->directory, count_ranks, &total);
    return total;
}
