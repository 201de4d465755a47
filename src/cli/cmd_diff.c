#include "cli/cli.h"
#include "report/views/compare/reports.h"

enum { EXIT_SLOWER = 3, DEFAULT_TOP = 10 };
enum { TEXT, CSV };
static const char *const formats[] = {[TEXT] = "text", [CSV] = "csv", NULL};

static int judge(Summary *const *runs, double threshold_percent) {
    /* A run that died early would pass as a fast one. */
    for (size_t i = 0; i < 2; i++)
        if (profile_is_partial(runs[i]->profile))
            cli_fail("cannot apply --threshold: %s is a partial profile",
                     runs[i]->profile->location);
    double before = run_time_ns(runs[0]), after = run_time_ns(runs[1]);
    if (after <= before * (1 + threshold_percent / 100))
        return 0;
    cli_warn("B ran %.1f%% longer than A, past the threshold of %g%%",
             100 * ratio(after - before, before), threshold_percent);
    return EXIT_SLOWER;
}

static int run(const Arguments *arguments) {
    double threshold_percent = option_real(arguments, "threshold", 0);
    bool all = option_text(arguments, "all");
    size_t top = option_count(arguments, "top", all ? SIZE_MAX : DEFAULT_TOP);
    int format = option_choice(arguments, "format", formats);
    Summary *runs[] = {cli_summarise(arguments->operands[0]),
                       cli_summarise(arguments->operands[1])};

    Comparison comparison = comparison_new(runs, 2);
    if (format == CSV) {
        diff_print_csv(&comparison, stdout);
        cli_warn_if_partial(runs[0]->profile);
        cli_warn_if_partial(runs[1]->profile);
    } else {
        diff_print(&comparison, top, all, stdout);
    }
    comparison_free(&comparison);
    fflush(stdout);
    return option_text(arguments, "threshold") ? judge(runs, threshold_percent) : 0;
}

static const Option options[] = {
    {"threshold", "PERCENT", "exit with status 3 if B ran more than PERCENT longer than A", 0},
    {"top", "N", "rows in each list (default: 10)", 0},
    {"all", NULL, "list every row, however small its change", 0},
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
