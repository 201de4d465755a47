#include "cli/cli.h"
#include "report/model/threads.h"
#include "report/views/compare/reports.h"

#include <stdlib.h>

enum { DEFAULT_TOP = 10 };

static uint64_t run_time_ns(const Profile *profile) {
    Spread times = {0};
    VEC_EACH (rank, profile->ranks)
        spread_add(&times, 0, rank->state == RANK_MISSING ? 0 : rank_run_ns(rank));
    return times.most;
}

static int by_ranks(const void *left, const void *right) {
    const Profile *a = *(Profile *const *)left, *b = *(Profile *const *)right;
    if (a->ranks.count != b->ranks.count)
        return a->ranks.count < b->ranks.count ? -1 : 1;
    return (run_time_ns(a) > run_time_ns(b)) - (run_time_ns(a) < run_time_ns(b));
}

static int run(const Arguments *arguments) {
    size_t top = option_count(arguments, "top", DEFAULT_TOP);
    size_t count = (size_t)arguments->operand_count;
    Profile **profiles = allocate(count, sizeof(Profile *));
    for (size_t i = 0; i < count; i++)
        profiles[i] = cli_open(arguments->operands[i]);
    qsort(profiles, count, sizeof(Profile *), by_ranks);
    if (profiles[0]->ranks.count == profiles[count - 1]->ranks.count)
        cli_fail("every run has %zu ranks; compare such runs with `mpiprof diff`",
                 profiles[0]->ranks.count);

    Comparison comparison;
    Profile *failed =
        comparison_make(&comparison, profiles, count, option_text(arguments, "as-measured"));
    cli_check(failed, !failed);
    scaling_print(&comparison, option_text(arguments, "weak"), top, stdout);
    comparison_free(&comparison);
    free(profiles);
    return 0;
}

static const Option options[] = {
    {"weak", NULL, "the problem grew in step with the ranks", 0},
    {"top", "N", "rows in each list (default: 10)", 0},
    {"as-measured", NULL, "keep the time that ranks queued for a core in the figures", 0},
    {0}};

const Command command_scaling = {
    .name = "scaling",
    .usage = "FILE FILE... [--weak]",
    .summary = "show speed-up, efficiencies and the routines and sites that stop scaling",
    .details =
        "Efficiency is close to the product of three parts: how compute itself scales, the\n"
        "balance of compute between ranks, and the share of time that communication leaves.\n",
    .options = options,
    .least_operands = 2,
    .most_operands = ANY_NUMBER,
    .run = run,
};
