/* Directories of snapshots that are hard to get from a real job, and what status makes of them. */
#include "check.h"
#include "image_builder.h"
#include "report/formats/image/snapshots.h"
#include "report/model/scan.h"
#include "report/model/sites.h"
#include "report/views/status.h"

#include <glob.h>
#include <unistd.h>

enum { PER_NODE = 4, JOB = 42 };

static char directory[] = "snapshots.XXXXXX", name[64];

static const char *node_file(int32_t first) {
    snprintf(name, sizeof name, "%s/%d+%d" SNAPSHOT_SUFFIX, directory, first, PER_NODE);
    return name;
}

static void empty_directory(void) {
    glob_t files;
    snprintf(name, sizeof name, "%s/*", directory);
    if (glob(name, 0, NULL, &files) == 0)
        for (size_t i = 0; i < files.gl_pathc; i++)
            CHECK(unlink(files.gl_pathv[i]) == 0);
    globfree(&files);
}

/* A running rank that has made `cells` sorts of send, and waits for the next in a ring. */
static ImageHeader *waiting_image(int32_t rank, int32_t world_size, uint64_t now_ns, int cells) {
    ImageHeader *image = new_image(rank, world_size, now_ns);
    image->state = RANK_RUNNING;
    Ref module = add_module(image, "/bin/model");
    Ref world = ref_of(image, add_comm(image, (RankRun){0, 1, world_size}, "MPI_COMM_WORLD"));
    Ref send = add_function(image, "MPI_Send", KIND_SEND, 0);
    for (int i = 0; i < cells; i++) {
        Ref path = add_path(image, send, module, (uint64_t[]){0x100 + (uint64_t)i, 0});
        add_cell(image, (ImageCellKey){.path = path, .comm = world}, 1 + (uint64_t)rank, 10);
    }
    Ref receive = add_function(image, "MPI_Recv", KIND_RECEIVE, 0);
    Ref path = add_path(image, receive, module, (uint64_t[]){0x20, 0});
    add_thread(image,
               (ImageCellKey){.path = path, .comm = world, .partner = (rank + 1) % world_size},
               SECONDS(1));
    return image;
}

typedef struct {
    int32_t world_size;
    int cells;
    uint64_t job, seconds;
    void (*change)(ImageHeader *image);
} Node;

static void write_node(int32_t first, Node node) {
    FILE *file = fopen(node_file(first), "wb");
    SnapshotHeader header = {
        SNAPSHOT_MAGIC, IMAGE_VERSION, PER_NODE, node.job, moment(SECONDS(node.seconds)),
        SECONDS(10)};
    CHECK(fwrite(&header, sizeof header, 1, file) == 1);
    for (int32_t rank = first + PER_NODE; rank-- > first;) {
        ImageHeader *image =
            waiting_image(rank, node.world_size, SECONDS(node.seconds), node.cells);
        if (node.change)
            node.change(image);
        CHECK(fwrite(image, image->used, 1, file) == 1);
        free(image);
    }
    CHECK(fclose(file) == 0);
}

static Profile *read_directory(void) {
    Profile *profile = profile_new();
    CHECK(snapshots_read(profile, directory));
    profile_find_sites(profile);
    empty_directory(); /* as a job does when it ends */
    return profile;
}

/* With single spaces between words. The caller frees it. */
static char *status_text(Profile *profile) {
    char *text;
    size_t length;
    FILE *out = open_memstream(&text, &length);
    Status *status = status_of(profile);
    CHECK(status);
    status_print(status, moment(SECONDS(1000)).unix_ns, false, out);
    fclose(out);
    status_free(status);
    profile_free(profile);
    char *end = text;
    for (const char *word = text; *word; word += strspn(word, " \n")) {
        size_t letters = strcspn(word, " \n");
        memmove(end, word, letters);
        word += letters + 1;
        end += letters;
        *end++ = ' ';
    }
    *end = '\0';
    return text;
}

static void check_rank(void *context, RankDetail *detail) {
    CHECK_EQUAL(detail->rank, (*(int32_t *)context)++);
    CHECK_EQUAL(detail->cells.items[0].calls, 1 + detail->rank);
}

static void test_job_too_large_for_memory(void) {
    enum { RANKS = 300 };
    for (int32_t first = 0; first < RANKS; first += PER_NODE)
        write_node(first, (Node){RANKS, 900, JOB, 60, NULL});
    Profile *profile = read_directory();
    int32_t visited = 0;
    CHECK(profile_scan(profile, check_rank, &visited));
    CHECK_EQUAL(visited, RANKS);
    char *text = status_text(profile);
    CHECK_CONTAINS(text, "cycle of 300 ranks: rank 0 waits in MPI_Recv at model+0x20 for rank 1,");
    CHECK_CONTAINS(text, "ranks 0-299: MPI_Recv at model+0x20 for 59.0 s");
    CHECK_CONTAINS(text, "15.7 min old; the next is overdue");
    free(text);
}

static void test_lost_nodes(void) {
    write_node(0, (Node){16, 0, JOB, 500, NULL});
    write_node(4, (Node){16, 0, JOB, 100, NULL});
    write_node(8, (Node){16, 0, JOB - 1, 100, NULL});
    write_node(12, (Node){16, 0, JOB, 500, NULL});
    CHECK(truncate(node_file(12), 100) == 0);
    char *text = status_text(read_directory());
    CHECK_CONTAINS(text, "Rank 4 on node1 stopped without a word");
    CHECK_CONTAINS(text, "last seen after 100 s");
    CHECK_CONTAINS(text, "Stale: ranks 4-7.");
    CHECK_CONTAINS(text, "Missing from all figures: ranks 8-15 (8 of 16)");
    CHECK_CONTAINS(text, "older job");
    CHECK_CONTAINS(text, "12+4.snapshot: the file is cut short");
    CHECK_CONTAINS(text, "ranks 0-3 wait, directly or through others, for rank 4, which has ended");
    CHECK(!strstr(text, "Deadlock"));
    free(text);
}

static void enter_late(ImageHeader *image) {
    Record *record = (Record *)(image + 1);
    while (record->type != RECORD_THREAD)
        record = (Record *)((char *)record + record->bytes);
    ((ImageThread *)record)->entered = moment(SECONDS(25)).ticks;
}

static void test_waits_at_different_times_are_no_deadlock(void) {
    write_node(0, (Node){8, 0, JOB, 20, NULL});
    write_node(4, (Node){8, 0, JOB, 30, enter_late});
    char *text = status_text(read_directory());
    CHECK_CONTAINS(text, "ranks 0-7: MPI_Recv at model+0x20 for 5.00 s to 19.0 s");
    CHECK(!strstr(text, "Diagnosis"));
    free(text);
}

static void abort_one(ImageHeader *image) {
    image->state = image->rank == 6 ? RANK_ABORTED : RANK_RUNNING;
    image->end_code = 9;
}

static void test_abort_on_another_node(void) {
    write_node(0, (Node){8, 0, JOB, 20, NULL});
    write_node(4, (Node){8, 0, JOB, 28, abort_one});
    char *text = status_text(read_directory());
    CHECK_CONTAINS(text, "Rank 6 on node1 ended first: it aborted with code 9 (MPI_Abort, or a "
                         "fatal MPI error) after 28.0 s");
    CHECK_CONTAINS(text, "The figures of ranks 0-3 stop at an earlier snapshot");
    free(text);
}

static void exit_in_the_call(ImageHeader *image) { image->state = RANK_EXITED; }

static void test_deadlock_outlasts_the_teardown(void) {
    write_node(0, (Node){8, 0, JOB, 30, NULL});
    write_node(4, (Node){8, 0, JOB, 31, exit_in_the_call});
    char *text = status_text(read_directory());
    CHECK_CONTAINS(text, "cycle of 8 ranks");
    CHECK(!strstr(text, "Held up"));
    free(text);
}

static void finalize(ImageHeader *image) { image->state = RANK_FINALIZED; }

static void test_ranks_without_the_preload(void) {
    write_node(4, (Node){8, 0, JOB, 30, finalize});
    char *text = status_text(read_directory());
    CHECK_CONTAINS(text, "ranks 0-3 (4 of 8)");
    CHECK_CONTAINS(text, "did not have the preload");
    free(text);
}

static void check_refusal(const char *cause) {
    Profile *profile = profile_new();
    CHECK(!snapshots_read(profile, directory));
    CHECK_CONTAINS(profile->error, cause);
    profile_free(profile);
    empty_directory();
}

static void check_file_refusal(const void *content, size_t bytes, const char *cause) {
    FILE *file = fopen(node_file(0), "wb");
    CHECK(fwrite(content, 1, bytes, file) == bytes && fclose(file) == 0);
    check_refusal(cause);
}

static void leave_uninitialised(ImageHeader *image) { image->rank = -1; }

static void test_refusals(void) {
    SnapshotHeader newer = {.magic = SNAPSHOT_MAGIC, .version = IMAGE_VERSION + 1};
    check_refusal("holds no snapshots");
    check_file_refusal("", 0, "the file is empty");
    check_file_refusal("<html>", 6, "not a snapshot");
    check_file_refusal(&newer, 20, "cut short");
    check_file_refusal(&newer, sizeof newer, "newer mpiprof");
    write_node(0, (Node){4, 0, JOB, 30, leave_uninitialised});
    check_refusal("no rank had returned from MPI_Init");
    write_node(0, (Node){INT32_MAX, 0, JOB, 30, NULL});
    check_refusal("more than the limit");
}

int main(void) {
    CHECK(mkdtemp(directory));
    test_job_too_large_for_memory();
    test_lost_nodes();
    test_waits_at_different_times_are_no_deadlock();
    test_abort_on_another_node();
    test_deadlock_outlasts_the_teardown();
    test_ranks_without_the_preload();
    test_refusals();
    CHECK(rmdir(directory) == 0);
}
