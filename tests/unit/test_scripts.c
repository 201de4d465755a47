#include "base/program_name.h"
#include "check.h"
#include "path_names.h"
#include "report/formats/image/merge.h"
#include "report/model/scripts.h"
#include "report/model/sites.h"

#define LIBRARY "/env/lib/python3.12/"
#define PACKAGES LIBRARY "site-packages/"

/* `frames` lists "file|function" outermost first, with commas between. Native code has no function,
 * and generated code no file either.
 */
static Id add_path(Profile *profile, const char *frames) {
    char *copy = strdup(frames), *rest = copy;
    Id stack = NO_ID;
    for (char *function; (function = strsep(&rest, ","));) {
        Id module = *function ? profile_module(profile, strsep(&function, "|"), "") : NO_ID;
        stack = profile_stack(profile, stack,
                              function && *function
                                  ? profile_script_frame(profile, module, function, 7, 1)
                                  : profile_frame(profile, (Frame){0, module, .offset = 16}));
    }
    free(copy);
    return profile_path(profile, profile_leaf(profile, "MPI_Send", KIND_SEND, 0), stack, 0);
}

static void check_path(const char *frames, const char *site, const char *joined_names) {
    Profile *sent = profile_new(), *profile = profile_new();
    profile_module(sent, "/env/bin/python3.12", "");
    Id path = add_path(sent, frames);
    Bytes packed = {0};
    profile_pack(sent, false, &packed);
    profile_merge_packed(profile, &packed);
    *VEC_ADD(profile->settings) = "MPIPROF_SKIP=halo,comms.py";
    profile_find_sites(profile);
    CHECK_TEXT(profile->sites.items[profile->paths.items[path].site].label, site);
    check_path_names(profile, path, joined_names);
    free(packed.items);
    profile_free(profile);
    profile_free(sent);
}

static void test_libraries_are_passed_over(void) {
    check_path("/m.py|<module>,/m.py|step," LIBRARY "json/encoder.py|dump," PACKAGES
               "xarray/core/io.py|dump,<string>|__init__,<frozen os>|walk",
               "step (m.py:7)", "<module>;step;json.dump;xarray.dump;<string>.__init__;os.walk");
    check_path("/m.py|<module>," PACKAGES "shapely/lib.so,/env/lib/libgeos.so", "<module> (m.py:7)",
               "<module>;lib.so+0x10;libgeos.so+0x10");
    check_path("/m.py|<module>,/env/lib/libffi.so.8,/work/libocean.so", "libocean.so+0x10",
               "<module>;libffi.so.8+0x10;libocean.so+0x10");
    check_path("/m.py|<module>,/opt/mpi4py/util/pkl5.py|send", "<module> (m.py:7)",
               "<module>;pkl5.send");
    check_path("/m.py|<module>,/m.py|halo,/comms.py|send", "<module> (m.py:7)",
               "<module>;halo;send");
}

static void test_bindings_and_starts_are_left_out(void) {
    check_path(LIBRARY "threading.py|Thread._bootstrap," LIBRARY
                       "threading.py|run,/m.py|run," PACKAGES "mpi4py/MPI.so",
               "run (m.py:7)", "run");
}

static void test_names_mean_nothing(void) {
    check_path("/mpi4py/python3_demo.py|<module>,/mpi4py/python3_demo.py|mpi_send",
               "mpi_send (python3_demo.py:7)", "<module>;mpi_send");
    check_path("<string>|<module>,<string>|mpl_send", "mpl_send (<string>:7)", "<module>;mpl_send");
}

static void test_installed_program_is_the_users(void) {
    check_path("<frozen runpy>|_run_code," PACKAGES "mpi4py/__main__.py|<module>," PACKAGES
               "mpi4py/run.py|main,<frozen runpy>|_run_code," PACKAGES
               "ocean/__main__.py|<module>," PACKAGES "ocean/core/ice.py|melt," PACKAGES
               "oceanic/io.py|save",
               "melt (ice.py:7)", "<module>;melt;oceanic.save");
    check_path("/env/bin/ocean|<module>," PACKAGES "ocean/cli.py|main," PACKAGES
               "ocean/ice.py|melt," PACKAGES "numpy/f.py|sum",
               "melt (ice.py:7)", "<module>;main;melt;numpy.sum");
    check_path("/m.py|<module>," PACKAGES "ocean/__init__.py|<module>", "<module> (m.py:7)",
               "<module>;ocean.<module>");
}

#define BINDING PACKAGES "mpi4py/MPI.so"
#define OCEAN PACKAGES "ocean/run.py|"

static void test_package_that_one_line_starts_is_the_users(void) {
    check_path("/m.py|<module>," OCEAN "main," OCEAN "step," OCEAN "ice," OCEAN "swap," BINDING,
               "swap (run.py:7)", "<module>;main;step;ice;swap");
    check_path("/m.py|<module>," OCEAN "step," OCEAN "ice," OCEAN "swap," BINDING,
               "<module> (m.py:7)", "<module>;ocean.step;ocean.ice;ocean.swap");
    check_path("/m.py|<module>," OCEAN "<module>," OCEAN "a," OCEAN "b," OCEAN "c," BINDING,
               "<module> (m.py:7)", "<module>;ocean.<module>;ocean.a;ocean.b;ocean.c");
}

static void test_package_that_many_lines_call_is_a_library(void) {
    Profile *profile = profile_new();
    Id path = 0;
    for (int name = 'a'; name <= 'd'; name++) {
        const char *frames = profile_format(profile,
                                            "/m.py|<module>,/air.py|%c," OCEAN "plan," OCEAN
                                            "split," OCEAN "pencil," OCEAN "swap," BINDING,
                                            name);
        path = add_path(profile, frames);
    }
    profile_find_sites(profile);
    CHECK_TEXT(profile->sites.items[profile->paths.items[path].site].label, "d (air.py:7)");
    profile_free(profile);
}

static void test_generated_code_is_passed_over(void) {
    check_path("/m.py|<module>,/m.py|rain,", "rain (m.py:7)", "<module>;rain;0x10");
}

static void check_library(const char *path, const char *expected) {
    Profile *profile = profile_new();
    CHECK_TEXT(scripts_library_name(profile, profile_module(profile, path, "")) ?: "none",
               expected);
    profile_free(profile);
}

static void test_libraries_go_by_their_package(void) {
    check_library(PACKAGES "numpy/core/_umath.cpython-312-x86_64-linux-gnu.so", "numpy");
    check_library(PACKAGES "six.py", "six");
    check_library(PACKAGES "numpy.libs/libopenblas64.so", "none");
    check_library("/m.py", "none");
}

static void test_namesakes_are_told_apart(void) {
    check_path("/m.py|<module>,/m.py|run,/sea/__init__.py|<module>,/sea/ice.py|run,/air.py|step",
               "step (air.py:7)", "<module>;run;sea.<module>;ice.run;step");
}

static void test_functions_share_a_line(void) {
    check_path("/m.py|<module>,/m.py|<lambda>", "<lambda> (m.py:7)", "<module>;<lambda>");
}

static void check_script(const char *command, const char *expected) {
    char *words = strdup(command), *end = words + strlen(words);
    for (char *space = words; (space = strchr(space, ' '));)
        *space++ = '\0';
    CHECK_TEXT(python_script(words, end) ?: "none", expected);
    free(words);
}

static void test_script_is_found_among_options(void) {
    check_script("python a.py -m b", "a.py");
    check_script("python -uB -W ignore -Xdev -X importtime -Wmodule a.py", "a.py");
    check_script("python --check-hash-based-pycs never -- -a.py", "-a.py");
    check_script("python -um ocean.run b.py", "ocean.run");
    check_script("python -mocean", "ocean");
    check_script("python -m mpi4py -rc threads=0 -rc=a=b a.py", "a.py");
    check_script("python -m mpi4py.futures -m ocean", "ocean");
    const char *nameless[] = {
        "python",    "python -uc a.py", "python - a.py",           "python -m",
        "python -W", "python --",       "python -m mpi4py -c a.py"};
    for (size_t i = 0; i < LENGTH(nameless); i++)
        check_script(nameless[i], "none");
}

int main(void) {
    test_libraries_are_passed_over();
    test_bindings_and_starts_are_left_out();
    test_names_mean_nothing();
    test_installed_program_is_the_users();
    test_package_that_one_line_starts_is_the_users();
    test_package_that_many_lines_call_is_a_library();
    test_generated_code_is_passed_over();
    test_libraries_go_by_their_package();
    test_namesakes_are_told_apart();
    test_functions_share_a_line();
    test_script_is_found_among_options();
}
