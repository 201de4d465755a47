#include "cli/linkage.h"
#include "cli/programs.h"
#include "preload/family.h"

#include <dlfcn.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

/* Calls `visit` with each line that the command prints. `variable` may be NULL. */
static void each_line_of(const char *const *command, const char *variable,
                         void (*visit)(char *line, void *context), void *context) {
    int ends[2];
    if (pipe2(ends, O_CLOEXEC))
        return;
    pid_t child = fork();
    if (child == 0) {
        dup2(ends[1], STDOUT_FILENO);
        dup2(open("/dev/null", O_WRONLY), STDERR_FILENO);
        unsetenv("LD_PRELOAD");
        if (variable)
            setenv(variable, "1", true);
        execv(command[0], (char *const *)command);
        _exit(EXIT_FAILURE);
    }
    close(ends[1]);
    FILE *output = fdopen(ends[0], "r");
    if (!output)
        out_of_memory();
    char *line = NULL;
    for (size_t size = 0; getline(&line, &size, output) > 0;) {
        line[strcspn(line, "\n")] = '\0';
        visit(line, context);
    }
    free(line);
    fclose(output);
    waitpid(child, NULL, 0);
}

static bool library_defines(const char *symbol, void *library) {
    return binary_defines(library, symbol);
}

static void note_if_mpi(Linkage *linkage, const char *path) {
    Binary *library = binary_open(path);
    if (library && binary_defines(library, SIGN_OF_MPI)) {
        linkage->mpi_path = format_text("%s", path);
        linkage->family = mpi_family(path, library_defines, library);
    }
    binary_close(library);
}

/* The loader prints "\tNAME => PATH (ADDRESS)", "\tPATH (ADDRESS)" or "\tNAME => not found". */
static void note_library(char *line, void *context) {
    Linkage *linkage = context;
    char *name = line + strspn(line, "\t"), *arrow = strstr(line, " => ");
    char *path = arrow ? arrow + strlen(" => ") : name, *address = strstr(path, " (0x");
    if (arrow && !address && !linkage->missing)
        linkage->missing = format_text("%.*s", (int)(arrow - name), name);
    if (!address || linkage->mpi_path)
        return;
    *address = '\0';
    note_if_mpi(linkage, path);
}

/* The standard lets this be asked before MPI_Init. */
static char *ask_version(const char *path) {
    static char text[8192 + 1]; /* the largest MPI_MAX_LIBRARY_VERSION_STRING */
    void *library = dlopen(path, RTLD_LAZY | RTLD_LOCAL);
    int (*get_version)(char *, int *) = library ? dlsym(library, SIGN_OF_MPI) : NULL;
    int length;
    if (!get_version || get_version(text, &length))
        return NULL;
    for (char *tab; (tab = strchr(text, '\t'));)
        *tab = ' ';
    for (char *gap; (gap = strstr(text, "  "));)
        memmove(gap, gap + 1, strlen(gap));
    return format_text("%.*s", (int)strcspn(text, ",\n"), text);
}

/* Our own loader lists the libraries, as with ldd, so no code of the program runs. */
Linkage linkage_of(const char *program) {
    Linkage linkage = {0};
    note_if_mpi(&linkage, program);
    Binary *self = binary_open("/proc/self/exe");
    const char *loader = self ? binary_section(self, ".interp").contents : NULL;
    if (loader)
        each_line_of((const char *const[]){loader, program, NULL}, "LD_TRACE_LOADED_OBJECTS",
                     note_library, &linkage);
    binary_close(self);
    if (linkage.family)
        linkage.mpi_version = ask_version(linkage.mpi_path);
    return linkage;
}

void linkage_free(Linkage *linkage) {
    free(linkage->mpi_path);
    free(linkage->mpi_version);
    free(linkage->missing);
}

static void keep_line(char *line, void *context) {
    char **kept = context;
    free(*kept);
    *kept = format_text("%s", line);
}

char *mpi4py_extension(const char *python) {
    const char *script = "import importlib.util as u; print(u.find_spec('mpi4py.MPI').origin)";
    char *path = NULL;
    each_line_of((const char *const[]){python, "-c", script, NULL}, NULL, keep_line, &path);
    return path;
}
