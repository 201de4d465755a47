/* The mpiprof tool: finds the command and runs it. */
#include "base/settings.h"
#include "cli/cli.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#define HEADING(text)
#define COMMAND(name) extern const Command command_##name;
#include "cli/commands.def"
#undef HEADING
#undef COMMAND

static const struct {
    const char *heading;
    const Command *command;
} help_lines[] = {
#define HEADING(text) {text, NULL},
#define COMMAND(name) {NULL, &command_##name},
#include "cli/commands.def"
};

enum { HELP_LINE_COUNT = sizeof help_lines / sizeof *help_lines };

static void print_help(FILE *out) {
    fputs("Usage: LD_PRELOAD=libmpiprof.so mpirun ./program    profile a job\n"
          "       mpiprof COMMAND [ARGUMENT]...                read its profile\n"
          "       mpiprof COMMAND --help\n"
          "       mpiprof --version\n",
          out);
    for (size_t i = 0; i < HELP_LINE_COUNT; i++)
        if (help_lines[i].heading)
            fprintf(out, "\n%s:\n", help_lines[i].heading);
        else
            fprintf(out, "  %-9s %s\n", help_lines[i].command->name,
                    help_lines[i].command->summary);
    fputs("\nA profile is an XML file (also gzipped, or - for standard input), a .partial\n"
          "directory of snapshots, or an IPM log.\n"
          "\nSettings of a job, as environment variables:\n",
          out);
    for (const Setting *setting = settings; setting < settings + SETTING_COUNT; setting++) {
        fprintf(out, "  %s=%s", setting->name, setting->value);
        if (*setting->fallback)
            fprintf(out, " (default %s)", setting->fallback);
        fprintf(out, "\n      %s\n", setting->help);
    }
}

static const Command *find_command(const char *name) {
    for (size_t i = 0; i < HELP_LINE_COUNT; i++)
        if (help_lines[i].command && !strcmp(help_lines[i].command->name, name))
            return help_lines[i].command;
    cli_usage_error("'%s' is not a command", name);
}

/* A full disk must not leave a cut-off result with a status of success. */
static void check_standard_output(void) {
    bool flushed = fflush(stdout) == 0;
    if (flushed && !ferror(stdout))
        return;
    cli_warn("cannot write to standard output%s%s", flushed ? "" : ": ",
             flushed ? "" : strerror(errno));
    _Exit(EXIT_FAILURE);
}

int main(int argc, char **argv) {
    atexit(check_standard_output);
    if (argc < 2) {
        print_help(stderr);
        return EXIT_USAGE;
    }
    if (!strcmp(argv[1], "--help") || !strcmp(argv[1], "-h") || !strcmp(argv[1], "help")) {
        print_help(stdout);
        return EXIT_SUCCESS;
    }
    if (!strcmp(argv[1], "--version")) {
        puts("mpiprof " MPIPROF_VERSION);
        return EXIT_SUCCESS;
    }
    const Command *command = find_command(argv[1]);
    Arguments arguments = {0};
    cli_parse(command, argc - 1, argv + 1, &arguments);
    progress_start();
    int status = command->run(&arguments);
    free(arguments.options.items);
    return status;
}
