/* mpiprof run: a job with the preload, and an explanation if no profile comes of it. */
#include "base/batch.h"
#include "base/name_pattern.h"
#include "base/settings.h"
#include "cli/cli.h"
#include "cli/programs.h"
#include "cli/supervise.h"

#include <ctype.h>
#include <glob.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>

/* One for each setting: MPIPROF_CHECK_PATHS=1 is --check-paths. */
static Option options[SETTING_COUNT + 1];

__attribute__((constructor)) static void derive_options(void) {
    static char names[SETTING_COUNT][32];
    for (int id = 0; id < SETTING_COUNT; id++) {
        const Setting *setting = &settings[id];
        const char *suffix = setting->name + strlen("MPIPROF_");
        for (size_t i = 0; suffix[i] && i + 1 < sizeof names[id]; i++)
            names[id][i] = suffix[i] == '_' ? '-' : tolower((unsigned char)suffix[i]);
        options[id] = (Option){names[id], setting->most == 1 ? NULL : setting->value, setting->help,
                               id == SETTING_OUTPUT ? 'o' : 0};
    }
}

static void export_settings(const Arguments *arguments) {
    VEC_EACH (given, arguments->options) {
        SettingId id = given->option - options;
        const Setting *setting = &settings[id];
        const char *value = given->option->value ? given->value : "1";
        setenv(setting->name, value, true);
        if (!strcmp(setting_text(id), value))
            continue;
        if (setting->most)
            cli_usage_error("--%s takes a whole number from %llu to %llu, not '%s'",
                            given->option->name, (unsigned long long)setting->least,
                            (unsigned long long)setting->most, value);
        cli_usage_error("--%s takes %s, not '%s'", given->option->name, setting->value, value);
    }
}

/* Ours goes last: a sanitizer must be first, and another tool's PMPI_ calls then reach us. */
static void export_preload(void) {
    const char *present = getenv("LD_PRELOAD") ?: "";
    if (strstr(present, "libmpiprof.so"))
        return;
    char *list = format_text("%s%s%s", present, *present ? ":" : "", preload_path());
    setenv("LD_PRELOAD", list, true);
    free(list);
}

/* The job fills in the fields, but for the user, and any of their values must do. */
static const char *any_value(char letter) {
    static Brief user;
    if (letter == 'u')
        user = brief("%s", own_user_name());
    return letter == 'u' ? make_plain_name(user.text) : "*";
}

/* A shell pattern for the XML and its snapshots. */
static char *find_destination(void) {
    const char *output = setting_text(SETTING_OUTPUT);
    char *literal = allocate(strlen(output) + 1, 2), *end = literal, path[2 * PATH_MAX] = "";
    for (; *output; *end++ = *output++)
        if (strchr("*?[\\", *output))
            *end++ = '\\';
    pattern_expand(path, sizeof path, literal, end, any_value);
    free(literal);
    return format_text("%s", *path ? path : "./");
}

static uint64_t fingerprint_of(char *pattern) {
    glob_t found = {0};
    uint64_t sum = 0;
    glob(pattern, GLOB_NOSORT, NULL, &found);
    for (size_t i = 0; i < found.gl_pathc; i++) {
        struct stat status;
        if (stat(found.gl_pathv[i], &status) == 0)
            sum += status.st_ino + hash_bytes(&status.st_mtim, sizeof status.st_mtim);
    }
    globfree(&found);
    free(pattern);
    return sum;
}

/* Changes when a profile is written there. No clock is read, since a file server's may differ. A
 * name that is taken gets a number before its suffix. */
static uint64_t fingerprint(const char *destination) {
    const char *file = basename(destination);
    int stem = (int)(file - destination) + (int)strcspn(file, ".");
    return fingerprint_of(format_text("%s/*.mpiprof.xml*", destination)) +
           (*file ? fingerprint_of(format_text("%.*s*%s*", stem, destination, destination + stem))
                  : 0);
}

/* Launchers' options are too many to parse, so any word that names a program is looked at. */
static const char *find_static_mpi(char *const *command) {
    for (; *command; command++) {
        char *path = find_program(*command);
        bool found = path && contains_mpi(path);
        free(path);
        if (found)
            return *command;
    }
    return NULL;
}

static void explain_missing_profile(char *const *command) {
    const char *output = setting_text(SETTING_OUTPUT);
    const char *program = find_static_mpi(command);
    if (program)
        cli_warn("no profile: %s " STATIC_MPI_ADVICE, program);
    else if (!setting_number(SETTING_MIN_TIME))
        cli_warn("no profile appeared in %s. Unless a line above says why, no MPI call was seen; "
                 "`mpiprof doctor PROGRAM` looks for the cause",
                 *output ? output : "this directory");
}

static bool never_started(int status) {
    return WIFEXITED(status) &&
           (WEXITSTATUS(status) == EXIT_NOT_FOUND || WEXITSTATUS(status) == EXIT_NOT_EXECUTABLE);
}

static int run(const Arguments *arguments) {
    export_settings(arguments);
    const char *obstacle = preload_obstacle();
    if (obstacle) {
        cli_warn("cannot preload %s (%s); the job runs unprofiled", preload_path(), obstacle);
        end_likewise(supervise(arguments->operands));
    }
    export_preload();
    char *destination = find_destination();
    uint64_t before = fingerprint(destination);
    int status = supervise(arguments->operands);
    if (fingerprint(destination) == before && !never_started(status) &&
        strcmp(setting_text(SETTING_BANNER), "none") != 0)
        explain_missing_profile(arguments->operands);
    free(destination);
    end_likewise(status);
}

const Command command_run = {
    .name = "run",
    .usage = "[OPTION]... [--] LAUNCHER [ARGUMENT]...",
    .summary = "run a job with the profiler preloaded",
    .details = "The launcher is mpirun, mpiexec, srun or a script that calls one. It gets this\n"
               "command's signals, and its exit status is this command's. Each option sets the\n"
               "MPIPROF_* variable of the same name.\n"
               "\nExample: mpiprof run -o profiles/ -- mpirun -np 96 ./model\n",
    .options = options,
    .least_operands = 1,
    .most_operands = ANY_NUMBER,
    .options_first = true,
    .run = run,
};
