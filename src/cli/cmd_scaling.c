#include "cli/cli.h"
#include "report/views/compare/reports.h"

#include <stdlib.h>

enum { DEFAULT_TOP = 10 };

static int by_ranks(const void *left, const void *right) {
    const Summary *a = *(Summary *const *)left, *b = *(Summary *const *)right;
    if (a->ranks.count != b->ranks.count)
        return a->ranks.count < b->ranks.count ? -1 : 1;
    return (a->run.most > b->run.most) - (a->run.most < b->run.most);
}

static int run(const Arguments *arguments) {
    size_t top = option_count(arguments, "top", DEFAULT_TOP);
    size_t count = (size_t)arguments->operand_count;
    Summary **runs = allocate(count, sizeof(Summary *));
    for (size_t i = 0; i < count; i++)
        runs[i] = cli_summarise(arguments->operands[i]);
    qsort(runs, count, sizeof(Summary *), by_ranks);
    if (runs[0]->ranks.count == runs[count - 1]->ranks.count)
        cli_fail("every run has %zu ranks; compare such runs with `mpiprof diff`",
                 runs[0]->ranks.count);

    Comparison comparison = comparison_new(runs, count);
    scaling_print(&comparison, option_text(arguments, "weak"), top, stdout);
    comparison_free(&comparison);
    free(runs);
    return 0;
}

static const Option options[] = {{"weak", NULL, "the problem grew in step with the ranks", 0},
                                 {"top", "N", "rows in each list (default: 10)", 0},
                                 {0}};

const Command command_scaling = {
    .name = "scaling",
    .usage = "FILE FILE... [--weak]",
    .summary = "show speed-up, efficiencies and the sites that stop scaling",
    .details =
        "Efficiency is close to the product of three parts: how compute itself scales, the\n"
        "balance of compute between ranks, and the share of time that communication leaves.\n",
    .options = options,
    .least_operands = 2,
    .most_operands = ANY_NUMBER,
    .run = run,
};
