#include "report/formats/open.h"
#include "record/image.h"

#include "report/formats/image/snapshots.h"
#include "report/formats/image/spool.h"
#include "report/formats/ipm/ipm.h"
#include "report/formats/read_ahead.h"
#include "report/formats/sink.h"
#include "report/formats/symbols.h"
#include "report/formats/xml/stream.h"
#include "report/formats/xml/xml.h"
#include "report/model/sites.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* It holds several ranks at once, so not if they have long traces. */
static bool is_worth_reading_ahead(const Profile *profile) {
    enum { MOST_BYTES_PER_RANK = 2 << 20 };
    uint64_t bytes = file_bytes(profile->descriptor);
    return bytes > LARGE_FILE_BYTES && bytes / profile->ranks.count < MOST_BYTES_PER_RANK;
}

static bool read_document(Profile *profile, const char *location, int descriptor) {
    profile->location = profile_text(profile, location);
    if (descriptor < 0)
        return profile_fail(profile, "%s: %s", location, strerror(errno));
    bool is_pipe = lseek(descriptor, 0, SEEK_CUR) < 0;
    XmlStream *stream = xml_stream_new(profile, descriptor);
    const char *root = xml_stream_root(stream);
    /* A reader takes over the stream, even if it fails. */
    if (root && !strcmp(root, IPM_ROOT))
        return ipm_read(profile, stream);
    if (root && !strcmp(root, XML_ROOT)) {
        bool read = xml_read(profile, stream);
        if (is_pipe)
            spool_attach(profile);
        else
            profile->descriptor = descriptor;
        if (read && is_worth_reading_ahead(profile))
            read_ahead_attach(profile);
        return read;
    }
    xml_stream_free(stream);
    return root &&
           profile_fail(profile, "%s: not a profile: its root element is <%.40s>", location, root);
}

static bool read_file(Profile *profile, const char *path) {
    return read_document(profile, path, open(path, O_RDONLY | O_CLOEXEC));
}

static bool read_snapshots(Profile *profile, const char *directory) {
    if (!snapshots_read(profile, directory))
        return false;
    profile_resolve_symbols(profile, NULL);
    return true;
}

static bool exists(const char *path) { return access(path, F_OK) == 0; }

static bool is_directory(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

bool holds_file(const char *path, const char *pattern) {
    DIR *directory = opendir(path);
    if (!directory)
        return false;
    const struct dirent *entry;
    while ((entry = readdir(directory)) && fnmatch(pattern, entry->d_name, FNM_PERIOD))
        continue;
    closedir(directory);
    return entry != NULL;
}

bool holds_snapshots(const char *path) { return holds_file(path, "*" SNAPSHOT_SUFFIX); }

char *xml_name_of_snapshots(const char *directory) {
    size_t length = strlen(directory), suffix = strlen(PARTIAL_SUFFIX);
    while (length && directory[length - 1] == '/')
        length--;
    if (length <= suffix || strncmp(directory + length - suffix, PARTIAL_SUFFIX, suffix) != 0)
        return NULL;
    return format_text("%.*s", (int)(length - suffix), directory);
}

static char *without_gzip_suffix(const char *path) {
    size_t length = strlen(path) - (is_gzip_name(path) ? strlen(GZIP_SUFFIX) : 0);
    return format_text("%.*s", (int)length, path);
}

char *existing_xml(const char *path) {
    char *other =
        is_gzip_name(path) ? without_gzip_suffix(path) : format_text("%s" GZIP_SUFFIX, path);
    char *found =
        exists(path) || exists(other) ? format_text("%s", exists(path) ? path : other) : NULL;
    free(other);
    return found;
}

/* A job that compresses its profile unasked has named its snapshots before it knows that. */
static char *snapshots_of_xml(const char *path) {
    char *partial = format_text("%s" PARTIAL_SUFFIX, path);
    if (is_directory(partial))
        return partial;
    free(partial);
    char *plain = without_gzip_suffix(path);
    partial = format_text("%s" PARTIAL_SUFFIX, plain);
    free(plain);
    return partial;
}

static bool read_path(Profile *profile, const char *path) {
    char *name = xml_name_of_snapshots(path), *merged = name ? existing_xml(name) : NULL;
    char *xml = existing_xml(path), *partial = snapshots_of_xml(path);
    bool read;
    if (merged && !holds_snapshots(path))
        read = read_file(profile, merged);
    else if (is_directory(path))
        read = read_snapshots(profile, path);
    else if (xml ? !exists(path) && holds_snapshots(partial) : is_directory(partial))
        read = read_snapshots(profile, partial);
    else
        read = read_file(profile, xml ? xml : path);
    free(name);
    free(merged);
    free(xml);
    free(partial);
    return read;
}

bool has_newer_snapshots(const char *xml_path) {
    char *partial = snapshots_of_xml(xml_path);
    struct stat xml, snapshots;
    bool newer = stat(xml_path, &xml) == 0 && stat(partial, &snapshots) == 0 &&
                 snapshots.st_mtime > xml.st_mtime && holds_snapshots(partial);
    free(partial);
    return newer;
}

bool profile_open(Profile *profile, const char *name) {
    bool read = strcmp(name, "-") ? read_path(profile, name)
                                  : read_document(profile, "standard input", dup(STDIN_FILENO));
    if (read)
        profile_find_sites(profile);
    return read;
}
