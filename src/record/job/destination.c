#include "record/job/destination.h"

#include "base/batch.h"
#include "base/clock.h"
#include "base/log.h"
#include "base/name_pattern.h"
#include "record/front.h"
#include "record/job/node.h"

#include <stdio.h>
#include <string.h>
#include <unistd.h>

const char *field_value(char letter) {
    enum { LONGEST_NAME = 100, LONGEST_ID = 48 };
    static char value[LONGEST_NAME + 1];
    struct tm now = utc_parts(clock_reading().unix_ns);
    int year = 1900 + now.tm_year, month = now.tm_mon + 1;
    const char *id = own_job_id();
    int id_length = id ? (int)strcspn(id, ".") : 0;
    if (letter == 'u' || letter == 'p')
        JOIN(value, letter == 'u' ? own_user_name() : node->program[0] ? node->program : "_");
    else if (letter == 'd')
        snprintf(value, sizeof value, "%d-%02d-%02d", year, month, now.tm_mday);
    else if (id_length)
        snprintf(value, sizeof value, "%.*s", id_length < LONGEST_ID ? id_length : LONGEST_ID, id);
    else
        snprintf(value, sizeof value, "%d%02d%02d-%02d%02d%02d", year, month, now.tm_mday,
                 now.tm_hour, now.tm_min, now.tm_sec);
    return make_plain_name(value);
}

/* Gives the length of the directories that come before `end`. */
static size_t expand_up_to(Destination *place, const char *pattern, const char *end) {
    JOIN(place->directory, pattern[0] == '/' ? "" : front->start_directory,
         pattern[0] == '/' ? "" : "/");
    pattern_expand(place->directory, sizeof place->directory, pattern, end, field_value);
    return (size_t)(strrchr(place->directory, '/') - place->directory);
}

static size_t length_before(Destination *place, const char *pattern, const char *letters) {
    const char *field = pattern_find(pattern, letters);
    return field ? expand_up_to(place, pattern, field) : SIZE_MAX;
}

static Privacy privacy_at(const struct stat *directory) {
    struct stat start;
    if (privacy_in(directory, true) == privacy_in(directory, false))
        return privacy_in(directory, true);
    return privacy_in(directory, stat(front->start_directory, &start) == 0 &&
                                     start.st_dev == directory->st_dev &&
                                     start.st_ino == directory->st_ino);
}

/* A way down a path, one directory at a time. */
typedef struct {
    Destination *place;
    size_t fixed_length, open_length; /* of the parts before any field, and before %u */
    bool makes;
    MadeDirectories *made;
    struct stat here;
} Descent;

static bool is_link(const char *path) {
    struct stat status;
    return lstat(path, &status) == 0 && S_ISLNK(status.st_mode);
}

/* A fixed name may well be a colleague's directory, as /scratch/project is. */
static bool must_be_ours(const Descent *descent, const char *path, Privacy of_parent) {
    if (strlen(path) > descent->fixed_length)
        return descent->place->privacy;
    return of_parent && (is_link(path) || !strcmp(basename(path), own_user_name()));
}

static void make_on_the_way(Descent *descent, const char *path, Privacy of_parent) {
    Privacy privacy = descent->place->privacy ? descent->place->privacy : of_parent;
    if (!descent->makes || access(path, F_OK) == 0 || !make_directory_with(privacy, path))
        return;
    descent->place->privacy = privacy;
    if (descent->made && JOIN(descent->made->path, path))
        descent->made->count++;
}

/* Fails if the last part of `path` is not to be entered. */
static bool step_into(Descent *descent, const char *path) {
    Destination *place = descent->place;
    Privacy of_parent = privacy_at(&descent->here);
    if (strlen(path) > descent->fixed_length && !place->privacy)
        place->privacy = of_parent;
    if (strlen(path) > descent->open_length && !place->privacy)
        place->privacy = privacy_in_spool(&descent->here);
    make_on_the_way(descent, path, of_parent);
    if ((of_parent || place->privacy) && is_strangers(path) &&
        must_be_ours(descent, path, of_parent))
        return false;
    if (stat(path, &descent->here) != 0)
        descent->here = (struct stat){0};
    return true;
}

/* The spool itself is as safe as a directory in it, so a descent that is barred ends there. */
static void descend(Descent *descent) {
    Destination *place = descent->place;
    for (char *slash = place->directory, *end; *slash; slash = end) {
        end = strchrnul(slash + 1, '/');
        char next = *end;
        *end = '\0';
        if (end > slash + 1 && !step_into(descent, place->directory)) {
            JOIN(place->refused, slash + 1);
            *slash = place->file[0] = '\0';
            break;
        }
        *end = next;
    }
    if (!place->privacy)
        place->privacy = privacy_at(&descent->here);
}

static bool is_directory(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

void destination_find(Destination *place, const char *pattern, MadeDirectories *made) {
    if (!pattern[0]) {
        destination_set(place, front->start_directory);
        return;
    }
    memset(place, 0, sizeof *place);
    Descent descent = {place, length_before(place, pattern, ALL_FIELDS), .made = made};
    descent.open_length = length_before(place, pattern, "u");
    place->common_length = length_before(place, pattern, "pjd");
    size_t length = expand_up_to(place, pattern, strchr(pattern, '\0'));
    descent.makes = !place->directory[length + 1] || descent.fixed_length < length;
    if (!place->directory[length + 1] || !is_directory(place->directory)) {
        JOIN(place->file, place->directory + length + 1);
        place->directory[length] = '\0';
        place->file_has_fields = pattern_find(basename(pattern), ALL_FIELDS);
    }
    descend(&descent);
    if (!place->privacy && pattern_find(pattern, "u"))
        place->privacy = privacy_in_spool(&descent.here);
    if (place->common_length > strlen(place->directory))
        place->common_length = strlen(place->directory);
}

void destination_set(Destination *place, const char *directory) {
    struct stat status;
    memset(place, 0, sizeof *place);
    JOIN(place->directory, directory);
    place->common_length = strlen(place->directory);
    place->privacy = stat(directory, &status) == 0 ? privacy_in(&status, true) : PRIVACY_NONE;
}

void remove_made_directories(const MadeDirectories *made) {
    char path[PATH_MAX];
    JOIN(path, made->path);
    for (int i = 0; i < made->count && rmdir(path) == 0; i++)
        *strrchr(path, '/') = '\0';
}
