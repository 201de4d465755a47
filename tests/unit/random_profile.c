#include "random_profile.h"

#include "base/text.h"
#include "report/model/sites.h"

#include <math.h>

typedef struct {
    Profile *profile;
    Random *random;
    unsigned bits;
} Maker;

const char *random_text(Profile *profile, Random *random) {
    static const char *const pieces[] = {"a",
                                         "step",
                                         " ",
                                         "<",
                                         "]]>",
                                         "&amp;",
                                         "\"",
                                         "'",
                                         "\\",
                                         "\\x41",
                                         "x",
                                         "=1+1",
                                         ",",
                                         ";",
                                         "/",
                                         "\n",
                                         "\r",
                                         "\t",
                                         "\033[2J",
                                         "\x7f",
                                         "\xff",
                                         "\xc3",
                                         "\xc3\xa9",
                                         "\xc2\x9b",
                                         "\xc0\x80",
                                         "\xed\xa0\x80",
                                         "\xef\xbf\xbf",
                                         "\xe6\xb5\xb7"};
    char text[64] = "", *end = text;
    for (uint64_t left = random_below(random, 6); left; left--)
        end = stpcpy(end, pieces[random_below(random, sizeof pieces / sizeof *pieces)]);
    return profile_text(profile, text);
}

static const char *text(Maker *maker) { return random_text(maker->profile, maker->random); }
static uint32_t below(Maker *maker, size_t limit) {
    return (uint32_t)random_below(maker->random, limit);
}
static Id optional(Maker *maker, size_t count) { return below(maker, count + 1) - 1; }

/* Every length is as likely, and zeros and all ones are common. */
static uint64_t number(Maker *maker) {
    uint64_t all = below(maker, 8) ? random_next(maker->random) : UINT64_MAX;
    return below(maker, 4) ? all >> (63 - below(maker, maker->bits)) : 0;
}

static double squares(Maker *maker) {
    return floor((double)number(maker) * (double)number(maker) / 8);
}

static int32_t partner(Maker *maker) {
    return (int32_t)below(maker, maker->profile->ranks.count - PARTNER_NULL) + PARTNER_NULL;
}

#define SOME(most) for (uint32_t left = below(maker, (most) + 1); left; left--)
#define AT_LEAST_ONE(most) for (uint32_t left = below(maker, most) + 1; left; left--)
#define ANY(table) below(maker, maker->profile->table.count)
#define ANY_OR_NONE(table) optional(maker, maker->profile->table.count)
#define NUMBER number(maker)

static const char *cpu_list(Maker *maker) {
    return profile_format(maker->profile, "%u-%u", below(maker, 3), below(maker, 8));
}

static void add_hardware(Maker *maker) {
    SOME (3)
        profile_machine(maker->profile,
                        (Machine){ANY(nodes), below(maker, LAUNCHER_COUNT), below(maker, 4),
                                  cpu_list(maker), text(maker), cpu_list(maker), below(maker, 3),
                                  (uint32_t)NUMBER, (uint32_t)NUMBER, (uint32_t)NUMBER, NUMBER});
    static const char *const names[] = {"cycles", "instructions", "task-clock"};
    SOME (5)
        profile_counter(maker->profile, below(maker, 3) ? names[below(maker, 3)] : text(maker));
}

static void add_ranks(Maker *maker) {
    Profile *profile = maker->profile;
    AT_LEAST_ONE (3)
        profile_node(profile, text(maker));
    const char *empty = profile_text(profile, "");
    AT_LEAST_ONE (9) {
        Rank rank = {below(maker, RANK_STATE_COUNT),
                     (int32_t)NUMBER,
                     (int32_t)NUMBER,
                     ANY(nodes),
                     text(maker),
                     text(maker),
                     text(maker),
                     below(maker, 4) + 1,
                     NUMBER,
                     NUMBER,
                     NUMBER,
                     NUMBER,
                     NUMBER,
                     NUMBER,
                     NUMBER,
                     NUMBER,
                     NUMBER,
                     NUMBER,
                     NUMBER,
                     NUMBER,
                     NUMBER,
                     NUMBER,
                     NUMBER,
                     NUMBER,
                     .busy_threads = below(maker, 5),
                     .busy_mpi_threads = below(maker, 2),
                     .worker_cpu_ns = NUMBER,
                     .worker_queue_ns = NUMBER};
        rank.cpus = below(maker, 4) ? cpu_list(maker) : rank.cpus;
        if (rank.state == RANK_MISSING)
            rank = (Rank){.node = NO_ID, .program = empty, .command = empty, .cpus = empty};
        *VEC_ADD(profile->ranks) = rank;
    }
}

static void add_paths(Maker *maker) {
    Profile *profile = maker->profile;
    AT_LEAST_ONE (6)
        profile_leaf(profile, text(maker), below(maker, KIND_COUNT), below(maker, 4));
    SOME (3)
        profile_module(profile, below(maker, 3) ? text(maker) : "libgomp.so.1", text(maker));
    AT_LEAST_ONE (8)
        profile_frame(profile, (Frame){below(maker, FRAME_KIND_COUNT), ANY_OR_NONE(modules), NUMBER,
                                       .into_function = below(maker, 3)});
    VEC_EACH (frame, profile->frames)
        SOME (3) {
            if (!frame->symbol_count++)
                frame->first_symbol = (Id)profile->symbols.count;
            *VEC_ADD(profile->symbols) = (Symbol){text(maker), text(maker), (uint32_t)NUMBER};
        }
    SOME (12)
        profile_stack(profile, ANY_OR_NONE(stacks), ANY(frames));
    AT_LEAST_ONE (12) {
        Id stack = ANY_OR_NONE(stacks);
        unsigned flags = below(maker, 2) * (stack == NO_ID ? PATH_OVERFLOW : PATH_CUT);
        profile_raise_path(profile, profile_path(profile, ANY(leaves), stack, flags), NUMBER,
                           NUMBER);
    }
}

static void add_comms(Maker *maker) {
    Profile *profile = maker->profile;
    int32_t last = (int32_t)profile->ranks.count - 1;
    RankRun runs[] = {
        {0, 1, last + 1}, {last, -1, last + 1}, {0, 2, last / 2 + 1}, {PARTNER_OUTSIDE, 0, 5}};
    AT_LEAST_ONE (4)
        profile_group(profile, runs + below(maker, 3), below(maker, 3));
    AT_LEAST_ONE (5) {
        Id id = profile_comm(profile, ANY(groups), ANY_OR_NONE(groups), (uint32_t)NUMBER);
        Comm *comm = &profile->comms.items[id];
        comm->name = text(maker);
        comm->created_by = ANY_OR_NONE(paths);
        comm->instances = NUMBER;
    }
}

/* Every quantity gets a value, so that the tests cover one as soon as it is described. */
#define RANDOM_COUNT NUMBER
#define RANDOM_BYTES NUMBER
#define RANDOM_TIME NUMBER
#define RANDOM_SQUARES squares(maker)
#define RANDOM_PATH ANY_OR_NONE(paths)
#define RANDOM_FIELD(field, name, unit, ...) .field = RANDOM_##unit,
#define AS_RANDOM(...) STORED(RANDOM_FIELD, __VA_ARGS__)

static Cell random_cell(Maker *maker) {
    CellKey key = {ANY(paths),           ANY_OR_NONE(paths), ANY_OR_NONE(comms),
                   ANY_OR_NONE(regions), partner(maker),     below(maker, SIZE_COUNT),
                   below(maker, 3)};
    return (Cell){.key = key, CALL_QUANTITIES(AS_RANDOM)};
}

static void add_samples(Maker *maker, RankDetail *detail) {
    SOME (20)
        *VEC_ADD(detail->samples) = (Sample){ANY(paths),
                                             ANY_OR_NONE(paths),
                                             ANY_OR_NONE(regions),
                                             below(maker, 3),
                                             below(maker, SPAN_BINS),
                                             below(maker, WAITED_BINS),
                                             ANY(files),
                                             below(maker, WORK_COUNT),
                                             NUMBER,
                                             SAMPLE_QUANTITIES(AS_RANDOM)};
    SOME (2)
        *VEC_ADD(detail->threads) = (Thread){below(maker, 3),
                                             (int32_t)NUMBER,
                                             NUMBER,
                                             NUMBER,
                                             ANY_OR_NONE(paths),
                                             NUMBER,
                                             NUMBER,
                                             (int32_t)NUMBER,
                                             ANY_OR_NONE(paths),
                                             ANY_OR_NONE(paths),
                                             NUMBER,
                                             .file = ANY(files),
                                             .is_worker = below(maker, 2)};
    SOME (2)
        *VEC_ADD(detail->overlaps) = (Overlap){below(maker, 3), NUMBER, NUMBER, NUMBER};
}

static void fill_detail(Maker *maker, RankDetail *detail) {
    SOME (40)
        *VEC_ADD(detail->cells) = random_cell(maker);
    add_samples(maker, detail);
    SOME (2)
        *VEC_ADD(detail->readings) =
            (Reading){NUMBER, NUMBER, NUMBER, NUMBER, NUMBER, NUMBER, NUMBER, NUMBER};
    SOME (2)
        *VEC_ADD(detail->long_calls) =
            (LongCall){NUMBER, NUMBER, ANY(paths), ANY_OR_NONE(comms), partner(maker)};
    SOME (2)
        *VEC_ADD(detail->regions) =
            (RegionTotals){ANY(regions), below(maker, 3), REGION_QUANTITIES(AS_RANDOM)};
    SOME (2)
        *VEC_ADD(detail->positions) = (Position){below(maker, THREAD_POLLING + 1),
                                                 NUMBER,
                                                 ANY_OR_NONE(paths),
                                                 ANY_OR_NONE(comms),
                                                 partner(maker),
                                                 (int32_t)NUMBER,
                                                 below(maker, 3)};
    SOME (2)
        *VEC_ADD(detail->pending) = (PendingRequest){below(maker, REQUEST_OTHER + 1),
                                                     below(maker, 2),
                                                     ANY(paths),
                                                     ANY_OR_NONE(comms),
                                                     partner(maker),
                                                     (int32_t)NUMBER,
                                                     NUMBER};
    SOME (2)
        *VEC_ADD(detail->collectives) = (CollectiveCount){ANY(comms), ANY_OR_NONE(paths), NUMBER};
    SOME (2) {
        Id path = ANY_OR_NONE(paths);
        *VEC_ADD(detail->events) = (Event){
            NUMBER,         NUMBER,          NUMBER, path, path == NO_ID ? ANY(regions) : NO_ID,
            partner(maker), (uint32_t)NUMBER};
    }
    SOME (3 * maker->profile->counters.count)
        *VEC_ADD(detail->counts) = (RegionCount){ANY(counters),
                                                 ANY_OR_NONE(regions),
                                                 {NUMBER, NUMBER, NUMBER},
                                                 {NUMBER, NUMBER, NUMBER}};
    detail->dropped_events = NUMBER;
}

typedef VEC(RankDetail) Details;

static bool scan_details(Profile *profile, void *state, RankVisitor *visit, void *context) {
    VEC_EACH (detail, *(Details *)state)
        if (profile->ranks.items[detail->rank].state != RANK_MISSING)
            visit(context, detail);
    return true;
}

static void free_details(void *state) {
    Details *details = state;
    VEC_EACH (detail, *details)
        rank_detail_free(detail);
    free(details->items);
    free(details);
}

Profile *random_profile(Random *random, unsigned bits) {
    Profile *profile = profile_new();
    Maker *maker = &(Maker){profile, random, bits};
    profile->producer = text(maker);
    profile->mpi_library = text(maker);
    profile->flags = below(maker, 2 * IMAGE_FILE_BYTES);
    SOME (2)
        *VEC_ADD(profile->settings) = text(maker);
    SOME (2)
        profile_note(profile, text(maker));
    add_ranks(maker);
    add_hardware(maker);
    add_paths(maker);
    add_comms(maker);
    AT_LEAST_ONE (5)
        profile_region(profile, ANY_OR_NONE(regions), text(maker));
    SOME (4)
        profile_file(profile, text(maker));
    SOME (5)
        profile_lower_floor(
            profile,
            (FloorKey){ANY(leaves), ANY_OR_NONE(comms), below(maker, SIZE_COUNT), below(maker, 3)},
            NUMBER);
    profile_find_sites(profile);

    Details *details = allocate(1, sizeof *details);
    for (int32_t rank = 0; (size_t)rank < profile->ranks.count; rank++) {
        VEC_ADD(*details)->rank = rank;
        if (profile->ranks.items[rank].state != RANK_MISSING)
            fill_detail(maker, &details->items[rank]);
    }
    profile->source = (DetailSource){scan_details, free_details, details};
    return profile;
}

const RankDetail *random_detail(const Profile *profile, size_t rank) {
    return &((const Details *)profile->source.state)->items[rank];
}
