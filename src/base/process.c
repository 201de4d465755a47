#include "base/process.h"

#include "base/environment.h"
#include "base/own_io.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

int launched_rank(void) {
    static const char *const names[] = {"PMIX_RANK", "PMI_RANK", "PALS_RANKID", "SLURM_PROCID"};
    for (size_t i = 0; i < LENGTH(names); i++) {
        const char *rank = environment_value(names[i]);
        if (rank)
            return (int)strtol(rank, NULL, 10);
    }
    return 0;
}

size_t read_small_file(const char *path, char *text, size_t size) {
    size_t used = 0;
    int file = open(path, O_RDONLY | O_CLOEXEC);
    for (ssize_t got; file >= 0 && (got = own_read(read(file, text + used, size - 1 - used))) > 0;)
        used += (size_t)got;
    if (file >= 0)
        close(file);
    text[used] = '\0';
    return used;
}

static bool is_preloaded(const char *library) {
    const char *preloads = environment_value("LD_PRELOAD");
    return preloads && strstr(preloads, library);
}

bool is_under_valgrind(void) { return is_preloaded("vgpreload_core"); }
bool is_under_memcheck(void) { return is_preloaded("vgpreload_memcheck"); }
