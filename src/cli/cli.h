/* What the commands of the mpiprof tool share.
 *
 * A command is a file cmd_NAME.c that defines `const Command command_NAME`, and a line in
 * commands.def. main() parses the options, answers --help, and checks standard output at the end.
 */
#ifndef MPIPROF_CLI_H
#define MPIPROF_CLI_H

#include "report/views/print/grid.h"

enum { EXIT_USAGE = 2, ANY_NUMBER = -1 };

typedef struct {
    const char *name;  /* "top" for --top */
    const char *value; /* "N"; NULL if it takes none */
    const char *help;
    char letter; /* its short form, or 0 */
} Option;

typedef struct {
    const Option *option;
    const char *value;
} GivenOption;

typedef struct {
    char **operands; /* ends with NULL */
    int operand_count;
    VEC(GivenOption) options; /* in the order given */
} Arguments;

typedef struct {
    const char *name;
    const char *usage;                      /* what follows the name: "FILE --by KEY[,KEY]" */
    const char *summary;                    /* one short line for the list of commands */
    const char *details;                    /* more for its --help, with a final newline; or NULL */
    void (*more_help)(void);                /* prints what comes after the options; or NULL */
    const Option *options;                  /* ends with one that has no name; or NULL */
    int least_operands, most_operands;      /* the most may be ANY_NUMBER */
    bool options_first;                     /* all from the first operand on is an operand */
    int (*run)(const Arguments *arguments); /* returns the exit status */
} Command;

/* An option's last value ("" if it takes none), or NULL if it was not given. */
const char *option_text(const Arguments *arguments, const char *name);
/* These end the tool with a usage error if the value is not valid. */
uint64_t option_count(const Arguments *arguments, const char *name, uint64_t fallback);
double option_real(const Arguments *arguments, const char *name, double fallback); /* not < 0 */
/* The value's index in `choices`, which ends with NULL; 0 if the option was not given. */
int option_choice(const Arguments *arguments, const char *name, const char *const *choices);

#define FORMAT_OPTION                                                                              \
    { "format", "text|csv|json", "csv and json have exact numbers (default text)", 0 }
Format option_format(const Arguments *arguments);

/* Calls `take` for each item of "A,B,C". */
void each_in_list(const char *list, void (*take)(void *context, const char *item), void *context);
/* Splits the KEY=VALUE of --where, or ends the tool with a usage error. */
Brief condition_key(const char *text, const char **value);

#define WHOLE_RUN_OPTION                                                                           \
    { "of", "all|mpi|compute", "the whole run (default), its MPI calls, or the rest", 0 }
Subject option_subject(const Arguments *arguments);
/* Without samples, the whole run is its MPI calls. It warns if --of asked for more. */
Subject cli_recorded_subject(const Arguments *arguments, const Profile *profile, Subject wanted);

/* These print "mpiprof: " and one line on standard error, escaping any raw bytes in it. */
void cli_warn(const char *format, ...) __attribute__((format(printf, 1, 2)));
_Noreturn void cli_fail(const char *format, ...) __attribute__((format(printf, 1, 2)));
_Noreturn void cli_usage_error(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* profile_open(), or cli_fail(). Scans of the profile show progress on a terminal. */
Profile *cli_open(const char *name);
Profile *cli_open_into(Profile *empty, const char *name);
/* The same, and then summary_of(). The profile is the summary's. */
struct Summary *cli_summarise(const char *name);
/* Fails with profile->error unless `succeeded`, as in cli_check(p, profile_scan(p, ...)). */
void cli_check(const Profile *profile, bool succeeded);
/* For commands whose output has no place to say that a profile is partial. */
void cli_warn_if_partial(const Profile *profile);

/* The stream for a command's one result: a new file, or standard output for NULL or "-". The file
 * gets its name in cli_finish_output(), and is removed if the tool fails before that. */
FILE *cli_start_output(const char *path);
/* The same for a result that tells of many users: in a spool, the others cannot read it. */
FILE *cli_start_private_output(const char *path);
void cli_finish_output(void);
/* Writes the XML as that result. */
void cli_save_profile(Profile *profile, const char *path);

/* On a terminal, shows how far work has come once the tool has run for a second, until all is done.
 */
void progress_show(const char *what, uint64_t done, uint64_t total);
void progress_count(const char *what, uint64_t done); /* where the total is not known */
void progress_clear(void);

/* For main(). */
void cli_parse(const Command *command, int argc, char **argv, Arguments *arguments);
void progress_start(void);

#endif
