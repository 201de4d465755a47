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
    char *path;
    const char *name; /* within it */
    SnapshotHeader header;
} NodeFile;

typedef struct {
    Profile *profile;
    VEC(NodeFile) files;
    uint64_t job, newest_ns;
    bool joins;            /* several directories */
    bool has_several_jobs; /* by their numbers */
    uint64_t started_ns;   /* of the first rank read */
    int32_t world_size;
    char *first_fault;
    size_t faults;
    Bytes image;
    RankDetail detail;
    Spool *spool;
    bool failed;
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
static FILE *open_snapshot(Reader *reader, NodeFile *node, uint64_t *remaining) {
    const char *name = node->name;
    SnapshotHeader *header = &node->header;
    /* A pipe must not block us. */
    int descriptor = open(node->path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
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

/* With `job`, lists only the files whose names say that they are of that job. */
static bool list_files(Reader *reader, const char *directory, const uint64_t *job) {
    struct dirent **entries;
    int count = scandir(directory, &entries, is_snapshot, versionsort);
    if (count < 0)
        return profile_fail(reader->profile, "%s: %s", directory, strerror(errno));
    for (int i = 0; i < count; i++) {
        if (!job || strtoull(entries[i]->d_name, NULL, 10) == *job) {
            char *path = format_text("%s/%s", directory, entries[i]->d_name);
            *VEC_ADD(reader->files) =
                (NodeFile){path, reader->joins ? path : basename(path), {.version = 0}};
        }
        free(entries[i]);
    }
    free(entries);
    return true;
}

static void drop_file(NodeFile *node) {
    free(node->path);
    node->path = NULL;
}

/* Of the files from `first` on, keeps those of the job that wrote last. */
static void keep_newest_job(Reader *reader, size_t first) {
    SnapshotHeader newest = {0};
    for (size_t i = first; i < reader->files.count; i++) {
        NodeFile *node = &reader->files.items[i];
        uint64_t remaining;
        FILE *file = open_snapshot(reader, node, &remaining);
        if (file)
            fclose(file);
        else
            drop_file(node);
        if (file && node->header.taken.unix_ns >= newest.taken.unix_ns)
            newest = node->header;
    }
    for (size_t i = first; i < reader->files.count; i++)
        if (reader->files.items[i].path && reader->files.items[i].header.job != newest.job) {
            drop_file(&reader->files.items[i]);
            profile_note(reader->profile, "The directory also holds snapshots of an older job, "
                                          "which are left out.");
        }
    reader->has_several_jobs |= reader->newest_ns && newest.version && newest.job != reader->job;
    reader->job = newest.version ? newest.job : reader->job;
    if (newest.taken.unix_ns > reader->newest_ns)
        reader->newest_ns = newest.taken.unix_ns;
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

/* Ranks whose launcher does not name their job each number it differently. So parts with different
 * numbers are taken for one job unless something shows that they are not. */
static bool belongs_with_others(Reader *reader, const NodeFile *node, const ImageHeader *image,
                                const Rank *known) {
    static const uint64_t same_start_ns = 300000000000U;
    uint64_t started = image->started.unix_ns;
    const char *sign = NULL;
    if (!reader->world_size)
        reader->started_ns = started;
    else if (image->world_size != reader->world_size)
        sign = "it has another number of ranks";
    else if (reader->has_several_jobs && known)
        sign = "they have a rank in common";
    else if (reader->has_several_jobs && (started > reader->started_ns + same_start_ns ||
                                          started + same_start_ns < reader->started_ns))
        sign = "it started at another time";
    if (sign)
        profile_fail(reader->profile, "%s is not of the same job as the snapshots before it: %s",
                     node->path, sign);
    reader->failed |= sign != NULL;
    return !sign;
}

static void add_image(Reader *reader, const NodeFile *node, const ImageHeader *image) {
    Profile *profile = reader->profile;
    const Rank *known = known_rank(profile, image->rank);
    if (image->rank != -1 && reader->joins && !belongs_with_others(reader, node, image, known))
        return;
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
    reader->failed |= !spool_add(profile, reader->spool, &reader->detail);
}

static void add_node(Reader *reader, NodeFile *node) {
    uint64_t remaining;
    FILE *file = open_snapshot(reader, node, &remaining);
    if (!file)
        return;
    for (uint32_t i = 0; i < node->header.ranks && !reader->failed; i++) {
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
        if (node->path)
            add_node(reader, node);
        if (reader->failed)
            return false;
    }
    if (!reader->world_size && reader->faults)
        return reader->joins
                   ? profile_fail(profile, "%s", reader->first_fault)
                   : profile_fail(profile, "%s/%s", profile->location, reader->first_fault);
    if (!reader->world_size)
        return profile_fail(profile, "%s: %s", profile->location,
                            reader->files.count ? "no rank had returned from MPI_Init"
                                                : "the directory holds no snapshots");
    if (reader->faults) {
        const char *note =
            profile_format(profile, "Not all snapshots could be read (%s%s).", reader->first_fault,
                           reader->faults > 1 ? ", and more" : "");
        profile_note(profile, note);
    }
    if (reader->has_several_jobs)
        profile_note(profile, "This was joined from parts that fit together, but that the launcher "
                              "did not mark as one job.");
    profile_span_world(profile, reader->world_size);
    return true;
}

static Reader open_reader(Profile *profile, const char *directory) {
    profile->location = profile_text(profile, directory);
    return (Reader){.profile = profile, .spool = spool_attach(profile)};
}

static bool close_reader(Reader *reader, bool is_read) {
    VEC_EACH (node, reader->files)
        free(node->path);
    free(reader->files.items);
    free(reader->first_fault);
    free(reader->image.items);
    rank_detail_free(&reader->detail);
    return is_read;
}

/* A rank with the profiler leaves a snapshot from its start, and the others got to the end. */
static void explain_missing_ranks(const Reader *reader) {
    size_t missing = 0, finalized = 0;
    VEC_EACH (rank, reader->profile->ranks) {
        missing += rank->state == RANK_MISSING;
        finalized += rank->state == RANK_FINALIZED;
    }
    if (missing && !reader->faults && missing + finalized == reader->profile->ranks.count)
        profile_note(reader->profile, MISSING_FOR_UNKNOWN_REASON);
}

static bool list_part(Reader *reader, const char *directory) {
    size_t first = reader->files.count;
    if (!list_files(reader, directory, NULL))
        return false;
    keep_newest_job(reader, first);
    return reader->files.count > first ||
           profile_fail(reader->profile, "%s: the directory holds no snapshots", directory);
}

bool snapshots_join(Profile *profile, const char *const *directories, size_t count) {
    Reader reader = open_reader(profile, directories[0]);
    reader.joins = count > 1;
    bool is_read = true;
    for (size_t i = 0; is_read && i < count; i++)
        is_read = list_part(&reader, directories[i]);
    if ((is_read = is_read && add_nodes(&reader)))
        explain_missing_ranks(&reader);
    return close_reader(&reader, is_read);
}

bool snapshots_read(Profile *profile, const char *directory) {
    return snapshots_join(profile, &directory, 1);
}

bool snapshots_read_job(Profile *profile, const char *directory, uint64_t job) {
    Reader reader = open_reader(profile, directory);
    return close_reader(&reader, list_files(&reader, directory, &job) && add_nodes(&reader));
}
