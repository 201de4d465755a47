/* What a rank can learn about its job from the launcher, before MPI starts. */
#ifndef MPIPROF_JOB_H
#define MPIPROF_JOB_H

#include "pmpi/base.h"

#include <stdlib.h>

/* Equal in all ranks of one MPI_COMM_WORLD, and different in any other. */
uint64_t job_identity(void);

/* 0 if the launcher does not say. */
static inline int job_launched_rank(void) {
    static const char *const names[] = {"PMIX_RANK", "PMI_RANK", "PALS_RANKID", "SLURM_PROCID"};
    for (size_t i = 0; i < LENGTH(names); i++) {
        const char *rank = getenv(names[i]);
        if (rank)
            return (int)strtol(rank, NULL, 10);
    }
    return 0;
}

/* Reads up to size - 1 bytes and ends them with a zero. Safe in a signal handler. */
size_t read_small_file(const char *path, char *text, size_t size);

#endif
