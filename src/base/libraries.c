#include "base/libraries.h"

#include <string.h>

bool is_mpi_library(const char *path) {
    static const char *const prefixes[] = {
        "libmpi.so",  "libmpi_mpifh", "libmpi_usempi", "libmpi_cxx",  "libmpi_abi",  "libmpi_cray",
        "libmpi_gnu", "libmpi_intel", "libmpi_nvidia", "libmpi_aocc", "libmpi_ibm",  "libmpi_ilp64",
        "libmpich",   "libfmpich",    "libmpifort",    "libmpicxx",   "libopen-pal", "libopen-rte"};
    const char *name = basename(path), *suffix = strrchr(name, '.');
    for (size_t i = 0; i < LENGTH(prefixes); i++)
        if (!strncmp(name, prefixes[i], strlen(prefixes[i])))
            return true;
    return !strncmp(name, "mca_", strlen("mca_")) && suffix && !strcmp(suffix, ".so");
}
