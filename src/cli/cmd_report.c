#include "cli/cli.h"
#include "report/views/banner/banner.h"

#include <stdlib.h>

static int run(const Arguments *arguments) {
    Summary *summary = cli_summarise(arguments->operands[0]);
    Profile *profile = summary->profile;
    (option_text(arguments, "full") ? banner_print_full : banner_print)(summary, stdout);
    summary_free(summary);
    profile_free(profile);
    return EXIT_SUCCESS;
}

const Command command_report = {
    .name = "report",
    .usage = "FILE [--full]",
    .summary = "print the banner again, or everything",
    .options = (const Option[]){{"full", NULL,
                                 "all functions, sites, compute between calls, communicators, "
                                 "regions, ranks, the timeline and the longest calls",
                                 0},
                                {0}},
    .least_operands = 1,
    .most_operands = 1,
    .run = run,
};
