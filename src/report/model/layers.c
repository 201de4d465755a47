#include "report/model/layers.h"

#include "base/libraries.h"
#include "base/settings.h"
#include "report/model/census.h"
#include "report/model/scripts.h"

#include <ctype.h>
#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    Layer layer;
    const char *patterns; /* globs, separated by commas */
} Rule;

#define OWN_LIBRARIES "libmpiprof.so*,*/lib/mpiprof/*.so"

/* A pattern with a slash is matched against the whole path, any other against the base name. */
static const Rule library_rules[] = {
    {LAYER_MPI, OWN_LIBRARIES ",libdarshan*,libmpiP.*,libipm.*,libipmf.*,"
                              "libmpitrace*,libscorep_*,libTAU*,libdlb_mpi*"},
    {LAYER_RUNTIME, "python,python[0-9]*,libpython*,*/lib-dynload/*,libffi.*,"
                    "libstdc++*,libgfortran*"},
    {LAYER_RUNTIME,
     "libm.so*,libm-2.*,libmvec*,libgcc_s*,libquadmath*,linux-vdso*,[[]vdso],libz.so*,"
     "libifcore*,libimf.*,libsvml.*,libintlc.*,libirc.*,libflang*,libpgmath*,libnvf.*"},
    {LAYER_RUNTIME,
     "lib*openblas*,libblas.*,libcblas.*,liblapack*,libblis*,libflexiblas*,libarmpl*,"
     "libmkl_[adgirtv]*,libmkl_core*,libmkl_seq*,libmkl_mc*,libfftw3.*,libfftw3[flq].*,libxsmm*"},
    {LAYER_RUNTIME, "libz-*,libzstd*,libbz2*,liblzma*,liblz4*,libsz.*,libaec*,libblosc*,libsnappy*,"
                    "libdeflate*,libzfp*,libopenjp2*,libjasper*,libh5*,lib__nch5*"},
    {LAYER_WRAPPER, "*/mpi4py/*,libfiat*,libboost_mpi*,libeckit_mpi*"},
    {LAYER_WRAPPER, "libhdf5*,libnetcdf*,libpnetcdf*,libpetsc[._]*,libscalapack*,libblacs*,"
                    "libmkl_scalapack*,libmkl_blacs*"},
};

static const Rule function_rules[] = {
    {LAYER_STARTUP, "_start,__libc_start_*,start_thread"},
    {LAYER_MPI, "MPI::*,PMPI::*,MPIR_*,mpi_f08::*"},
    {LAYER_RUNTIME,
     "std::*,__gnu_cxx::*,_gfortran*,_intel_fast_*,__intel_*,__svml_*,__libm_*,"
     "mkl_blas_*,mkl_lapack_*,[sdcz]gemm_,[sdcz]gemm_kernel*,[sdcz]gemv_,[sdcz]trsm_"},
    {LAYER_RUNTIME, "__Pyx_*"}, /* what Cython copies into each module */
    {LAYER_WRAPPER, "mpl_*,gstats_barrier*,eckit::mpi::*,fckit_mpi_module::*"}, /* ECMWF */
    {LAYER_WRAPPER, "ESMCI::VMK::*,ESMCI::VM::*,c_esmc_vm*,ESMC_VM*,esmf_vmmod::*"},
    {LAYER_WRAPPER, "mapl_commsmod::*,mapl_comms::*"},
    {LAYER_WRAPPER, "MPIU_*,MPIULong_*,PetscMPI*"},
    {LAYER_WRAPPER, "boost::mpi::*,__pyx_*6mpi4py*"},
    {LAYER_WRAPPER, "mpp_mod::*,lib_mpp::*,mo_mpi::*,shr_mpi_mod::*"}, /* FMS, NEMO, ICON, CESM */
};

/* What a compiler inlines from its own headers. */
static const Rule file_rules[] = {
    {LAYER_RUNTIME, "*/include/c++/*,*/lib/gcc/*/include/*,*/lib/clang/*,/usr/include/*bits/*"},
    {LAYER_RUNTIME, "*/include/python3*/*"},
};

struct Layers {
    char *skipped;       /* the user's patterns */
    Index mpi_functions; /* the profile's, in lower case */
    Layer *of_module;
    Index texts; /* the addresses of the function and file names judged so far */
    VEC(Layer) of_text;
};

static bool matches(const char *patterns, const char *text, int flags) {
    char glob[256];
    for (const char *next = patterns; *(next += strspn(next, ", "));) {
        size_t length = strcspn(next, ", ");
        if (length < sizeof glob) {
            *(char *)mempcpy(glob, next, length) = '\0';
            if (!fnmatch(glob, strchr(glob, '/') ? text : basename(text), flags))
                return true;
        }
        next += length;
    }
    return false;
}

bool is_own_library(const char *path) { return matches(OWN_LIBRARIES, path, 0); }

/* Users may leave out a routine's module or class, and Fortran has no case. */
static bool is_skipped(const Layers *layers, const char *text) {
    const char *scope_end = strrchr(text, ':');
    return matches(layers->skipped, text, FNM_CASEFOLD) ||
           (scope_end && matches(layers->skipped, scope_end + 1, FNM_CASEFOLD));
}

static Layer apply_rules(const Layers *layers, const Rule *rules, size_t count, const char *text) {
    for (size_t i = 0; i < count; i++)
        if (matches(rules[i].patterns, text, 0))
            return rules[i].layer;
    return is_skipped(layers, text) ? LAYER_SKIPPED : LAYER_USER;
}
#define APPLY_RULES(layers, rules, text)                                                           \
    apply_rules(layers, rules, sizeof(rules) / sizeof *(rules), text)

static char *lower_case(const char *text) {
    char *copy = format_text("%s", text);
    for (char *letter = copy; *letter; letter++)
        *letter = (char)tolower((unsigned char)*letter);
    return copy;
}

/* Whether `name` is a binding, or another tool's wrapper, of an MPI function that was called.
 * A prefix would not do: programs have routines with names such as mpi_halo_exchange. */
static bool is_binding(const Layers *layers, const char *name) {
    static const char *const suffixes[] = {"", "_f", "_f08", "_f08ts", "_fts", "_cdesc", "_c"};
    char *lower = lower_case(name);
    const char *stem = lower + (strncmp(lower, "__wrap_", 7) ? 0 : 7);
    stem += *stem == 'p' || *stem == 'o';
    for (char *end = lower + strlen(lower); end > stem && end[-1] == '_';)
        *--end = '\0';
    bool found = false;
    for (size_t i = 0; !found && i < sizeof suffixes / sizeof *suffixes; i++) {
        size_t length = strlen(stem), suffix = strlen(suffixes[i]);
        found = length > suffix && !strcmp(stem + length - suffix, suffixes[i]) &&
                index_find(&layers->mpi_functions, stem, length - suffix) != NO_ID;
    }
    free(lower);
    return found;
}

static Layer judge_library(const Layers *layers, const char *path) {
    if (is_c_library(path))
        return LAYER_STARTUP;
    if (is_openmp_library(path))
        return LAYER_RUNTIME;
    return is_mpi_library(path) ? LAYER_MPI : APPLY_RULES(layers, library_rules, path);
}

bool is_users_library(const char *path) {
    return judge_library(&(Layers){.skipped = (char[]){""}}, path) == LAYER_USER;
}

static Layer judge_function(const Layers *layers, const char *name) {
    if (is_openmp_function(name))
        return LAYER_RUNTIME;
    return is_binding(layers, name) ? LAYER_MPI : APPLY_RULES(layers, function_rules, name);
}

static Layer judge_file(const Layers *layers, const char *file) {
    return *file ? APPLY_RULES(layers, file_rules, file) : LAYER_USER;
}

static Layer judge_once(Layers *layers, const char *text,
                        Layer (*judge)(const Layers *, const char *)) {
    uintptr_t key[] = {(uintptr_t)text, (uintptr_t)judge};
    Id id = index_add(&layers->texts, key, sizeof key);
    if (id == layers->of_text.count)
        *VEC_ADD(layers->of_text) = judge(layers, text);
    return layers->of_text.items[id];
}

static const char *recorded_skip(const Profile *profile) {
    const char *name = settings[SETTING_SKIP].name;
    size_t length = strlen(name);
    VEC_EACH (setting, profile->settings)
        if (!strncmp(*setting, name, length) && (*setting)[length] == '=')
            return *setting + length + 1;
    return "";
}

Layers *layers_new(const Profile *profile) {
    Layers *layers = allocate(1, sizeof *layers);
    const char *asked = profile->hearsay ? profile->hearsay->skipped : setting_text(SETTING_SKIP);
    layers->skipped = format_text("%s,%s", recorded_skip(profile), asked);
    VEC_EACH (function, profile->leaves) {
        char *name = lower_case(function->name);
        index_add(&layers->mpi_functions, name, strlen(name));
        free(name);
    }
    layers->of_module = allocate(profile->modules.count, sizeof *layers->of_module);
    for (Id id = 0; id < profile->modules.count; id++)
        layers->of_module[id] = judge_library(layers, profile->modules.items[id].path);
    scripts_judge_modules(profile, layers->of_module);
    return layers;
}

void layers_free(Layers *layers) {
    free(layers->skipped);
    free(layers->of_module);
    free(layers->of_text.items);
    index_free(&layers->mpi_functions);
    index_free(&layers->texts);
    free(layers);
}

static Layer lower_of(Layer a, Layer b) { return a < b ? a : b; }

Layer layer_of(Layers *layers, const Frame *frame, const Symbol *symbol) {
    Layer layer = frame->module == NO_ID ? LAYER_USER : layers->of_module[frame->module];
    if (symbol && frame->kind == FRAME_PYTHON)
        return is_skipped(layers, symbol->function) ? lower_of(layer, LAYER_SKIPPED) : layer;
    if (symbol && layer > LAYER_RUNTIME && !strcmp(symbol->function, LINKER_STUB))
        return LAYER_RUNTIME;
    if (symbol && layer >= LAYER_SKIPPED && *symbol->function)
        layer = lower_of(layer, judge_once(layers, symbol->function, judge_function));
    if (symbol && layer >= LAYER_SKIPPED)
        layer = lower_of(layer, judge_once(layers, symbol->file, judge_file));
    return layer;
}
