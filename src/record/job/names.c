#include "record/job/names.h"

#include "base/environment.h"
#include "base/log.h"
#include "base/name_pattern.h"
#include "record/front.h"
#include "record/job/marks.h"

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <unistd.h>

#define XML_SUFFIX ".mpiprof.xml"
#define OWNER_FILE "/.owner"

static void *ownership;

const char *spare_directory(size_t choice) {
    const char *spares[] = {front->start_directory, environment_value("HOME"),
                            environment_value("TMPDIR"), "/tmp"};
    return choice >= LENGTH(spares) ? NULL : spares[choice] ? spares[choice] : "/tmp";
}

/* PROGRAM.RANKS.JOBID-OR-TIME.mpiprof.xml */
static void default_name(char *name, size_t size) {
    char pattern[64];
    JOIN(pattern, "%p.", decimal(node->world_size).text, ".%j" XML_SUFFIX);
    name[0] = '\0';
    pattern_expand(name, size, pattern, strchr(pattern, '\0'), field_value);
}

static bool holds_for_either_form(bool (*test)(const char *path)) {
    static char zipped[PATH_MAX];
    return test(node->xml) || (JOIN(zipped, node->xml, ".gz") && test(zipped));
}

static bool is_taken(const char *path) {
    struct stat status;
    return lstat(path, &status) == 0;
}

bool name_is_strangers(void) { return node->privacy && holds_for_either_form(is_strangers); }

bool adopt_name(const char *directory, const char *file) {
    errno = ENAMETOOLONG;
    return JOIN(node->xml, directory, "/", file) &&
           JOIN(node->directory, node->xml, PARTIAL_SUFFIX);
}

static const char *suffix_of(const char *file) {
    const char *known = strstr(file, XML_SUFFIX) ?: strstr(file + 1, ".xml.gz");
    return known ?: strrchr(file + 1, '.') ?: strchr(file, '\0');
}

/* Adopts `file` with a tag and a number before its suffix, as in "out-rank4-2.xml". */
static bool adopt_variant(const char *directory, const char *file, int64_t number) {
    char variant[NAME_MAX + 1], tag[64];
    const char *suffix = suffix_of(file);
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
        bool made = make_directory_with(node->privacy, node->directory);
        if (!made && errno != EEXIST)
            return false;
        if (made && !holds_for_either_form(is_taken))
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
    int file = open_with(node->privacy, path, O_RDWR | O_CREAT);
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

static bool step_aside(const Destination *place, const char *reason) {
    if (!reserve_unused(place->directory, place->file, 2))
        return false;
    SAY(reason, place->file, "; this one's profile will be ", node->xml);
    return true;
}

static bool take_over(const Destination *place) {
    if (!adopt_name(place->directory, place->file))
        return false;
    if (name_is_strangers())
        return step_aside(place, "another user has ");
    bool is_new = make_directory_with(node->privacy, node->directory);
    if (!is_new && node->privacy && is_strangers(node->directory))
        return step_aside(place, "another user has ");
    if (!is_new && (errno != EEXIST || access(node->directory, W_OK) != 0))
        return false;
    if (is_owned_by_another_job())
        return step_aside(place, "a job that is still running will write ");
    if (!is_new)
        remove_job_files(node->directory, false);
    return true;
}

bool reserve_name(const Destination *place) {
    char file[NAME_MAX + 1];
    if (place->file[0] && (node->cut_off || place->file_has_fields))
        return reserve_unused(place->directory, place->file, 1);
    if (place->file[0])
        return take_over(place);
    default_name(file, sizeof file);
    return reserve_unused(place->directory, file, 1);
}
