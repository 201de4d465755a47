#include "base/libraries.h"

#include <string.h>

static bool starts_with_any(const char *text, const char *const *prefixes, size_t count) {
    for (size_t i = 0; i < count; i++)
        if (!strncmp(text, prefixes[i], strlen(prefixes[i])))
            return true;
    return false;
}

bool is_mpi_library(const char *path) {
    static const char *const prefixes[] = {
        "libmpi.so",  "libmpi_mpifh", "libmpi_usempi", "libmpi_cxx",  "libmpi_abi",  "libmpi_cray",
        "libmpi_gnu", "libmpi_intel", "libmpi_nvidia", "libmpi_aocc", "libmpi_ibm",  "libmpi_ilp64",
        "libmpich",   "libfmpich",    "libmpifort",    "libmpicxx",   "libopen-pal", "libopen-rte"};
    const char *name = basename(path), *suffix = strrchr(name, '.');
    if (starts_with_any(name, prefixes, LENGTH(prefixes)))
        return true;
    return !strncmp(name, "mca_", strlen("mca_")) && suffix && !strcmp(suffix, ".so");
}

bool is_c_library(const char *path) {
    static const char *const prefixes[] = {"libc.so",     "libc-2.",  "libpthread.",
                                           "libpthread-", "ld-linux", "ld-musl"};
    return starts_with_any(basename(path), prefixes, LENGTH(prefixes));
}

bool is_openmp_library(const char *path) {
    static const char *const prefixes[] = {"libgomp.", "libgomp-", "libomp.",  "libomp-",
                                           "libiomp5", "libnvomp", "libcraymp"};
    return starts_with_any(basename(path), prefixes, LENGTH(prefixes));
}

bool is_openmp_function(const char *name) {
    static const char *const prefixes[] = {"GOMP_", "gomp_", "__kmp", "kmp_flag"};
    return starts_with_any(name, prefixes, LENGTH(prefixes));
}
