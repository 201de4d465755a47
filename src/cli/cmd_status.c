#include "cli/cli.h"
#include "report/views/status.h"

#include <stdlib.h>
#include <time.h>

static int run(const Arguments *arguments) {
    Profile *profile = profile_new();
    /* The cells of a large job's snapshots would fill gigabytes of a temporary file. */
    profile->wants_only_traffic = true;
    cli_open_into(profile, arguments->operands[0]);
    profile->will_rescan = true;
    Status *status = status_of(profile);
    cli_check(profile, status);
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    status_print(status, (uint64_t)now.tv_sec * 1000000000 + (uint64_t)now.tv_nsec,
                 option_text(arguments, "all"), stdout);
    status_free(status);
    profile_free(profile);
    return EXIT_SUCCESS;
}

const Command command_status = {
    .name = "status",
    .usage = "FILE [--all]",
    .summary = "show where the ranks of a running, hung or dead job are",
    .details =
        "FILE is the job's .partial directory, or a profile that `mpiprof merge` made of it.\n"
        "It names cycles of waiting ranks, and collectives that were skipped or do not match.\n",
    .options = (const Option[]){{"all", NULL, "list every rank, request and caller", 0}, {0}},
    .least_operands = 1,
    .most_operands = 1,
    .run = run,
};
