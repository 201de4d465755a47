#include "report/model/files.h"

#include <stdio.h>

const char *const work_names[WORK_COUNT] = {"none",       "read",        "write",  "metadata",
                                            "formatting", "compression", "library"};

const char *const work_words[WORK_COUNT] = {"",
                                            "reading",
                                            "writing",
                                            "opening and stat",
                                            "formatting and parsing",
                                            "compression",
                                            "I/O libraries"};

FileWork main_work(const double ns[WORK_COUNT]) {
    FileWork most = WORK_READ;
    for (FileWork work = WORK_READ; work < WORK_COUNT; work++)
        most = ns[work] > ns[most] ? work : most;
    return most;
}

static const char *keep(void *owner, const char *text, uint32_t *id) {
    Profile *profile = owner;
    *id = profile_file(profile, text);
    return profile->files.items[*id].name;
}

static Id id_of(const FileName *entry) { return entry ? entry->id : NO_FILE; }

Id files_add(Profile *profile, const char *name) {
    if (profile->has_all_files)
        return files_find(profile, name);
    if (!profile->file_names) {
        profile->file_names = allocate(1, sizeof *profile->file_names);
        profile->file_names->keep = keep;
        profile->file_names->owner = profile;
    }
    return id_of(file_names_add(profile->file_names, name));
}

Id files_find(const Profile *profile, const char *name) {
    return profile->file_names ? id_of(file_names_find(profile->file_names, name)) : NO_FILE;
}

/* Snapshots are decoded as they come, and later ranks may fold the names of earlier ones. */
static Id shown_as(Profile *profile, Id id) {
    File *file = &profile->files.items[id];
    if (id == NO_FILE || !profile->file_names)
        return id;
    if (file->shown_as == NO_FILE)
        file->shown_as = files_find(profile, file->name);
    return file->shown_as;
}

void files_settle(Profile *profile, RankDetail *detail) {
    VEC_EACH (sample, detail->samples) {
        FileWork named = profile->paths.items[sample->path].work;
        sample->file = shown_as(profile, sample->file);
        if (named && (!sample->work || sample->work == WORK_LIBRARY))
            sample->work = named;
    }
}

const char *files_pattern(Profile *profile, const char *first, const char *second) {
    char pattern[FILE_NAME_BYTES];
    snprintf(pattern, sizeof pattern, "%s", first);
    file_name_widen(pattern, second);
    return profile_text(profile, pattern);
}

/* A wait for a core after a sleep on a file has neither CPU time nor samples. */
bool sample_needs_core(const Profile *profile, const Sample *sample) {
    return sample->work ? sample->cpu_ns || !sample->samples
                        : path_activity(profile, sample->path) == ACTIVITY_COMPUTE;
}

const char *file_label(Profile *profile, Id file) {
    return file == NO_FILE ? profile_text(profile, "(unknown file)")
                           : profile->files.items[file].name;
}
