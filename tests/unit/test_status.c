/* Where status places a thousand ranks that samples caught at random moments of their loops. */
#include "check.h"
#include "report/analysis/status/status.h"
#include "report/analysis/status/system_calls.h"
#include "report/model/sites.h"

#include <sys/syscall.h>

enum { RANKS = 1000, SAMPLES = 200, INSTRUCTIONS = 20 };
static const uint64_t PERIOD_NS = 10000000;

static Random dice;

/* `routines` are joined by ';', outermost first. The innermost is at any of its instructions. */
static Id path_through(Profile *profile, Id leaf, const char *routines) {
    char *copy = strdup(routines), *rest = copy;
    Id stack = NO_ID;
    for (char *name; (name = strsep(&rest, ";"));) {
        uint32_t line =
            1 + (uint32_t)(rest ? strcspn(rest, ";") : 100 + random_below(&dice, INSTRUCTIONS));
        Id id =
            profile_frame(profile, (Frame){.module = profile_module(profile, "/bin/model", ""),
                                           .offset = hash_bytes(name, strlen(name)) / 2 + line});
        if (!profile->frames.items[id].symbol_count) {
            profile->frames.items[id].first_symbol = (Id)profile->symbols.count;
            profile->frames.items[id].symbol_count = 1;
            *VEC_ADD(profile->symbols) =
                (Symbol){profile_text(profile, name), profile_text(profile, "model.c"), line};
        }
        stack = profile_stack(profile, stack, id);
    }
    free(copy);
    return profile_path(profile, leaf, stack, 0);
}

static bool scan(Profile *profile, void *state, RankVisitor *visit, void *context) {
    for (size_t rank = 0; rank < profile->ranks.count; rank++)
        visit(context, (RankDetail *)state + rank);
    return true;
}

/* Odd ranks loop in `advect`. Even ones loop in `converge`, with a share of it in `rates`. All
 * have spent far longer in another routine before. */
static void play_rank(Profile *profile, RankDetail *detail, unsigned percent_in_callee) {
    Id compute = profile_activity(profile, ACTIVITY_COMPUTE), path = NO_ID;
    uint64_t ns = SAMPLES * PERIOD_NS;
    for (int i = 0; i < SAMPLES; i++) {
        bool in_callee = random_below(&dice, 100) < percent_in_callee;
        path = path_through(profile, compute,
                            detail->rank % 2 ? "main;advect"
                            : in_callee      ? "main;converge;rates"
                                             : "main;converge");
        *VEC_ADD(detail->samples) =
            (Sample){path, NO_ID, NO_ID, .time_ns = PERIOD_NS, .samples = 1};
    }
    Id prelude = path_through(profile, compute, "main;spin_up_the_model");
    *VEC_ADD(detail->samples) = (Sample){prelude, NO_ID, NO_ID, .time_ns = 20 * ns, .samples = 1};
    Id in_main = profile->paths.items[path].stack;
    while (profile->stacks.items[in_main].caller != NO_ID)
        in_main = profile->stacks.items[in_main].caller;
    *VEC_ADD(detail->threads) = (Thread){.last_path = path,
                                         .for_ns = ns,
                                         .fault = NO_ID,
                                         .common_path = profile_path(profile, compute, in_main, 0)};
    Id barrier =
        path_through(profile, profile_leaf(profile, "MPI_Barrier", KIND_BARRIER, 0), "main");
    *VEC_ADD(detail->positions) =
        (Position){THREAD_OUTSIDE, ns, barrier, NO_ID, PARTNER_NONE, TAG_NONE, 0};
    *VEC_ADD(profile->ranks) = (Rank){RANK_RUNNING, .node = NO_ID, .threads = 1, .wall_ns = ns};
}

static void test_a_loop_is_one_place(unsigned percent_in_callee) {
    Profile *profile = profile_new();
    RankDetail *details = allocate(RANKS, sizeof *details);
    profile->source = (DetailSource){.scan = scan, .state = details};
    for (int32_t rank = 0; rank < RANKS; rank++) {
        details[rank].rank = rank;
        play_rank(profile, &details[rank], percent_in_callee);
    }
    profile_find_sites(profile);
    Status *status = status_of(profile);
    CHECK_EQUAL(status->whereabouts.count, 2);
    CHECK_EQUAL(status->whereabouts.items[0].ranks.count, RANKS / 2);
    CHECK_TEXT(status->whereabouts.items[0].doing, "computing in converge");
    CHECK_TEXT(status->whereabouts.items[1].doing, "computing in advect");
    status_free(status);
    for (int32_t rank = 0; rank < RANKS; rank++)
        rank_detail_free(&details[rank]);
    free(details);
    profile_free(profile);
}

static void test_system_calls_have_the_names_of_their_machine(void) {
    Profile here = {0}, arm = {.flags = IMAGE_AARCH64}, x86 = {0};
#ifdef __aarch64__
    here = arm;
#endif
    CHECK_TEXT(system_call_label(&here, SYS_openat).text, "openat");
    CHECK_TEXT(system_call_label(&here, SYS_futex).text, "futex");
    CHECK_TEXT(system_call_label(&arm, 63).text, "read");
    CHECK_TEXT(system_call_label(&x86, 63).text, "number 63");
}

int main(void) {
    dice = (Random){check_seed()};
    static const unsigned percents[] = {30, 90, 97};
    for (size_t i = 0; i < sizeof percents / sizeof *percents; i++)
        test_a_loop_is_one_place(percents[i]);
    test_system_calls_have_the_names_of_their_machine();
    return 0;
}
