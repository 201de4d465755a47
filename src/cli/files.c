/* A command's input and output files. */
#include "base/output.h"
#include "cli/cli.h"
#include "record/image.h"
#include "report/analysis/summary.h"
#include "report/formats/open.h"
#include "report/views/publish.h"

#include <errno.h>
#include <libgen.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const char *input_path = "-";

Profile *cli_open(const char *name) { return cli_open_into(profile_new(), name); }

Profile *cli_open_into(Profile *profile, const char *name) {
    input_path = name;
    cli_check(profile, profile_open(profile, name));
    if (has_newer_snapshots(profile->location))
        cli_warn("%s" PARTIAL_SUFFIX " holds snapshots that are newer than this profile",
                 profile->location);
    profile->show_progress = progress_show;
    return profile;
}

Summary *cli_summarise(const char *name) {
    Profile *profile = cli_open(name);
    Summary *summary = summary_of(profile);
    cli_check(profile, summary);
    return summary;
}

void cli_check(const Profile *profile, bool succeeded) {
    if (!succeeded)
        cli_fail("%s", profile->error);
}

void cli_warn_if_partial(const Profile *profile) {
    size_t missing = 0, unfinished = 0;
    VEC_EACH (rank, profile->ranks) {
        missing += rank->state == RANK_MISSING;
        unfinished += rank->state != RANK_MISSING && rank->state != RANK_FINALIZED;
    }
    if (missing || unfinished)
        cli_warn("%s is a partial profile: of %zu ranks, %zu had not reached MPI_Finalize and %zu "
                 "are missing",
                 profile->location, profile->ranks.count, unfinished, missing);
}

static Output output;
static const char *output_path;

static void abandon_unfinished_output(void) {
    if (output.stream)
        output_abandon(&output);
}

static void remove_output_and_end(int number) {
    if (output.temporary)
        unlink(output.temporary);
    signal(number, SIG_DFL);
    raise(number);
}

static void clean_up_on(int number) {
    if (signal(number, remove_output_and_end) == SIG_IGN)
        signal(number, SIG_IGN);
}

static bool look_at_directory_of(const char *path, struct stat *status) {
    char *copy = format_text("%s", path);
    bool found = stat(dirname(copy), status) == 0;
    free(copy);
    return found;
}

/* What is written beside a profile in a spool is as private as that. */
static Privacy privacy_beside_input(const char *path) {
    struct stat from, to, input;
    bool is_beside = stat(input_path, &input) == 0 && !(input.st_mode & S_IROTH) &&
                     look_at_directory_of(input_path, &from) && look_at_directory_of(path, &to) &&
                     from.st_dev == to.st_dev && from.st_ino == to.st_ino;
    return is_beside ? privacy_in(&to, false) : PRIVACY_NONE;
}

static Privacy privacy_of_place(const char *path) {
    struct stat directory;
    return look_at_directory_of(path, &directory) ? privacy_in(&directory, false) : PRIVACY_NONE;
}

static FILE *start_output(const char *path, Privacy (*privacy_for)(const char *path)) {
    if (!path || !strcmp(path, "-"))
        return stdout;
    output_privacy = privacy_for(path);
    if (!output_open(&output, path))
        cli_fail("cannot write %s: %s", path, strerror(errno));
    output_path = path;
    atexit(abandon_unfinished_output);
    clean_up_on(SIGINT);
    clean_up_on(SIGTERM);
    return output.stream;
}

FILE *cli_start_output(const char *path) { return start_output(path, privacy_beside_input); }
FILE *cli_start_private_output(const char *path) { return start_output(path, privacy_of_place); }

void cli_save_profile(Profile *profile, const char *path) {
    cli_check(profile, profile_write(profile, is_gzip_name(path), cli_start_output(path)));
    cli_finish_output();
}

void cli_finish_output(void) {
    if (output.stream && !output_commit(&output))
        cli_fail("cannot write %s: %s", output_path, strerror(errno));
}
