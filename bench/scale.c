/* The end of a large job, on one core: images of simulated ranks go through the real tree merge,
 * detail, writer and banner, and `mpiprof report` then reads the file.
 *
 *     scale MPIPROF XML RANKS SAMPLE_CELLS
 *
 * Times are CPU time, less that of making the images. The ranks share one copy of the broadcast
 * tables; in a job each unpacks its own, all at once, and the time of that is given apart. */
#include "../tests/unit/check.h"
#include "../tests/unit/image_builder.h"
#include "report/views/publish.h"

#include <fcntl.h>
#include <spawn.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

enum {
    CELLS = 500,
    PATHS = 100,
    ROUTINES = 2000,
    DEPTH = 12,
    REGIONS = 10,
    PER_NODE = 128,
    ROW = 256,
    STEPS = 1000
};

static int32_t world_size;
static int sample_cells;
static double making_seconds;

static double cpu_seconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9 - making_seconds;
}

static Ref add_block(ImageHeader *image, int32_t rank, int32_t size, const char *name) {
    int32_t first = rank - rank % size, left = world_size - first;
    return ref_of(image, add_comm(image, (RankRun){first, 1, size < left ? size : left}, name));
}

/* Paths branch out from a common root, as those of a model do. */
static void add_paths(ImageHeader *image, Ref *paths) {
    Ref module = add_module(image, "");
    Ref functions[] = {add_function(image, "MPI_Isend", KIND_POST, TRAIT_NONBLOCKING),
                       add_function(image, "MPI_Irecv", KIND_POST, TRAIT_NONBLOCKING),
                       add_function(image, "MPI_Wait", KIND_WAIT, 0),
                       add_function(image, "MPI_Allreduce", KIND_REDUCTION, 0)};
    for (uint64_t i = 0; i < PATHS; i++) {
        uint64_t offsets[DEPTH + 1] = {0};
        for (uint64_t depth = 0; depth < DEPTH; depth++)
            offsets[depth] = 0x10000 * (depth + 1) + 16 * (i >> depth / 2);
        paths[i] = add_path(image, functions[i % 4], module, offsets);
    }
}

/* Each rank sees only some of the routines. One rank in a hundred is late at each call. */
static void add_samples(ImageHeader *image, const Ref *paths, Random *random) {
    enum { PASS_NS = 200000, SAMPLES_IN_CELL = 30 };
    Ref module = add_module(image, ""), callers[PATHS] = {0};
    Ref thread = ref_of(image, add_record(image, RECORD_THREAD_TIMES, sizeof(ImageThreadTimes)));
    image->flags |= IMAGE_SAMPLED;
    for (int i = 0; i < sample_cells; i++) {
        uint64_t routine = random_below(random, ROUTINES), before = routine % PATHS | 2;
        uint64_t waited_ns = (uint64_t)image->rank % PATHS == before ? 0 : PASS_NS / 10;
        if (!callers[before])
            callers[before] =
                add_stack(image, module, (uint64_t[]){0x200000 + 16 * before, 0x300000, 0});
        ImageStack *stack = add_record(image, RECORD_STACK, sizeof *stack);
        uint32_t into_function = 1 + 16 * (uint32_t)random_below(random, 4);
        stack->frame =
            (ImageFrame){0x100000 + 256 * routine + into_function, module, into_function};
        stack->caller = callers[before];
        ImageSampleCell *cell = add_record(image, RECORD_SAMPLE_CELL, sizeof *cell);
        cell->key = (ImageSampleKey){.stack = ref_of(image, stack),
                                     .before = paths[before],
                                     .thread = thread,
                                     .waited = waited_bin(waited_ns, PASS_NS),
                                     .span = span_bin(PASS_NS)};
        cell->samples = SAMPLES_IN_CELL;
        cell->time = cell->cpu = TICKS(SECONDS(SAMPLES_IN_CELL) / 100);
        cell->passes = passes_in(cell->time, TICKS(PASS_NS - waited_ns));
    }
}

static void add_cells(ImageHeader *image, Random *random) {
    int32_t rank = image->rank;
    Ref paths[PATHS], regions[REGIONS];
    Ref comms[] = {add_block(image, rank, world_size, "MPI_COMM_WORLD"),
                   add_block(image, rank, ROW, "row"), add_block(image, rank, PER_NODE, "node"),
                   add_block(image, rank, 1, "MPI_COMM_SELF")};
    add_paths(image, paths);
    if (sample_cells)
        add_samples(image, paths, random);
    for (int i = 0; i < REGIONS; i++) {
        ImageRegion *region = add_region(image, i ? regions[0] : 0, (char[]){(char)('a' + i), 0});
        region->entries = STEPS;
        region->time = TICKS(SECONDS(i ? 10 : 100));
        regions[i] = ref_of(image, region);
    }
    for (int i = 0; i < CELLS; i++) {
        int path = i % PATHS, variant = i / PATHS;
        bool reduces = path % 4 == 3;
        ImageCellKey key = {.path = paths[path],
                            .origin = path % 4 == 2 ? paths[path - 1] : 0,
                            .comm = comms[reduces ? path / 4 % 4 : 0],
                            .region = regions[path % REGIONS],
                            .partner = reduces ? PARTNER_NONE : (rank + 1 + variant) % world_size,
                            .size = 10 + (uint32_t)variant};
        ImageCell *cell = add_cell(image, key, STEPS, 5000 + random_below(random, 20000));
        cell->shortest /= 2;
        cell->longest *= 3;
        cell->time_squares *= 2;
        cell->compute = TICKS(STEPS * (150000 + random_below(random, 50000)));
        cell->compute_squares = (TickSquares)cell->compute * cell->compute / (STEPS - 1);
        cell->compute_from = paths[(path + PATHS - 1) % PATHS];
        cell->messages_sent = path % 4 == 0 || reduces ? STEPS : 0;
        cell->messages_received = path % 4 == 1 || reduces ? STEPS : 0;
        cell->bytes_sent = cell->messages_sent << (key.size - 1);
        cell->bytes_received = cell->messages_received << (key.size - 1);
    }
}

static ImageHeader *make_image(int32_t rank) {
    double start = cpu_seconds();
    ImageHeader *image = new_image(rank, world_size, SECONDS(100));
    char host[32];
    snprintf(host, sizeof host, "node%05d", rank / PER_NODE);
    add_fact(image, FACT_HOST, host);
    image->cpus[rank % PER_NODE / 64] = UINT64_C(1) << rank % 64;
    image->user_ns = SECONDS(100);
    for (uint64_t i = 1; i <= IMAGE_READINGS; i++)
        image->readings[image->reading_count++] =
            (ImageReading){moment(SECONDS(i) * 100 / IMAGE_READINGS).ticks,
                           TICKS(i * 117000000),
                           i * 7812,
                           i << 24,
                           i << 24,
                           1 << 30};
    add_cells(image, &(Random){(uint64_t)rank});
    making_seconds += cpu_seconds() - start;
    return image;
}

/* What rank `first` holds once the `span` ranks of its binomial subtree have reported. */
static Profile *reduce(int32_t first, int32_t span) {
    Profile *profile = profile_new();
    ImageHeader *image = make_image(first);
    Image copy = copied_at(image, 0);
    CHECK(profile_add_image(profile, &copy));
    free(image);
    for (int32_t step = 1; step < span && first + step < world_size; step *= 2) {
        Profile *child = reduce(first + step, step);
        Bytes packed = {0};
        profile_pack(child, false, &packed);
        profile_free(child);
        profile_merge_packed(profile, &packed);
        free(packed.items);
    }
    return profile;
}

static bool send_details(Profile *root, void *tables, RankVisitor *visit, void *context) {
    RankDetail sent = {0}, received = {0};
    Bytes packed = {0};
    for (int32_t rank = 0; (size_t)rank < root->ranks.count; rank++) {
        ImageHeader *image = make_image(rank);
        Image copy = copied_at(image, 0);
        CHECK(image_detail(tables, &copy, &sent));
        free(image);
        packed.count = 0;
        rank_detail_pack(&sent, &packed);
        rank_detail_unpack(&received, &packed);
        visit(context, &received);
    }
    free(packed.items);
    rank_detail_free(&sent);
    rank_detail_free(&received);
    return true;
}

static void print_row(const char *step, double seconds, const struct rusage *usage) {
    printf("%-28s %8.3f s %6ld MiB peak\n", step, seconds, usage->ru_maxrss / 1024);
}

static double print_step(const char *step, double start) {
    struct rusage usage;
    getrusage(RUSAGE_SELF, &usage);
    print_row(step, cpu_seconds() - start, &usage);
    return cpu_seconds();
}

static void end_job(const char *xml) {
    double start = cpu_seconds();
    Profile *root = reduce(0, world_size), *tables = profile_new();
    profile_span_world(root, world_size);
    double merged = print_step("merge up the tree", start);
    Bytes broadcast = {0};
    profile_pack(root, true, &broadcast);
    profile_merge_packed(tables, &broadcast);
    double unpacked = print_step("broadcast, for one rank", merged);
    root->source = (DetailSource){send_details, NULL, tables};
    if (!profile_publish(root, xml, fopen("/dev/null", "w")))
        CHECK_FAIL("%s", root->error);
    print_step("detail, XML and banner", unpacked);
    print_step("merge and write in all", start);
    struct stat file;
    CHECK(stat(xml, &file) == 0);
    printf("%-28s %8zu KiB\n%-28s %8lld MiB\n", "broadcast", broadcast.count >> 10, "XML",
           (long long)file.st_size >> 20);
}

static struct rusage wait_for(pid_t child) {
    int status;
    struct rusage usage;
    CHECK(wait4(child, &status, 0, &usage) == child && status == 0);
    return usage;
}

static void time_report(char *tool, char *xml) {
    posix_spawn_file_actions_t quiet;
    posix_spawn_file_actions_init(&quiet);
    posix_spawn_file_actions_addopen(&quiet, STDOUT_FILENO, "/dev/null", O_WRONLY, 0);
    pid_t child;
    CHECK(!posix_spawn(&child, tool, &quiet, NULL, (char *[]){tool, "report", xml, NULL}, environ));
    struct rusage usage = wait_for(child);
    struct timeval cpu;
    timeradd(&usage.ru_utime, &usage.ru_stime, &cpu);
    print_row("mpiprof report", (double)cpu.tv_sec + (double)cpu.tv_usec * 1e-6, &usage);
}

int main(int argc, char **argv) {
    long ranks = argc == 5 ? strtol(argv[3], NULL, 10) : 0;
    if (ranks < 1 || ranks > MOST_RANKS) {
        fputs("usage: scale MPIPROF XML RANKS SAMPLE_CELLS\n", stderr);
        return EXIT_FAILURE;
    }
    world_size = (int32_t)ranks;
    sample_cells = (int)strtol(argv[4], NULL, 10);
    printf("%d ranks x (%d cells of calls + %d of samples)\n", world_size, CELLS, sample_cells);
    fflush(stdout);
    /* In a process of its own, or the report would inherit its peak memory. */
    pid_t job = fork();
    if (!job) {
        end_job(argv[2]);
        return EXIT_SUCCESS;
    }
    wait_for(job);
    time_report(argv[1], argv[2]);
}
