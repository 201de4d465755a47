/* Each snapshot is read once, since a running job may replace or remove it at any moment. The
 * detail of its ranks goes to a spool, which then serves every scan. */
#include "report/formats/image/snapshots.h"

#include "report/formats/image/merge.h"
#include "report/formats/image/spool.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

typedef struct {
    char *name;
    SnapshotHeader header;
} NodeFile;

typedef struct {
    Profile *profile;
    const char *directory;
    VEC(NodeFile) files;
    uint64_t job, newest_ns; /* of the newest snapshot */
    int32_t world_size;
    char *first_fault;
    size_t faults;
    Bytes image;
    RankDetail detail;
    Spool *spool;
    bool spool_failed;
} Reader;

/* A file that cannot be read is noted and does not lose the others. */
static bool fault(Reader *reader, const char *name, const char *cause) {
    if (!reader->faults++)
        reader->first_fault = format_text("%s: %s", name, cause);
    return false;
}

static bool read_header(Reader *reader, const char *name, FILE *file, SnapshotHeader *header) {
    size_t bytes = fread(header, 1, sizeof *header, file);
    size_t magic_bytes = bytes < sizeof header->magic ? bytes : sizeof header->magic;
    if (ferror(file))
        return fault(reader, name, strerror(errno));
    if (memcmp(header->magic, SNAPSHOT_MAGIC, magic_bytes) != 0)
        return fault(reader, name, "not a snapshot of mpiprof");
    if (bytes < sizeof *header)
        return fault(reader, name, bytes ? "the file is cut short" : "the file is empty");
    if (header->version > IMAGE_VERSION)
        return fault(reader, name, "written by a newer mpiprof; use that version to read it");
    return true;
}

/* Leaves the file after its header, and gives the number of bytes that follow. */
static FILE *open_snapshot(Reader *reader, const char *name, SnapshotHeader *header,
                           uint64_t *remaining) {
    char *path = format_text("%s/%s", reader->directory, name);
    int descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK); /* a pipe must not block us */
    free(path);
    struct stat status;
    if (descriptor < 0 || fstat(descriptor, &status) != 0) {
        fault(reader, name, strerror(errno));
        return NULL;
    }
    FILE *file = fdopen(descriptor, "rb");
    if (!file)
        out_of_memory();
    if (S_ISREG(status.st_mode) ? read_header(reader, name, file, header)
                                : fault(reader, name, "not a regular file")) {
        *remaining = (uint64_t)status.st_size - sizeof *header;
        return file;
    }
    fclose(file);
    return NULL;
}

static int is_snapshot(const struct dirent *entry) {
    const char *suffix = strrchr(entry->d_name, '.');
    return entry->d_name[0] != '.' && suffix && !strcmp(suffix, SNAPSHOT_SUFFIX);
}

static bool list_files(Reader *reader) {
    struct dirent **entries;
    int count = scandir(reader->directory, &entries, is_snapshot, versionsort);
    if (count < 0)
        return profile_fail(reader->profile, "%s: %s", reader->directory, strerror(errno));
    for (int i = 0; i < count; i++) {
        SnapshotHeader header;
        uint64_t remaining;
        FILE *file = open_snapshot(reader, entries[i]->d_name, &header, &remaining);
        if (file) {
            fclose(file);
            *VEC_ADD(reader->files) = (NodeFile){format_text("%s", entries[i]->d_name), header};
            if (header.taken.unix_ns >= reader->newest_ns) {
                reader->newest_ns = header.taken.unix_ns;
                reader->job = header.job;
            }
        }
        free(entries[i]);
    }
    free(entries);
    return true;
}

static const ImageHeader *read_image(Reader *reader, FILE *file, uint64_t *remaining) {
    uint64_t used;
    if (fread(&used, sizeof used, 1, file) != 1 || used < sizeof(ImageHeader) || used > *remaining)
        return NULL;
    *remaining -= used;
    VEC_GROW(reader->image, used);
    memcpy(reader->image.items, &used, sizeof used);
    if (fread(reader->image.items + sizeof used, used - sizeof used, 1, file) != 1)
        return NULL;
    return (const ImageHeader *)reader->image.items;
}

/* Whether other nodes have written snapshots long after this node's next one was due. */
static bool has_fallen_silent(const Reader *reader, const SnapshotHeader *header) {
    static const uint64_t grace_ns = 60000000000U;
    return reader->newest_ns > header->taken.unix_ns + header->interval_ns + grace_ns;
}

static Rank *known_rank(const Profile *profile, int32_t number) {
    size_t place = (size_t)((int64_t)number - profile->first_rank);
    bool is_known =
        place < profile->ranks.count && profile->ranks.items[place].state != RANK_MISSING;
    return is_known ? &profile->ranks.items[place] : NULL;
}

static void add_image(Reader *reader, const NodeFile *node, const ImageHeader *image) {
    Profile *profile = reader->profile;
    const Rank *known = known_rank(profile, image->rank);
    if (image->rank == -1 ||
        (known && known->started_at + known->wall_ns >= node->header.taken.unix_ns))
        return;
    if (reader->world_size && image->world_size != reader->world_size) {
        fault(reader, node->name, "it disagrees with the others on the number of ranks");
        return;
    }
    if (!profile_add_image_detail(profile, &(Image){image, image->used, node->header.taken},
                                  &reader->detail)) {
        fault(reader, node->name, profile->error);
        return;
    }
    reader->world_size = image->world_size;
    Rank *rank = known_rank(profile, image->rank);
    if (rank->state == RANK_RUNNING && has_fallen_silent(reader, &node->header))
        rank->state = RANK_STALE;
    uint64_t next_at = node->header.taken.unix_ns + node->header.interval_ns;
    if (rank->state == RANK_RUNNING && next_at > profile->next_snapshot_at)
        profile->next_snapshot_at = next_at;
    reader->spool_failed |= !spool_add(profile, reader->spool, &reader->detail);
}

static void add_node(Reader *reader, NodeFile *node) {
    uint64_t remaining;
    FILE *file = open_snapshot(reader, node->name, &node->header, &remaining);
    if (!file)
        return;
    for (uint32_t i = 0; i < node->header.ranks && !reader->spool_failed; i++) {
        const ImageHeader *image = read_image(reader, file, &remaining);
        if (!image) {
            fault(reader, node->name, "the file is cut short or damaged");
            break;
        }
        add_image(reader, node, image);
    }
    fclose(file);
}

static bool add_nodes(Reader *reader) {
    Profile *profile = reader->profile;
    VEC_EACH (node, reader->files) {
        if (node->header.job == reader->job)
            add_node(reader, node);
        else
            profile_note(profile, "The directory also holds snapshots of an older job, "
                                  "which are left out.");
        if (reader->spool_failed)
            return false;
    }
    if (!reader->world_size && reader->faults)
        return profile_fail(profile, "%s/%s", reader->directory, reader->first_fault);
    if (!reader->world_size)
        return profile_fail(profile, "%s: %s", reader->directory,
                            reader->files.count ? "no rank had returned from MPI_Init"
                                                : "the directory holds no snapshots");
    if (reader->faults) {
        const char *note =
            profile_format(profile, "Not all snapshots could be read (%s%s).", reader->first_fault,
                           reader->faults > 1 ? ", and more" : "");
        profile_note(profile, note);
    }
    profile_span_world(profile, reader->world_size);
    return true;
}

bool snapshots_read(Profile *profile, const char *directory) {
    Reader reader = {.profile = profile, .directory = directory, .spool = spool_attach(profile)};
    profile->location = profile_text(profile, directory);
    bool is_read = list_files(&reader) && add_nodes(&reader);
    VEC_EACH (node, reader.files)
        free(node->name);
    free(reader.files.items);
    free(reader.first_fault);
    free(reader.image.items);
    rank_detail_free(&reader.detail);
    return is_read;
}
