/* mpiprof doctor: whether a job would be profiled, found out before it is queued. */
#include "base/clock.h"
#include "base/event_plan.h"
#include "base/libraries.h"
#include "base/settings.h"
#include "base/text.h"
#include "cli/cli.h"
#include "cli/linkage.h"
#include "cli/programs.h"
#include "report/formats/symbolizer_client.h"
#include "report/formats/symbols.h"

#include <dlfcn.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

typedef enum { FINE, LESS_DETAIL, NO_PROFILE } Verdict;

static Verdict worst = FINE;

__attribute__((format(printf, 3, 4))) static void state(Verdict verdict, const char *topic,
                                                        const char *format, ...) {
    static const char *const marks[] = {"ok", "note", "PROBLEM"};
    char *text;
    va_list arguments;
    va_start(arguments, format);
    if (vasprintf(&text, format, arguments) < 0)
        out_of_memory();
    va_end(arguments);
    printf("%-8s %-11s ", marks[verdict], topic);
    put_terminal(stdout, text);
    putchar('\n');
    free(text);
    worst = verdict > worst ? verdict : worst;
}

static char *plug_in_path(const char *name) {
    return format_text("%s/lib/mpiprof/%s.so", install_prefix(), name);
}

/* Why that part of ours does not load, or NULL. */
static const char *load_error(const char *name) {
    char *path = plug_in_path(name);
    void *handle = dlopen(path, RTLD_NOW | RTLD_LOCAL);
    free(path);
    return handle ? NULL : dlerror();
}

static bool is_installed(const char *name) {
    char *path = plug_in_path(name);
    bool found = !access(path, F_OK);
    free(path);
    return found;
}

static void check_back_end(const char *family) {
    const char *error = load_error(family);
    if (!is_installed(family))
        state(NO_PROFILE, "back end",
              "none for %s; build one with `make MPICC=mpicc`, naming "
              "this MPI's mpicc",
              family);
    else if (error)
        state(NO_PROFILE, "back end", "%s", error);
    else
        state(FINE, "back end", "%s", family);
}

static void check_every_back_end(void) {
    static const char *const families[] = {"openmpi", "mpich", "abi"};
    bool any = false;
    for (size_t i = 0; i < sizeof families / sizeof *families; i++)
        if (is_installed(families[i])) {
            check_back_end(families[i]);
            any = true;
        }
    if (!any)
        check_back_end("any MPI");
}

static void check_mpi(const char *path) {
    Linkage linkage = linkage_of(path);
    if (linkage.missing)
        state(NO_PROFILE, "libraries", "%s is not found; load the modules that the job loads",
              linkage.missing);
    if (linkage.family) {
        state(FINE, "MPI", "%s (%s)", linkage.mpi_version ?: linkage.family, linkage.mpi_path);
        check_back_end(linkage.family);
    } else if (linkage.mpi_path) {
        state(NO_PROFILE, "MPI", "%s is not Open MPI, of the MPICH family, or the standard ABI",
              linkage.mpi_path);
    } else if (!linkage.missing) {
        state(NO_PROFILE, "MPI",
              "no shared MPI library is linked; if the program loads a library "
              "that is or uses MPI, name that instead");
    }
    linkage_free(&linkage);
}

/* Looks up addresses all over the code, as the end of a job would. */
static void check_symbols(const char *path, Section code) {
    enum { SAMPLES = 64 };
    Profile *profile = profile_new();
    Id module = profile_module(profile, path, "");
    for (uint64_t i = 0; i < SAMPLES; i++)
        profile_frame(profile, (Frame){.module = module,
                                       .offset = code.address + 1 + code.bytes * i / SAMPLES});
    profile_resolve_symbols(profile, NULL);
    bool names = false, lines = false;
    VEC_EACH (symbol, profile->symbols) {
        names |= *symbol->function != '\0';
        lines |= symbol->line > 0;
    }
    if (lines)
        state(FINE, "sites", "with function, file and line");
    else if (profile->notes.count)
        state(LESS_DETAIL, "sites", "%s", profile->notes.items[0]);
    else if (names)
        state(LESS_DETAIL, "sites",
              "with function names but no lines; -g adds them, and does not "
              "slow the program");
    else
        state(LESS_DETAIL, "sites",
              "as addresses, since the program is stripped; `mpiprof "
              "symbols` can name them later");
    profile_free(profile);
}

static void check_python(const char *python) {
    char *extension = mpi4py_extension(python);
    if (extension)
        check_mpi(extension);
    state(extension ? FINE : LESS_DETAIL, "Python",
          "%s; if the script loads MPI itself, as with ctypes, name that library instead",
          extension ? "the above is for mpi4py" : "it has no mpi4py, so its MPI is not known");
    free(extension);
}

static void check_binary(const char *path) {
    Binary *binary = binary_open(path);
    if (!binary) {
        state(NO_PROFILE, "program",
              "%s is not an executable that can be read; for a script, "
              "name the program that it starts",
              path);
    } else if (contains_mpi(path) && strncmp(basename(path), "libmpi", strlen("libmpi")) == 0) {
        check_mpi(path);
    } else if (contains_mpi(path)) {
        state(NO_PROFILE, "MPI", "%s " STATIC_MPI_ADVICE, path);
    } else {
        check_mpi(path);
        check_symbols(path, binary_section(binary, ".text"));
    }
    binary_close(binary);
}

static void check_program(const char *name) {
    char *found = find_program(name), *path = realpath(found ?: name, NULL);
    if (!path)
        cli_fail("cannot find the program %s", name);
    /* A virtual environment's python is a link, and only the link sees the environment. */
    if (found && !strncmp(basename(found), "python", strlen("python")))
        check_python(found);
    else
        check_binary(path);
    free(found);
    free(path);
}

static void complain_of_setting(const char *sentence) {
    state(LESS_DETAIL, "settings", "%s", sentence);
}

static void check_counters(void) {
    static EventPlan plan;
    event_plan_make(&plan, setting_text(SETTING_COUNTERS));
    if (plan.event_count)
        state(FINE, "counters", "%zu event%s can be counted", plan.event_count,
              plan.event_count == 1 ? "" : "s");
    if (*plan.trouble)
        state(LESS_DETAIL, "counters", "without %s", plan.trouble);
    if (plan.hardware_group_count > 1)
        state(LESS_DETAIL, "counters",
              "they must take turns in %zu groups, so counts are estimates",
              plan.hardware_group_count);
}

/* A centre's module may have set these, and then the job itself says nothing. */
static void check_silence(void) {
    if (!strcmp(setting_text(SETTING_BANNER), "none"))
        state(FINE, "banner", "none, nor any word of a failure, since MPIPROF_BANNER is none");
    if (setting_number(SETTING_MIN_TIME))
        state(FINE, "short jobs", "leave no profile or banner, since MPIPROF_MIN_TIME is %s",
              setting_text(SETTING_MIN_TIME));
    if (*setting_text(SETTING_OUTPUT))
        state(FINE, "profile", "goes to %s, by MPIPROF_OUTPUT", setting_text(SETTING_OUTPUT));
}

static void check_installation(void) {
    const char *error = preload_obstacle();
    if (error)
        state(NO_PROFILE, "library", "%s: %s", preload_path(), error);
    else
        state(FINE, "library", "%s", preload_path());
    SymbolizerRun trial = symbolizer_ask(NULL, 0, NULL);
    if (trial.end == NEVER_STARTED)
        state(LESS_DETAIL, "sites", "as addresses: %s", trial.reason);
    if (dlopen(LIBUNWIND_NAME, RTLD_LAZY | RTLD_LOCAL))
        state(FINE, "call paths", "through libunwind");
    else
        state(LESS_DETAIL, "call paths", "%s", dlerror());
    state(FINE, "clock", "%s",
          cycle_counter_is_trusted()
              ? "the processor's cycle counter"
              : "clock_gettime, which is slower; the kernel does not use the cycle counter here");
    settings_check(complain_of_setting);
    check_silence();
    check_counters();
}

static void put_shell_word(const char *word) {
    bool plain = !word[strcspn(word, " \t\n!\"#$&'()*;<>?[\\]^`{|}~")];
    fputs(plain ? "" : "'", stdout);
    for (size_t length; *word; word += length) {
        length = strcspn(word, "'") ?: 1;
        char *part = format_text("%.*s", (int)length, word);
        put_terminal(stdout, *word == '\'' ? "'\\''" : part);
        free(part);
    }
    fputs(plain ? "" : "'", stdout);
}

static int doctor(const Arguments *arguments) {
    const char *program = arguments->operands[0];
    if (program)
        check_program(program);
    else
        check_every_back_end();
    check_installation();
    if (worst == NO_PROFILE)
        return EXIT_FAILURE;
    fputs("\nPut LD_PRELOAD before your usual launcher and its options:\n  LD_PRELOAD=", stdout);
    put_shell_word(preload_path());
    fputs(" mpirun ", stdout);
    put_shell_word(program ?: "./program");
    putchar('\n');
    return EXIT_SUCCESS;
}

const Command command_doctor = {
    .name = "doctor",
    .usage = "[PROGRAM]",
    .summary = "check that a program can be profiled here, and show the command",
    .details = "Run it where the job will run, with the job's modules loaded. It does not start\n"
               "the program. For an mpi4py script, name the Python interpreter.\n"
               "The status is 1 if it finds a problem that would leave the job unprofiled.\n",
    .most_operands = 1,
    .run = doctor,
};
