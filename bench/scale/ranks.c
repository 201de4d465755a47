#include "ranks.h"

#include "../../tests/unit/check.h"
#include "base/base.h"

enum { MOST_PATHS = 6000, MOST_DEPTH = 32, HOT_PATHS = 100 };
enum { REGIONS = 10, ROW = 256, STEPS = 1000 };

/* The second has the counts of CP2K's profile of two waters, where a rank leaves 5,700 cells on
 * 5,300 paths, and all ranks 19,700 stacks of 1,900 frames. */
static const Shape shapes[] = {{"model", 100, 500, 12, 600, 300, 2000, 0},
                               {"cp2k", 5300, 5700, 25, 1900, 370, 2000, 60}};

const Shape *shape_named(const char *name) {
    for (const Shape *shape = shapes; shape < shapes + LENGTH(shapes); shape++)
        if (!strcmp(shape->name, name))
            return shape;
    return NULL;
}

static Ref add_block(ImageHeader *image, int32_t size, const char *name) {
    int32_t first = image->rank - image->rank % size, left = image->world_size - first;
    return ref_of(image, add_comm(image, (RankRun){first, 1, size < left ? size : left}, name));
}

static Ref add_callee(ImageHeader *image, Ref caller, ImageFrame frame) {
    ImageStack *stack = add_record(image, RECORD_STACK, sizeof *stack);
    stack->frame = frame;
    stack->caller = caller;
    return ref_of(image, stack);
}

/* Each path leaves the one before it a few frames from its end, in the same way on every rank. */
static void add_paths(ImageHeader *image, const Shape *shape, Ref module, ImagePath **paths) {
    Ref functions[] = {add_function(image, "MPI_Isend", KIND_POST, TRAIT_NONBLOCKING),
                       add_function(image, "MPI_Irecv", KIND_POST, TRAIT_NONBLOCKING),
                       add_function(image, "MPI_Wait", KIND_WAIT, 0),
                       add_function(image, "MPI_Allreduce", KIND_REDUCTION, 0)};
    Ref stacks[MOST_DEPTH + 1] = {0};
    Random program = {1};
    for (int i = 0; i < shape->paths; i++) {
        uint64_t shared = (uint64_t)shape->depth - 1 - random_below(&program, 6);
        for (uint64_t depth = i % 200 ? shared : 0; depth < (uint64_t)shape->depth; depth++) {
            uint64_t frame = random_below(&program, (uint64_t)shape->frames);
            stacks[depth + 1] =
                add_callee(image, stacks[depth], (ImageFrame){0x10000 + 512 * frame, module, 500});
        }
        paths[i] = add_record(image, RECORD_PATH, sizeof(ImagePath));
        paths[i]->function = functions[i % 4];
        paths[i]->stack = stacks[shape->depth];
    }
}

/* Each rank sees only some of the routines. One rank in a hundred is late at each call. */
static void add_samples(ImageHeader *image, const Shape *shape, Ref module, ImagePath **paths,
                        Random *random) {
    enum { PASS_NS = 200000, MOST_IN_CELL = 50 };
    Ref thread = ref_of(image, add_record(image, RECORD_THREAD_TIMES, sizeof(ImageThreadTimes)));
    image->flags |= IMAGE_SAMPLED;
    for (int i = 0; i < shape->samples; i++) {
        uint64_t routine = random_below(random, (uint64_t)shape->routines);
        uint64_t before = routine % HOT_PATHS | 2;
        uint64_t waited_ns = (uint64_t)image->rank % HOT_PATHS == before ? 0 : PASS_NS / 10;
        uint32_t into_function = 1 + 16 * (uint32_t)random_below(random, 4);
        const ImageStack *call = (const ImageStack *)((char *)image + paths[before]->stack);
        Ref stack = add_callee(
            image, call->caller,
            (ImageFrame){0x1000000 + 256 * routine + into_function, module, into_function});
        ImageSampleCell *cell = add_record(image, RECORD_SAMPLE_CELL, sizeof *cell);
        cell->key = (ImageSampleKey){.stack = stack,
                                     .before = ref_of(image, paths[before]),
                                     .thread = thread,
                                     .waited = waited_bin(waited_ns, PASS_NS),
                                     .span = span_bin(PASS_NS)};
        cell->samples = 1 + random_below(random, MOST_IN_CELL);
        cell->time = TICKS(cell->samples * (9500000 + random_below(random, 1000000)));
        cell->cpu = cell->time - random_below(random, 100000);
        cell->passes = passes_in(cell->time, TICKS(PASS_NS - waited_ns));
    }
}

static void add_times(ImageCell *cell, uint64_t compute_ns, Random *random) {
    cell->time += random_below(random, cell->time / 2);
    cell->shortest = cell->longest = cell->time / cell->calls;
    if (cell->calls > 1) {
        cell->shortest -= random_below(random, cell->shortest / 2);
        cell->longest += random_below(random, cell->longest / 2);
    }
    Ticks others = cell->calls > 2 ? cell->time - cell->shortest - cell->longest : 0;
    cell->time_squares = (TickSquares)cell->shortest * cell->shortest;
    if (cell->calls > 2)
        cell->time_squares += (TickSquares)cell->longest * cell->longest +
                              (TickSquares)others * others / (cell->calls - 2);
    cell->compute = TICKS(cell->calls * (compute_ns + random_below(random, compute_ns / 3)));
    cell->compute_squares =
        (TickSquares)cell->compute * cell->compute / (cell->calls - (cell->calls > 1));
}

/* The first paths have nearly all of the run. */
static void add_calls(ImageHeader *image, const Shape *shape, ImagePath **paths, const Ref *regions,
                      Random *random) {
    Ref comms[] = {add_block(image, image->world_size, "MPI_COMM_WORLD"),
                   add_block(image, ROW, "row"), add_block(image, RANKS_PER_NODE, "node"),
                   add_block(image, 1, "MPI_COMM_SELF")};
    Random program = {2};
    for (int i = 0; i < shape->cells; i++) {
        int path = i % shape->paths, variant = i / shape->paths;
        bool reduces = path % 4 == 3, is_hot = path < HOT_PATHS;
        uint64_t calls =
            random_below(&program, 100) < shape->few_calls ? 1 + 2 * random_below(&program, 2) : 25;
        calls = is_hot ? STEPS : calls;
        ImageCellKey key = {.path = ref_of(image, paths[path]),
                            .origin = path % 4 == 2 ? ref_of(image, paths[path - 1]) : 0,
                            .comm = comms[reduces ? path / 4 % 4 : 0],
                            .region = regions[path % REGIONS],
                            .partner = reduces ? PARTNER_NONE
                                               : (image->rank + 1 + variant) % image->world_size,
                            .size = 10 + (uint32_t)variant};
        uint64_t each_ns = is_hot ? 4000 + random_below(random, 16000) : 40U << path % 7;
        ImageCell *cell = add_cell(image, key, calls, each_ns);
        add_times(cell, is_hot ? 150000 : 600 << path % 5, random);
        cell->compute_from = ref_of(image, paths[(path + shape->paths - 1) % shape->paths]);
        cell->messages_sent = path % 4 == 0 || reduces ? calls : 0;
        cell->messages_received = path % 4 == 1 || reduces ? calls : 0;
        cell->bytes_sent = cell->messages_sent << (key.size - 1);
        cell->bytes_received = cell->messages_received << (key.size - 1);
    }
}

static void add_course(ImageHeader *image, Ref *regions) {
    for (int i = 0; i < REGIONS; i++) {
        ImageRegion *region = add_region(image, i ? regions[0] : 0, (char[]){(char)('a' + i), 0});
        region->entries = STEPS;
        region->time = TICKS(SECONDS(i ? 10 : 100));
        regions[i] = ref_of(image, region);
    }
    for (uint64_t i = 1; i <= IMAGE_READINGS; i++)
        image->readings[image->reading_count++] =
            (ImageReading){moment(SECONDS(i) * 100 / IMAGE_READINGS).ticks,
                           TICKS(i * 117000000),
                           i * 7812,
                           i << 24,
                           i << 24,
                           1 << 30};
}

ImageHeader *simulated_image(const Shape *shape, int32_t rank, int32_t world_size) {
    ImageHeader *image = new_image(rank, world_size, SECONDS(100));
    char host[32];
    snprintf(host, sizeof host, "node%05d", rank / RANKS_PER_NODE);
    add_fact(image, FACT_HOST, host);
    cpu_set_add(&image->cpus, (size_t)(rank % RANKS_PER_NODE));
    image->user_ns = SECONDS(100);
    Random random = {(uint64_t)rank};
    Ref module = add_module(image, ""), regions[REGIONS];
    static ImagePath *paths[MOST_PATHS];
    add_course(image, regions);
    add_paths(image, shape, module, paths);
    add_samples(image, shape, module, paths, &random);
    add_calls(image, shape, paths, regions, &random);
    return image;
}
