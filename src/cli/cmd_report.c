#include "cli/cli.h"
#include "report/views/banner/banner.h"

#include <stdlib.h>

static int run(const Arguments *arguments) {
    bool as_json = option_choice(arguments, "format", (const char *[]){"text", "json", NULL});
    Summary *summary = cli_summarise(arguments->operands[0]);
    Profile *profile = summary->profile;
    if (as_json)
        banner_print_json(summary, stdout);
    else
        (option_text(arguments, "full") ? banner_print_full : banner_print)(summary, stdout);
    summary_free(summary);
    profile_free(profile);
    return EXIT_SUCCESS;
}

const Command command_report = {
    .name = "report",
    .usage = "FILE [--full] [--format json]",
    .summary = "print the banner again, or everything",
    .options = (const Option[]){{"full", NULL,
                                 "all functions, sites, compute between calls, communicators, "
                                 "regions, ranks, the timeline and the longest calls",
                                 0},
                                {"format", "text|json",
                                 "json has the findings and exact figures (default text)", 0},
                                {0}},
    .least_operands = 1,
    .most_operands = 1,
    .run = run,
};
