/* A command's options, its help, and messages to the user. */
#include "base/text.h"
#include "cli/cli.h"

#include <ctype.h>
#include <errno.h>
#include <getopt.h>
#include <math.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

static const Command *current; /* NULL until one is chosen */

static void say(const char *format, va_list arguments) {
    char *message = format_list(format, arguments);
    progress_clear();
    fputs("mpiprof: ", stderr);
    put_terminal(stderr, message);
    fputc('\n', stderr);
    free(message);
}

#define SAY(format)                                                                                \
    do {                                                                                           \
        va_list arguments;                                                                         \
        va_start(arguments, format);                                                               \
        say(format, arguments);                                                                    \
        va_end(arguments);                                                                         \
    } while (0)

void cli_warn(const char *format, ...) { SAY(format); }

void cli_fail(const char *format, ...) {
    SAY(format);
    exit(EXIT_FAILURE);
}

void cli_usage_error(const char *format, ...) {
    SAY(format);
    if (current)
        fprintf(stderr, "Usage: mpiprof %s %s\nSee `mpiprof %s --help`.\n", current->name,
                current->usage, current->name);
    else
        fputs("See `mpiprof --help`.\n", stderr);
    exit(EXIT_USAGE);
}

static const Option help_option = {"help", NULL, "show this help", 'h'};

typedef VEC(const Option *) Options;

static void print_command_help(const Options *options) {
    printf("Usage: mpiprof %s %s\n\n%c%s.\n", current->name, current->usage,
           toupper((unsigned char)current->summary[0]), current->summary + 1);
    printf("%s\nOptions:\n", current->details ? current->details : "");
    VEC_EACH (each, *options) {
        const Option *option = *each;
        printf("  %-4s%-25s %s\n", option->letter ? brief("-%c,", option->letter).text : "",
               brief("--%s %s", option->name, option->value ? option->value : "").text,
               option->help);
    }
    if (current->more_help)
        current->more_help();
}

/* What getopt_long() returns for the option at `position`. */
static int option_code(const Option *option, size_t position) {
    return option->letter ? option->letter : 256 + (int)position;
}

static void read_options(const Options *options, int argc, char **argv, Arguments *arguments) {
    struct option *longs = allocate(options->count + 1, sizeof *longs);
    char *letters = allocate(options->count + 2, 2);
    char *end = stpcpy(letters, current->options_first ? "+:" : ":");
    for (size_t i = 0; i < options->count; i++) {
        const Option *option = options->items[i];
        longs[i] = (struct option){option->name, !!option->value, NULL, option_code(option, i)};
        if (option->letter)
            end += sprintf(end, "%c%s", option->letter, option->value ? ":" : "");
    }
    for (int code; (code = getopt_long(argc, argv, letters, longs, NULL)) != -1;) {
        if (code == ':')
            cli_usage_error("%s needs a value", argv[optind - 1]);
        if (code == '?')
            cli_usage_error("'%s' is not an option of %s",
                            isgraph(optopt & 0xff) && optopt < 256 ? brief("-%c", optopt).text
                                                                   : argv[optind - 1],
                            current->name);
        for (size_t i = 0; i < options->count; i++)
            if (code == longs[i].val)
                *VEC_ADD(arguments->options) =
                    (GivenOption){options->items[i], longs[i].has_arg ? optarg : ""};
    }
    free(letters);
    free(longs);
}

void cli_parse(const Command *command, int argc, char **argv, Arguments *arguments) {
    current = command;
    Options options = {0};
    for (const Option *option = command->options; option && option->name; option++)
        *VEC_ADD(options) = option;
    *VEC_ADD(options) = &help_option;
    read_options(&options, argc, argv, arguments);
    if (option_text(arguments, help_option.name)) {
        print_command_help(&options);
        exit(EXIT_SUCCESS);
    }
    free(options.items);
    arguments->operands = argv + optind;
    arguments->operand_count = argc - optind;
    if (arguments->operand_count < command->least_operands)
        cli_usage_error("too few arguments");
    if (command->most_operands != ANY_NUMBER && arguments->operand_count > command->most_operands)
        cli_usage_error("unexpected argument '%s'", arguments->operands[command->most_operands]);
}

const char *option_text(const Arguments *arguments, const char *name) {
    const char *value = NULL;
    VEC_EACH (given, arguments->options)
        if (!strcmp(given->option->name, name))
            value = given->value;
    return value;
}

uint64_t option_count(const Arguments *arguments, const char *name, uint64_t fallback) {
    const char *text = option_text(arguments, name);
    if (!text)
        return fallback;
    char *end;
    errno = 0;
    uint64_t count = strtoull(text, &end, 10);
    if (!isdigit((unsigned char)*text) || *end || errno)
        cli_usage_error("--%s takes a whole number, not '%s'", name, text);
    return count;
}

double option_real(const Arguments *arguments, const char *name, double fallback) {
    const char *text = option_text(arguments, name);
    if (!text)
        return fallback;
    char *end;
    double number = strtod(text, &end);
    if (end == text || *end || !isfinite(number) || number < 0)
        cli_usage_error("--%s takes a number of 0 or more, not '%s'", name, text);
    return number;
}

int option_choice(const Arguments *arguments, const char *name, const char *const *choices) {
    const char *text = option_text(arguments, name);
    char list[256] = "";
    for (int i = 0; choices[i]; i++) {
        if (!text || !strcmp(text, choices[i]))
            return i;
        size_t used = strlen(list);
        snprintf(list + used, sizeof list - used, "%s%s", i ? "|" : "", choices[i]);
    }
    cli_usage_error("--%s takes %s, not '%s'", name, list, text);
}

void each_in_list(const char *list, void (*take)(void *context, const char *item), void *context) {
    char *copy = format_text("%s", list), *rest = copy;
    while (rest)
        take(context, strsep(&rest, ","));
    free(copy);
}

Brief condition_key(const char *text, const char **value) {
    const char *equals = strchr(text, '=');
    if (!equals)
        cli_usage_error("--where takes KEY=VALUE, not '%s'", text);
    *value = equals + 1;
    return brief("%.*s", (int)(equals - text), text);
}

Format option_format(const Arguments *arguments) {
    return option_choice(arguments, "format", (const char *[]){"text", "csv", "json", NULL});
}

Subject option_subject(const Arguments *arguments) {
    int choice = option_choice(arguments, "of", (const char *[]){"all", "mpi", "compute", NULL});
    return (Subject[]){OF_BOTH, OF_CALLS, OF_SAMPLES}[choice];
}

Subject cli_recorded_subject(const Arguments *arguments, const Profile *profile, Subject wanted) {
    if (profile->flags & IMAGE_SAMPLED || wanted == OF_CALLS)
        return wanted;
    if (option_text(arguments, "of"))
        cli_warn("%s has no samples", profile->location);
    return wanted == OF_BOTH ? OF_CALLS : wanted;
}
