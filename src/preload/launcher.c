#include "preload/launcher.h"

#include "base/log.h"

#include <limits.h>
#include <link.h>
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

static bool is_safe_in_a_shell(const char *name) { return !name[strspn(name, SAFE_IN_A_SHELL)]; }

static int find_loaded_path(struct dl_phdr_info *object, size_t size, void *wanted) {
    (void)size;
    const char **name = wanted;
    if (strcmp(basename(object->dlpi_name), basename(*name)) != 0)
        return 0;
    *name = object->dlpi_name;
    return 1;
}

/* A daemon starts in another directory, may lack our search path, and is started by a shell that
 * would take $LIB for a variable. So it is given the file that the loader found for us. */
static bool append_library(char *list, size_t size, const char *name) {
    char whole[PATH_MAX];
    if (name[0] != '/' || !is_safe_in_a_shell(name))
        dl_iterate_phdr(find_loaded_path, &name);
    if (name[0] != '/' && strchr(name, '/') && realpath(name, whole))
        name = whole;
    size_t used = strlen(list);
    return is_safe_in_a_shell(name) &&
           join(list + used, size - used, (const char *const[]){used ? ":" : "", name, NULL});
}

/* All of LD_PRELOAD, since a tool that ran on only some nodes would hang in its own collectives.
 * Fails if that cannot be put in a command. */
static bool list_libraries(char *list, size_t size, const char *own) {
    char given[2 * PATH_MAX], *rest = NULL;
    bool fits = JOIN(given, getenv("LD_PRELOAD") ?: ""), has_own = false;
    list[0] = '\0';
    for (char *name = strtok_r(given, ": ", &rest); fits && name;
         name = strtok_r(NULL, ": ", &rest)) {
        bool is_own = !strcmp(basename(name), basename(own));
        fits = append_library(list, size, is_own ? own : name);
        has_own |= is_own;
    }
    return fits && (has_own || append_library(list, size, own));
}

/* Ranks inherit the environment of their node's daemon. Unlike a list of variables to export,
 * this goes together with -x, and it leaves the ranks' own command lines alone. */
static void preload_daemon(const char *variable, const char *daemon, const char *libraries) {
    char command[3 * PATH_MAX];
    const char *given = getenv(variable);
    if ((!given || !strstr(given, libraries)) &&
        JOIN(command, "env LD_PRELOAD=", libraries, " ", given ? given : daemon))
        setenv(variable, command, 1);
}

void prepare_launcher(const char *library, const char *directory) {
    if (!is_launcher(program_invocation_short_name))
        return;
    setenv(START_VARIABLE, directory, 1);
    forward_settings();
    char libraries[2 * PATH_MAX];
    if (!library[0] || !list_libraries(libraries, sizeof libraries, library) ||
        agent_is_configured())
        return;
    preload_daemon("OMPI_MCA_orte_launch_agent", "orted", libraries);
    preload_daemon("PRTE_MCA_prte_launch_agent", "prted", libraries);
}
