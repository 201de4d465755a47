#include "record/files/in_use.h"

#include "base/containers.h"
#include "record/files/bytes.h"
#include "record/files/system_calls.h"

#include <unistd.h>

enum { NO_DESCRIPTOR = -1 };

static bool starts_with(const char *text, const char *start) {
    return !strncmp(text, start, strlen(start));
}

bool is_system_file(const char *path) {
    static const char *const places[] = {"/proc/",
                                         "/sys/",
                                         "/memfd:",
                                         "/SYSV",
                                         "/usr/lib",
                                         "/var/lib/sss/",
                                         "/dev/shm/open_mpi.",
                                         "/dev/shm/mpich_",
                                         "/dev/shm/Intel_MPI",
                                         "/dev/shm/psm",
                                         "/dev/shm/ucx_"};
    static const char *const marks[] = {"/ompi.",      "/prte.",          "/pmix.",
                                        "/pmix_dstor", "/vader_segment.", "/sm_segment."};
    for (size_t i = 0; i < LENGTH(places); i++)
        if (starts_with(path, places[i]))
            return true;
    for (size_t i = 0; i < LENGTH(marks); i++)
        if (strstr(path, marks[i]))
            return true;
    return path[0] != '/' || (starts_with(path, "/dev/") && !starts_with(path, "/dev/shm/"));
}

/* As in "a.nc4" and "restart.nc.0007". */
static bool is_named_as_data_set(const char *path) {
    static const char *const endings[] = {".nc", ".h5", ".hdf", ".he5", ".cdf"};
    for (const char *dot = basename(path); (dot = strchr(dot, '.')); dot++)
        for (size_t i = 0; i < LENGTH(endings); i++)
            if (starts_with(dot, endings[i]) && strchr("0123456789._-", dot[strlen(endings[i])]))
                return true;
    return false;
}

/* The descriptors that meet some condition. */
typedef struct {
    int count, latest;
} Candidates;

static void consider(Candidates *candidates, int descriptor, bool meets) {
    if (meets)
        *candidates = (Candidates){candidates->count + 1, descriptor};
}

typedef struct {
    pid_t thread;
    char *path;
    Candidates named, unmoved; /* of data sets */
    int visits;
    uint64_t wanted_name; /* the hash of one, without its directory */
    OpenFiles streams;
} Survey;

static bool is_program_file(Survey *survey, int descriptor) {
    return descriptor > STDERR_FILENO &&
           descriptor_path(survey->thread, descriptor, survey->path) &&
           !is_system_file(survey->path);
}

/* A data set may have any name. HDF5 then gives it away by never moving its position. */
static bool survey_data_set(void *context, int descriptor) {
    Survey *survey = context;
    if (!is_program_file(survey, descriptor))
        return true;
    consider(&survey->named, descriptor, is_named_as_data_set(survey->path));
    consider(&survey->unmoved, descriptor,
             !survey->named.count && !descriptor_position(survey->thread, descriptor));
    return survey->named.count < 2;
}

static bool find_data_set(Survey *survey) {
    descriptors_visit(survey->thread, survey_data_set, survey);
    const Candidates *best = survey->named.count ? &survey->named : &survey->unmoved;
    return best->count == 1 && descriptor_path(survey->thread, best->latest, survey->path);
}

static bool survey_stream(void *context, int descriptor) {
    Survey *survey = context;
    OpenFiles *found = &survey->streams;
    if (!is_program_file(survey, descriptor) || is_named_as_data_set(survey->path))
        return true;
    if (found->count == MOST_OPEN_FILES)
        return false;
    found->files[found->count++] =
        (OpenFile){descriptor, hash_bytes(survey->path, strlen(survey->path)),
                   descriptor_position(survey->thread, descriptor)};
    return true;
}

static OpenFile *entry_for(OpenFiles *files, const OpenFile *file) {
    for (OpenFile *each = files->files; each < files->files + files->count; each++)
        if (each->descriptor == file->descriptor && each->name_hash == file->name_hash)
            return each;
    return NULL;
}

/* A file that was rewound, or opened again, is taken to have come from its start. */
static bool accounts_for(uint64_t bytes, OpenFiles *last, const OpenFile *file) {
    enum { LEEWAY_PART = 8 };
    const OpenFile *before = entry_for(last, file);
    uint64_t from = before && before->position <= file->position ? before->position : 0;
    uint64_t moved = file->position - from, leeway = bytes / LEEWAY_PART;
    return moved && moved + leeway >= bytes && moved <= bytes + leeway;
}

/* While one file is streamed, a look at that one is enough. */
static bool is_still_moving(pid_t thread, OpenFiles *last, uint64_t bytes, char path[PATH_MAX]) {
    OpenFile file = {.descriptor = last->moving - 1};
    if (!last->moving || !descriptor_path(thread, file.descriptor, path))
        return false;
    file.name_hash = hash_bytes(path, strlen(path));
    file.position = descriptor_position(thread, file.descriptor);
    OpenFile *before = entry_for(last, &file);
    if (!before || !accounts_for(bytes - last->thread_bytes, last, &file))
        return false;
    *before = file;
    last->thread_bytes = bytes;
    return true;
}

/* A unit is known to be on one of the files, so less evidence will do for it. */
static int choose_stream(FileSort sort, OpenFiles *last, OpenFiles *now) {
    Candidates all = {0}, moved = {0}, matching = {0};
    for (const OpenFile *file = now->files; file < now->files + now->count; file++) {
        const OpenFile *before = entry_for(last, file);
        consider(&all, file->descriptor, true);
        consider(&moved, file->descriptor, file->position != (before ? before->position : 0));
        consider(&matching, file->descriptor,
                 accounts_for(now->thread_bytes - last->thread_bytes, last, file));
    }
    if (sort == FOR_OUTPUT)
        return moved.count ? NO_DESCRIPTOR : STDOUT_FILENO;
    if (matching.count == 1) {
        now->moving = matching.latest + 1;
        return matching.latest;
    }
    const Candidates *best = moved.count ? &moved : &all;
    return sort == FOR_UNIT && best->count == 1 ? best->latest : NO_DESCRIPTOR;
}

static bool find_stream(Survey *survey, FileSort sort, OpenFiles *last) {
    uint64_t bytes = survey->streams.thread_bytes = file_bytes_of_this_thread();
    if (sort != FOR_OUTPUT && is_still_moving(survey->thread, last, bytes, survey->path))
        return true;
    int chosen = descriptors_visit(survey->thread, survey_stream, survey)
                     ? choose_stream(sort, last, &survey->streams)
                     : NO_DESCRIPTOR;
    *last = survey->streams;
    return chosen != NO_DESCRIPTOR && descriptor_path(survey->thread, chosen, survey->path);
}

/* A URL is no path, and as a part of one its password would not be recognised. */
bool path_of_data_set(pid_t thread, uintptr_t name, char path[PATH_MAX]) {
    path_of_name(thread, name, path);
    if (strstr(path, ":/"))
        path[0] = '\0';
    return path[0];
}

static bool has_wanted_name(Survey *survey, int descriptor) {
    if (!is_program_file(survey, descriptor))
        return false;
    const char *name = basename(survey->path);
    return hash_bytes(name, strlen(name)) == survey->wanted_name;
}

static bool survey_namesake(void *context, int descriptor) {
    Survey *survey = context;
    consider(&survey->named, descriptor, has_wanted_name(survey, descriptor));
    survey->visits++;
    return true;
}

/* Returns the only descriptor with the wanted name. Hundreds of files may be open, so it gives up
 * while earlier searches have not been paid off. */
static int search_for_name(Survey *survey, FilesSeen *last) {
    enum { ALLOWANCE = 256 };
    if (last->debt > ALLOWANCE)
        return NO_DESCRIPTOR;
    descriptors_visit(survey->thread, survey_namesake, survey);
    last->debt += survey->visits;
    return survey->named.count == 1 ? survey->named.latest : NO_DESCRIPTOR;
}

static DataSetSeen *seen_for(FilesSeen *last, const char *text, size_t length) {
    uint64_t hash = hash_bytes(text, length);
    DataSetSeen *seen = &last->data_sets[hash % RECENT_DATA_SETS];
    if (seen->hash != hash)
        *seen = (DataSetSeen){hash, NO_DESCRIPTOR};
    return seen;
}

/* Reads and writes go by the descriptor's path, which differs from the given one if that leads
 * through a link. Both should have one row. Dated files mostly take their forerunner's descriptor.
 */
static bool find_named_data_set(Survey *survey, uintptr_t name, FilesSeen *last) {
    enum { VISITS_PER_SAMPLE = 4 };
    char *path = survey->path;
    if (!path_of_data_set(survey->thread, name, path))
        return false;
    last->debt -= last->debt > 0 ? VISITS_PER_SAMPLE : 0;
    const char *base = basename(path);
    survey->wanted_name = hash_bytes(base, strlen(base));
    DataSetSeen *directory = seen_for(last, path, (size_t)(base - path));
    int forerunner = directory->descriptor;
    DataSetSeen *file = seen_for(last, path, strlen(path));
    if (!has_wanted_name(survey, file->descriptor))
        file->descriptor =
            has_wanted_name(survey, forerunner) ? forerunner : search_for_name(survey, last);
    if (file->descriptor == NO_DESCRIPTOR)
        return path_of_data_set(survey->thread, name, path);
    directory->descriptor = file->descriptor;
    return descriptor_path(survey->thread, file->descriptor, path);
}

/* A few lines in a log are not what a sample's worth of compression was for. */
static bool could_come_of(FileWork work, uint64_t bytes) {
    enum { FEWEST_COMPRESSED_BYTES = 8000 };
    return work != WORK_COMPRESSION || bytes >= FEWEST_COMPRESSED_BYTES;
}

static bool find_file(Survey *survey, const LibraryWork *library, FilesSeen *last) {
    if (library->has_descriptor)
        return descriptor_path(survey->thread, library->descriptor, survey->path);
    if (library->name)
        return find_named_data_set(survey, library->name, last);
    if (library->sort == FOR_DATA_SET)
        return find_data_set(survey);
    uint64_t before = last->streams.thread_bytes;
    return library->sort != FOR_NO_FILE && find_stream(survey, library->sort, &last->streams) &&
           could_come_of(library->work, last->streams.thread_bytes - before);
}

void find_file_in_use(pid_t thread, const LibraryWork *library, FilesSeen *last,
                      char path[PATH_MAX]) {
    if (!find_file(&(Survey){.thread = thread, .path = path}, library, last))
        path[0] = '\0';
}
