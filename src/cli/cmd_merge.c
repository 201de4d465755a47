/* mpiprof merge: the XML of a job that did not live to write it, or whose nodes were kept apart. */
#include "cli/cli.h"
#include "record/image.h"
#include "report/formats/image/snapshots.h"
#include "report/formats/open.h"
#include "report/formats/symbols.h"
#include "report/model/sites.h"
#include "report/views/publish.h"

#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>

/* The name that the job would have used. An XML that has it may be complete, so it stays. */
static char *default_output(const Profile *profile) {
    char *path = xml_name_of_snapshots(profile->location);
    if (!path)
        cli_fail("%s is already XML, or its name does not end in " PARTIAL_SUFFIX "; give -o FILE",
                 profile->location);
    char *taken = existing_xml(path);
    if (taken)
        cli_fail("%s exists; to replace it, name it with -o", taken);
    if (profile->detail_rows <= LARGE_PROFILE_ROWS || fnmatch("*.mpiprof.xml", path, 0) != 0)
        return path;
    char *compressed = format_text("%s" GZIP_SUFFIX, path);
    free(path);
    return compressed;
}

static Profile *join_parts(const Arguments *arguments) {
    Profile *profile = profile_new();
    cli_check(profile, snapshots_join(profile, (const char *const *)arguments->operands,
                                      (size_t)arguments->operand_count));
    profile_resolve_symbols(profile, NULL);
    profile_find_sites(profile);
    return profile;
}

static int run(const Arguments *arguments) {
    Profile *profile =
        arguments->operand_count > 1 ? join_parts(arguments) : cli_open(arguments->operands[0]);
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
    .usage = "DIRECTORY... [-o FILE]",
    .summary = "make one XML file from directories of snapshots",
    .details = "Run it where the program and its libraries are, since it reads their symbols.\n"
               "Several directories are joined as parts of one job, whose nodes shared none.\n"
               "The snapshots stay as they are.\n",
    .options =
        (const Option[]){{"output", "FILE",
                          "the XML (default: the first directory's name without .partial)", 'o'},
                         {0}},
    .least_operands = 1,
    .most_operands = ANY_NUMBER,
    .run = run,
};
