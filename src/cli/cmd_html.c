#include "base/text.h"
#include "cli/cli.h"
#include "report/views/html/html.h"

#include <stdlib.h>
#include <string.h>

static void drop_suffix(char *name, const char *suffix) {
    size_t length = strlen(name), tail = strlen(suffix);
    if (length > tail && !strcmp(name + length - tail, suffix))
        name[length - tail] = 0;
}

/* In the current directory: the profile's may be someone else's. */
static char *page_name(const char *input) {
    if (!strcmp(input, "-"))
        return format_text("-");
    char *stem = format_text("%s", input);
    drop_suffix(stem, "/");
    drop_suffix(stem, ".gz");
    drop_suffix(stem, ".xml");
    char *name = format_text("%s.html", basename(stem));
    free(stem);
    return name;
}

static int run(const Arguments *arguments) {
    const char *wanted = option_text(arguments, "output");
    char *path = wanted ? format_text("%s", wanted) : page_name(arguments->operands[0]);
    Profile *profile = cli_open(arguments->operands[0]);
    cli_check(profile, html_write(profile, cli_start_output(path)));
    cli_finish_output();
    if (!wanted && strcmp(path, "-") != 0) {
        put_terminal(stdout, path);
        putchar('\n');
    }
    profile_free(profile);
    free(path);
    return 0;
}

static const Option options[] = {
    {"output", "PAGE", "write to PAGE, or to standard output for -", 'o'}, {0}};

const Command command_html = {
    .name = "html",
    .usage = "FILE [-o PAGE]",
    .summary = "write a report for a browser, as one file that works offline",
    .details = "By default it writes NAME.html in the current directory, and prints that name.\n",
    .options = options,
    .least_operands = 1,
    .most_operands = 1,
    .run = run,
};
