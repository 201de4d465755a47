/* mpiprof merge: the XML of a job that did not live to write it. */
#include "cli/cli.h"
#include "record/image.h"
#include "report/formats/open.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* The name that the job would have used. An XML that has it may be complete, so it stays. */
static char *default_output(const Profile *profile) {
    char *path = xml_name_of_snapshots(profile->location);
    if (!path)
        cli_fail("%s is already XML, or its name does not end in " PARTIAL_SUFFIX "; give -o FILE",
                 profile->location);
    if (access(path, F_OK) == 0)
        cli_fail("%s exists; to replace it, name it with -o", path);
    return path;
}

static int run(const Arguments *arguments) {
    Profile *profile = cli_open(arguments->operands[0]);
    const char *given = option_text(arguments, "output");
    char *path = given ? format_text("%s", given) : default_output(profile);
    cli_save_profile(profile, path);
    cli_warn_if_partial(profile);
    if (strcmp(path, "-") != 0)
        cli_warn("wrote %s", path);
    free(path);
    profile_free(profile);
    return EXIT_SUCCESS;
}

const Command command_merge = {
    .name = "merge",
    .usage = "DIRECTORY [-o FILE]",
    .summary = "make one XML file from a directory of snapshots",
    .details = "Run it where the program and its libraries are, since it reads their symbols.\n"
               "The snapshots stay as they are.\n",
    .options = (const Option[]){{"output", "FILE",
                                 "the XML (default: the directory's name without .partial)", 'o'},
                                {0}},
    .least_operands = 1,
    .most_operands = 1,
    .run = run,
};
