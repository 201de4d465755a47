#include "preload/launcher.h"

#include "base/log.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define SAFE_IN_A_SHELL "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_./+@,%-"

static bool is_launcher(const char *name) {
    static const char *const prefixes[] = {"mpirun", "mpiexec", "orterun", "prterun", "srun"};
    for (size_t i = 0; i < LENGTH(prefixes); i++) {
        size_t length = strlen(prefixes[i]);
        if (!strncmp(name, prefixes[i], length) && strchr(".-_", name[length]))
            return true;
    }
    return false;
}

static void forward_settings(void) {
    for (const Setting *setting = settings; setting < settings + SETTING_COUNT; setting++) {
        char copy[64];
        const char *value = getenv(setting->name);
        if (value && JOIN(copy, FORWARDED_PREFIX, setting->name))
            setenv(copy, value, 1);
    }
}

static bool file_mentions(const char *directory, const char *name, const char *word) {
    char line[PATH_MAX];
    FILE *file = directory && JOIN(line, directory, name) ? fopen(line, "re") : NULL;
    bool found = false;
    while (file && !found && fgets(line, sizeof line, file))
        found = line[strspn(line, " \t")] != '#' && strstr(line, word);
    if (file)
        fclose(file);
    return found;
}

/* A variable would override the way of starting daemons that the user or the site has set. */
static bool agent_is_configured(void) {
    char prefix[PATH_MAX];
    char *bin = realpath("/proc/self/exe", prefix) ? strstr(prefix, "/bin/") : NULL;
    if (bin)
        *bin = '\0';
    const char *files[][2] = {{getenv("HOME"), "/.openmpi/mca-params.conf"},
                              {getenv("HOME"), "/.prte/mca-params.conf"},
                              {bin ? prefix : NULL, "/etc/openmpi-mca-params.conf"},
                              {bin ? prefix : NULL, "/etc/prte-mca-params.conf"},
                              {"/etc/openmpi", "/openmpi-mca-params.conf"}};
    for (size_t i = 0; i < LENGTH(files); i++)
        if (file_mentions(files[i][0], files[i][1], "launch_agent"))
            return true;
    return false;
}

/* Ranks inherit the environment of their node's daemon. Unlike a list of variables to export,
 * this goes together with -x, and it leaves the ranks' own command lines alone. */
static void preload_daemon(const char *variable, const char *daemon, const char *library) {
    char command[2 * PATH_MAX];
    const char *given = getenv(variable);
    if ((!given || !strstr(given, library)) &&
        JOIN(command, "env LD_PRELOAD=", library, " ", given ? given : daemon))
        setenv(variable, command, 1);
}

void prepare_launcher(const char *library, const char *directory) {
    if (!is_launcher(program_invocation_short_name))
        return;
    setenv(START_VARIABLE, directory, 1);
    forward_settings();
    if (!library[0] || library[strspn(library, SAFE_IN_A_SHELL)] || agent_is_configured())
        return;
    preload_daemon("OMPI_MCA_orte_launch_agent", "orted", library);
    preload_daemon("PRTE_MCA_prte_launch_agent", "prted", library);
}
