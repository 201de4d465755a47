/* The end of a large job, on one core: images of simulated ranks go through the real merging, sums,
 * writer and banner, in the steps of src/pmpi/run/reduction.c.
 *
 *     scale XML RANKS SHAPE [copies]
 *     scale XML.partial RANKS SHAPE      writes the snapshots of a job that hangs instead
 *
 * Times are CPU time. A copy in memory stands in for each message to rank 0. The other scribes
 * share one copy of the tables; in a job each unpacks its own, all at once. With `copies`, they
 * make their sums but all repeat the text of the first. That spares most of the benchmark's time
 * and none of rank 0's, and leaves a file that serves only `mpiprof report`. */
#include "../../tests/unit/check.h"
#include "pmpi/run/scribes.h"
#include "ranks.h"
#include "report/model/sites.h"
#include "report/views/part.h"
#include "report/views/publish.h"

#include <sys/stat.h>
#include <time.h>

static int32_t world_size;
static const Shape *shape;
static bool copies_text;
static Bytes *texts; /* by scribe */

typedef enum { UNTIMED, ROOT_TABLES, ROOT_WRITING, ROOT_COPYING, OTHER_SCRIBE, STEP_COUNT } Step;
static const char *const step_names[] = {"", "rank 0: tables", "rank 0: XML, sums, banner",
                                         "rank 0: copying to the file",
                                         "another scribe, meanwhile"};
static double seconds[STEP_COUNT];

/* Gives the step that ends. */
static Step begin(Step next) {
    static Step step;
    static double since;
    struct timespec clock;
    clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &clock);
    double now = (double)clock.tv_sec + (double)clock.tv_nsec * 1e-9;
    seconds[step] += now - since;
    since = now;
    Step ended = step;
    step = next;
    return ended;
}

static void decode(Profile *profile, int32_t rank, RankDetail *detail,
                   bool (*add)(Profile *, const Image *, RankDetail *)) {
    Step step = begin(UNTIMED);
    ImageHeader *image = simulated_image(shape, rank, world_size);
    begin(step);
    CHECK(add(profile, &(Image){image, image->used, image->updated}, detail));
    free(image);
}

static Step step_of(int32_t scribe, Step of_root) {
    return !scribe ? of_root : scribe == RANKS_PER_SCRIBE ? OTHER_SCRIBE : UNTIMED;
}

static Profile *merge_tables(int32_t scribe, RankDetail *details) {
    begin(step_of(scribe, ROOT_TABLES));
    Profile *profile = profile_new();
    for (int32_t rank = scribe; rank < own_ranks(scribe, world_size).end; rank++)
        decode(profile, rank, &details[scribe ? RANKS_PER_SCRIBE : rank], profile_add_final_image);
    EACH_CHILD (child, scribe, world_size) {
        Profile *tables = merge_tables(child, details);
        Bytes packed = {0};
        profile_pack(tables, false, &packed);
        profile_free(tables);
        begin(step_of(scribe, ROOT_TABLES));
        profile_merge_packed(profile, &packed);
        free(packed.items);
    }
    return profile;
}

static bool scan_kept(Profile *profile, void *details, RankVisitor *visit, void *context) {
    for (int32_t rank = 0; rank < own_ranks(0, (int32_t)profile->ranks.count).end; rank++)
        visit(context, (RankDetail *)details + rank);
    return true;
}

static bool scan_again(Profile *profile, void *scribe, RankVisitor *visit, void *context) {
    static RankDetail detail;
    RankRange own = own_ranks(*(int32_t *)scribe, world_size);
    for (int32_t rank = own.first; rank < own.end; rank++) {
        decode(profile, rank, &detail, image_detail);
        visit(context, &detail);
    }
    return true;
}

static bool has_own_text(int32_t scribe) { return !copies_text || scribe == RANKS_PER_SCRIBE; }

/* Gives the packed sums of the scribe's subtree. */
static PartSums write_part(Profile *tables, int32_t scribe, bool compresses) {
    begin(step_of(scribe, UNTIMED));
    Part part;
    part_start(&part, tables, compresses && has_own_text(scribe), NULL,
               has_own_text(scribe) ? &texts[scribe / RANKS_PER_SCRIBE] : NULL);
    tables->source = (DetailSource){.scan = scan_again, .state = &scribe};
    CHECK(part_scan(&part));
    EACH_CHILD (child, scribe, world_size) {
        PartSums below = write_part(tables, child, compresses);
        CHECK(part_join(&part, below.ranks, &below.packed));
        free(below.packed.items);
    }
    PartSums sums = {.ranks = subtree_ranks(scribe, world_size)};
    part_pack(&part, sums.ranks, &sums.packed);
    part_free(&part);
    return sums;
}

static bool pass_text(void *message, Sink *target) {
    enum { MESSAGE_BYTES = 2 << 20 };
    Bytes *gathered = message;
    begin(ROOT_COPYING);
    for (int32_t scribe = RANKS_PER_SCRIBE; scribe < world_size; scribe += RANKS_PER_SCRIBE) {
        const Bytes *text = &texts[has_own_text(scribe) ? scribe / RANKS_PER_SCRIBE : 1];
        bytes_append(gathered, text->items, text->count);
        if (gathered->count >= MESSAGE_BYTES || scribe + RANKS_PER_SCRIBE >= world_size) {
            sink_put(target, gathered->items, gathered->count);
            gathered->count = 0;
        }
    }
    begin(ROOT_WRITING);
    return true;
}

/* Gives the bytes of the tables that go to each scribe. */
static size_t write_later_parts(Profile *root, bool compresses, LaterParts *later) {
    Bytes shared = {0};
    profile_pack(root, true, &shared);
    begin(OTHER_SCRIBE);
    Profile *tables = profile_new();
    profile_merge_packed(tables, &shared);
    profile_find_sites(tables);
    EACH_CHILD (child, 0, world_size) {
        PartSums sent = write_part(tables, child, compresses);
        begin(ROOT_WRITING);
        PartSums *received = VEC_ADD(later->sums);
        received->ranks = sent.ranks;
        bytes_append(&received->packed, sent.packed.items, sent.packed.count);
        free(sent.packed.items);
    }
    return shared.count;
}

static void end_job(const char *xml) {
    static RankDetail details[RANKS_PER_SCRIBE + 1];
    Profile *root = merge_tables(0, details);
    begin(ROOT_TABLES);
    profile_span_world(root, world_size);
    profile_find_sites(root);
    root->source = (DetailSource){.scan = scan_kept, .state = details};
    LaterParts later = {.pass_text = pass_text, .context = &(Bytes){0}};
    size_t shared_bytes = write_later_parts(root, is_gzip_name(xml), &later);
    begin(ROOT_WRITING);
    if (!profile_publish(root, &later, xml, fopen("/dev/null", "w")))
        CHECK_FAIL("%s", root->error);
    begin(UNTIMED);

    struct stat file;
    CHECK(stat(xml, &file) == 0);
    for (Step step = ROOT_TABLES; step < STEP_COUNT; step++)
        printf("%-28s %8.3f s\n", step_names[step], seconds[step]);
    printf("%-28s %8.3f s\n", "rank 0 in all",
           seconds[ROOT_TABLES] + seconds[ROOT_WRITING] + seconds[ROOT_COPYING]);
    printf("%-28s %8zu KiB\n%-28s %8lld MiB\n", "tables for each scribe", shared_bytes >> 10,
           "profile", (long long)file.st_size >> 20);
}

/* Each rank has long been waiting for a message from the next. */
static void write_hung_rank(int32_t rank, FILE *file) {
    ImageHeader *image = simulated_image(shape, rank, world_size);
    Ref receive = add_function(image, "MPI_Recv", KIND_RECEIVE, 0);
    ImageCellKey key = {.path = add_path(image, receive, 0, (uint64_t[]){0x500, 0}),
                        .comm = ref_of(image, add_comm(image, (RankRun){0, 1, world_size}, "")),
                        .partner = (rank + 1) % world_size};
    add_thread(image, key, SECONDS(100));
    image->state = RANK_RUNNING;
    image->updated = moment(SECONDS(400));
    CHECK(fwrite(image, image->used, 1, file) == 1);
    free(image);
}

static void write_snapshots(const char *directory) {
    CHECK(mkdir(directory, 0777) == 0);
    for (int32_t first = 0; first < world_size; first += RANKS_PER_NODE) {
        RankRange ranks = ranks_from(first, RANKS_PER_NODE, world_size);
        FILE *file = fopen(format_text("%s/1.%d" SNAPSHOT_SUFFIX, directory, first), "w");
        SnapshotHeader header = {.version = IMAGE_VERSION,
                                 .ranks = (uint32_t)(ranks.end - first),
                                 .job = 1,
                                 .taken = moment(SECONDS(400))};
        memcpy(header.magic, SNAPSHOT_MAGIC, sizeof header.magic);
        CHECK(file && fwrite(&header, sizeof header, 1, file) == 1);
        for (int32_t rank = first; rank < ranks.end; rank++)
            write_hung_rank(rank, file);
        CHECK(fclose(file) == 0);
    }
}

int main(int argc, char **argv) {
    long ranks = argc == 4 || argc == 5 ? strtol(argv[2], NULL, 10) : 0;
    if (ranks < 1 || ranks > MOST_RANKS || !(shape = shape_named(argv[3]))) {
        fputs("usage: scale XML RANKS model|cp2k [copies]\n", stderr);
        return EXIT_FAILURE;
    }
    world_size = (int32_t)ranks;
    copies_text = argc == 5;
    texts = allocate((size_t)ranks / RANKS_PER_SCRIBE + 1, sizeof *texts);
    printf("%d ranks x (%d cells of calls + %d of samples)\n", world_size, shape->cells,
           shape->samples);
    (strstr(argv[1], PARTIAL_SUFFIX) ? write_snapshots : end_job)(argv[1]);
}
