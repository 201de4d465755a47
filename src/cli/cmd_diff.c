#include "cli/cli.h"
#include "report/views/compare/caveats.h"
#include "report/views/compare/reports.h"

#include <stdlib.h>

enum { EXIT_SLOWER = 3, DEFAULT_TOP = 10 };
enum { TEXT, CSV };
static const char *const formats[] = {[TEXT] = "text", [CSV] = "csv", NULL};

static int judge(const Comparison *comparison, double threshold_percent) {
    const Run *a = &comparison->runs[0], *b = &comparison->runs[1];
    /* A run that died early would pass as a fast one. */
    for (const Run *run = a; run <= b; run++)
        if (profile_is_partial(run->summary->profile))
            cli_fail("cannot apply --threshold: %s is a partial profile",
                     run->summary->profile->location);
    double allowed = 1 + threshold_percent / 100, before = measured_ns(a), after = measured_ns(b);
    double percent = 100 * ratio(after - before, before);
    if (after <= before * allowed) {
        if (b->ns - b->doubt_ns > (a->ns + a->doubt_ns) * allowed)
            cli_warn("B is within the threshold only because A's ranks queued for cores");
        return 0;
    }
    if (b->ns - b->doubt_ns <= before * allowed)
        cli_fail("cannot apply --threshold: B ran %.1f%% longer than A, but queueing for cores can "
                 "explain that; run it again, or give --as-measured",
                 percent);
    cli_warn("B ran %.1f%% longer than A, past the threshold of %g%%", percent, threshold_percent);
    return EXIT_SLOWER;
}

static void warn_beside_csv(const Comparison *comparison) {
    Sentences caveats = comparison_caveats(comparison, false);
    VEC_EACH (sentence, caveats)
        cli_warn("%s", *sentence);
    free(caveats.items);
    for (size_t run = 0; run < 2; run++)
        cli_warn_if_partial(comparison->runs[run].summary->profile);
}

static int run(const Arguments *arguments) {
    double threshold_percent = option_real(arguments, "threshold", 0);
    bool all = option_text(arguments, "all");
    size_t top = option_count(arguments, "top", all ? SIZE_MAX : DEFAULT_TOP);
    int format = option_choice(arguments, "format", formats);
    Profile *profiles[] = {cli_open(arguments->operands[0]), cli_open(arguments->operands[1])};

    Comparison comparison;
    Profile *failed =
        comparison_make(&comparison, profiles, 2, option_text(arguments, "as-measured"));
    cli_check(failed, !failed);
    if (format == CSV) {
        diff_print_csv(&comparison, stdout);
        warn_beside_csv(&comparison);
    } else {
        diff_print(&comparison, top, all, stdout);
    }
    fflush(stdout);
    int status = option_text(arguments, "threshold") ? judge(&comparison, threshold_percent) : 0;
    comparison_free(&comparison);
    return status;
}

static const Option options[] = {
    {"threshold", "PERCENT", "exit with status 3 if B ran more than PERCENT longer than A", 0},
    {"top", "N", "rows in each list (default: 10)", 0},
    {"all", NULL, "list every row, however small its change", 0},
    {"as-measured", NULL, "keep the time that ranks queued for a core in the figures", 0},
    {"format", "text|csv", "CSV holds every row", 0},
    {0}};

const Command command_diff = {
    .name = "diff",
    .usage = "A B [--threshold PERCENT]",
    .summary = "show what changed between two runs, largest first",
    .details = "The runs may come from different builds, and have different numbers of ranks.\n",
    .options = options,
    .least_operands = 2,
    .most_operands = 2,
    .run = run,
};
