#include "check.h"
#include "path_names.h"
#include "report/model/sites.h"

/* `frames` lists "module function" outermost first, with commas between. A function is absent in
 * stripped code, and "inner<outer" was inlined. Each function is at line 7 of NAME.c. */
static Id add_frames(Profile *profile, const char *frames) {
    char *copy = strdup(frames), *rest = copy;
    Id stack = NO_ID;
    for (char *functions; (functions = strsep(&rest, ","));) {
        Id module = profile_module(profile, strsep(&functions, " "), "");
        Id id = profile_frame(profile,
                              (Frame){.module = module, .offset = 0x10 + profile->frames.count});
        profile->frames.items[id].first_symbol = (Id)profile->symbols.count;
        for (char *name; (name = strsep(&functions, "<"));) {
            char *file = format_text("/src/%s.c", name);
            *VEC_ADD(profile->symbols) =
                (Symbol){profile_text(profile, name), profile_text(profile, file), 7};
            profile->frames.items[id].symbol_count++;
            free(file);
        }
        stack = profile_stack(profile, stack, id);
    }
    free(copy);
    return profile_path(profile, profile_leaf(profile, "MPI_Send", KIND_SEND, 0), stack, 0);
}

static const char *site_label(const Profile *profile, Id path) {
    return profile->sites.items[profile->paths.items[path].site].label;
}

static void check_path(const char *frames, const char *site, const char *joined_names) {
    Profile *profile = profile_new();
    *VEC_ADD(profile->settings) = "MPIPROF_SKIP=Recorded_*,libcomms.so";
    Id path = add_frames(profile, frames);
    profile_find_sites(profile);
    CHECK_TEXT(site_label(profile, path), site);
    check_path_names(profile, path, joined_names);
    profile_free(profile);
}

static void test_mpi_is_left_out(void) {
    check_path("app _start,libc.so.6 __libc_start_main,libc.so.6,app main,app step,"
               "/lib/libmpi_mpifh.so.40",
               "step (step.c:7)", "main;step");
    check_path("app main,app MPI::Comm::Send<step", "step (step.c:7)", "main;step");
    check_path("app main,app mpi_send_f08,app ompi_send_f,libtool.so MPI_Send", "main (main.c:7)",
               "main");
    check_path("app main,libmpi_utils.so mpi_send_halo", "mpi_send_halo (mpi_send_halo.c:7)",
               "main;mpi_send_halo");
}

static void test_wrapper_layers_are_passed_over(void) {
    check_path("app ESMCI::VMK::enter,app chem::run,app esmf_vmmod::esmf_vmbarrier,"
               "app ESMCI::VMK::barrier<c_esmc_vmbarrier",
               "chem::run (chem::run.c:7)",
               "ESMCI::VMK::enter;chem::run;esmf_vmmod::esmf_vmbarrier;c_esmc_vmbarrier;"
               "ESMCI::VMK::barrier");
    check_path("app main,libfiat.so", "main (main.c:7)", "main;libfiat.so+0x11");
    check_path("python3.11 Py_Main,/lib/mpi4py/MPI.so send,/lib/mpi4py/MPI.so pickle",
               "send (send.c:7)", "Py_Main;send;pickle");
}

static void test_stripped_program(void) {
    check_path("app,libc.so.6 __libc_start_main,libc.so.6,app,app", "app+0x14",
               "app+0x13;app+0x14");
}

static void check_name(const char *function, const char *shown) {
    Profile *profile = profile_new();
    add_frames(profile, "app f");
    profile->symbols.items[0].function = profile_text(profile, function);
    profile_find_sites(profile);
    CHECK_TEXT(profile->places.items[0].routine, shown);
    CHECK_TEXT(profile->sites.items[0].function, shown);
    profile_free(profile);
}

static void test_the_standard_library_has_short_names(void) {
    check_name("std::map<int, std::vector<double> >::find<long int>", "std::map<...>::find<...>");
    check_name("std::vector<int>::at", "std::vector<int>::at");
    check_name("std::operator<< <std::char_traits<char> >", "std::operator<< <...>");
    check_name("std::_Rb_tree_iterator<double>::operator->",
               "std::_Rb_tree_iterator<...>::operator->");
    check_name("std::unclosed<double", "std::unclosed<double");
    check_name("ocean::Grid<double, 3>::mix", "ocean::Grid<double, 3>::mix");
}

static void test_our_own_code_is_called_so(void) {
    Profile *profile = profile_new();
    add_frames(profile, "/opt/lib/mpiprof/mpich.so wrap_MPI_Test");
    profile_find_sites(profile);
    CHECK_TEXT(profile->places.items[0].routine, "(mpiprof)");
    CHECK_TEXT(module_name(profile, profile->frames.items[0].module), "mpiprof");
    profile_free(profile);
}

static void test_skip_setting(void) {
    setenv("MPIPROF_SKIP", "halo.c, swap", 1);
    check_path("app main,app halo,app comms::swap,app recorded_send,libcomms.so f",
               "main (main.c:7)", "main;halo;comms::swap;recorded_send;f");
    unsetenv("MPIPROF_SKIP");
}

static void test_paths_share_sites(void) {
    Profile *profile = profile_new();
    Id first = add_frames(profile, "app a,app send"),
       second = add_frames(profile, "app b,app send");
    Id overflow = profile_path(profile, 0, NO_ID, PATH_OVERFLOW);
    profile_find_sites(profile);
    CHECK_EQUAL(profile->paths.items[first].site, profile->paths.items[second].site);
    CHECK_TEXT(site_label(profile, overflow), "(overflow)");
    CHECK_EQUAL(profile->sites.count, 2);
    profile_free(profile);
}

static void test_libraries_are_passed_over(void) {
    static const char *const libraries[] = {"libhdf5_openmpi.so.103", "libnetcdff.so.7",
                                            "libpnetcdf.so.0", "libpetsc_real.so.3.18",
                                            "libscalapack-openmpi.so.2.2"};
    for (size_t i = 0; i < sizeof libraries / sizeof *libraries; i++) {
        char *frames = format_text("app main,app history,/lib/%s put", libraries[i]);
        check_path(frames, "history (history.c:7)", "main;history;put");
        free(frames);
    }
}

int main(void) {
    test_libraries_are_passed_over();
    test_mpi_is_left_out();
    test_wrapper_layers_are_passed_over();
    test_stripped_program();
    test_the_standard_library_has_short_names();
    test_our_own_code_is_called_so();
    test_skip_setting();
    test_paths_share_sites();
}
