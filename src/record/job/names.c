#include "record/job/names.h"

#include "base/clock.h"
#include "base/descriptor.h"
#include "base/log.h"
#include "base/settings.h"
#include "record/front.h"
#include "record/job/marks.h"

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#define XML_SUFFIX ".mpiprof.xml"
#define OWNER_FILE "/.owner"
#define PLAIN_CHARACTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_.+-"

static void *ownership;

static bool is_directory(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

static void make_directories(char *path) {
    char *slash = strrchr(path, '/');
    if (mkdir(path, 0777) == 0 || errno != ENOENT || !slash || slash == path)
        return;
    *slash = '\0';
    make_directories(path);
    *slash = '/';
    mkdir(path, 0777);
}

void wanted_place(Destination *place, bool spawned) {
    const char *given = setting_text(SETTING_OUTPUT);
    place->file[0] = '\0';
    JOIN(place->directory, given[0] == '/' ? "" : front->start_directory,
         given[0] && given[0] != '/' ? "/" : "", given);
    char *slash = strrchr(place->directory, '/');
    if (!given[0] || !slash)
        return;
    if (!slash[1]) {
        *slash = '\0';
        make_directories(place->directory);
    } else if (!is_directory(place->directory)) {
        /* A spawned job must not write over its parent's profile. */
        JOIN(place->file, spawned ? "" : slash + 1);
        *slash = '\0';
    }
}

const char *spare_directory(size_t choice) {
    const char *spares[] = {front->start_directory, getenv("HOME"), getenv("TMPDIR"), "/tmp"};
    return choice >= LENGTH(spares) ? NULL : spares[choice] ? spares[choice] : "/tmp";
}

/* PROGRAM.RANKS.JOBID-OR-TIME.mpiprof.xml, with nothing that a shell would need quoted. */
static void default_name(char *name, size_t size) {
    static const char *const job_ids[] = {"SLURM_JOB_ID", "PBS_JOBID", "LSB_JOBID", "FLUX_JOB_ID"};
    struct tm now = utc_parts(clock_reading().unix_ns);
    char stamp[80];
    snprintf(stamp, sizeof stamp, "%d%02d%02d-%02d%02d%02d", 1900 + now.tm_year, now.tm_mon + 1,
             now.tm_mday, now.tm_hour, now.tm_min, now.tm_sec);
    const char *id = NULL;
    for (size_t i = 0; i < LENGTH(job_ids) && !id; i++)
        id = getenv(job_ids[i]);
    id = id ? id : stamp;
    int id_length = (int)strcspn(id, ".");
    snprintf(name, size, "%.100s.%d.%.*s" XML_SUFFIX, node->program, node->world_size,
             id_length < 48 ? id_length : 48, id);
    for (char *next = name; *next; next++)
        if (!strchr(PLAIN_CHARACTERS, *next) || (next == name && strchr(".-", *next)))
            *next = '_';
}

bool adopt_name(const char *directory, const char *file) {
    errno = ENAMETOOLONG;
    return JOIN(node->xml, directory, "/", file) &&
           JOIN(node->directory, node->xml, PARTIAL_SUFFIX);
}

/* Adopts `file` with a tag and a number before its suffix, as in "out-rank4-2.xml". */
static bool adopt_variant(const char *directory, const char *file, int64_t number) {
    char variant[NAME_MAX + 1], tag[64];
    const char *suffix = strstr(file, XML_SUFFIX) ?: strrchr(file + 1, '.') ?: strchr(file, '\0');
    JOIN(tag, node->cut_off ? "-rank" : "", node->cut_off ? decimal(image->rank).text : "",
         number > 1 ? "-" : "", number > 1 ? decimal(number).text : "");
    snprintf(variant, sizeof variant, "%.*s%s%s", (int)(suffix - file), file, tag, suffix);
    return adopt_name(directory, variant);
}

/* Making the directory reserves the name. Numbers soon go up in leaps, or the runs of a task farm
 * would each try the names of all those before them. */
static bool reserve_unused(const char *directory, const char *file, int64_t number) {
    enum { COUNTED = 16 };
    for (; number < INT32_MAX;
         number += number < COUNTED ? 1 : 1 + (int64_t)(node->job % (uint64_t)number)) {
        if (!adopt_variant(directory, file, number))
            return false;
        bool made = mkdir(node->directory, 0777) == 0;
        if (!made && errno != EEXIST)
            return false;
        if (made && access(node->xml, F_OK) != 0)
            return true;
        if (made)
            rmdir(node->directory);
    }
    return false;
}

/* A lock tells a job that is running from one that was killed. It lasts as long as the mapping, and
 * so takes none of the program's descriptors. Without locks, any other job counts as killed. */
static bool is_owned_by_another_job(void) {
    char path[PATH_MAX];
    JOIN(path, node->directory, OWNER_FILE);
    int file = clear_of_standard_streams(open(path, O_RDWR | O_CREAT | O_CLOEXEC, 0666));
    if (file < 0)
        return false;
    bool owned = flock(file, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK;
    void *mapping = owned ? MAP_FAILED : mmap(NULL, 1, PROT_NONE, MAP_SHARED, file, 0);
    if (mapping != MAP_FAILED)
        madvise(ownership = mapping, 1, MADV_DONTFORK);
    close(file);
    return owned;
}

void release_name(void) {
    char path[PATH_MAX];
    if (ownership)
        munmap(ownership, 1);
    ownership = NULL;
    if (JOIN(path, node->directory, OWNER_FILE))
        unlink(path);
}

static bool take_over(const Destination *place) {
    if (!adopt_name(place->directory, place->file))
        return false;
    bool is_new = mkdir(node->directory, 0777) == 0;
    if (!is_new && (errno != EEXIST || access(node->directory, W_OK) != 0))
        return false;
    if (!is_owned_by_another_job()) {
        if (!is_new)
            remove_job_files(node->directory, false);
        return true;
    }
    if (!reserve_unused(place->directory, place->file, 2))
        return false;
    SAY("a job that is still running will write ", place->file, "; this one's profile will be ",
        node->xml);
    return true;
}

bool reserve_name(const Destination *place) {
    char file[NAME_MAX + 1];
    if (place->file[0])
        return node->cut_off ? reserve_unused(place->directory, place->file, 1) : take_over(place);
    default_name(file, sizeof file);
    return reserve_unused(place->directory, file, 1);
}
