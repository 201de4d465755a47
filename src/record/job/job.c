#include "record/job/job.h"

#include "base/clock.h"
#include "base/containers.h"
#include "base/log.h"
#include "base/process.h"

#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

static uint64_t fold(uint64_t hash, const char *text) {
    return scatter(hash) ^ (text ? hash_bytes(text, strlen(text)) : 0);
}

/* The first variable must be set; the second tells apart jobs that share its value. */
static uint64_t from_variables(const char *first, const char *second) {
    return getenv(first) ? fold(fold(0, getenv(first)), getenv(second)) : 0;
}

/* MPICH's launcher names the job only on the command line of each node's proxy. */
static uint64_t from_hydra_proxy(void) {
    const char *channel = getenv("PMI_FD");
    struct ucred proxy;
    socklen_t size = sizeof proxy;
    char path[64], words[4096];
    if (!channel ||
        getsockopt((int)strtol(channel, NULL, 10), SOL_SOCKET, SO_PEERCRED, &proxy, &size) != 0)
        return 0;
    JOIN(path, "/proc/", decimal(proxy.pid).text, "/cmdline");
    const char *end = words + read_small_file(path, words, sizeof words);
    uint64_t hash = 0;
    for (const char *word = words, *next; (next = word + strlen(word) + 1) < end; word = next)
        if (!strcmp(word, "--control-port") || !strcmp(word, "--pgid"))
            hash = fold(hash, next);
    return hash;
}

uint64_t job_identity(void) {
    /* Launchers come before schedulers: mpirun within a Slurm job has a step on each node. */
    uint64_t candidates[] = {
        from_variables("PMIX_NAMESPACE", "OMPI_MCA_orte_precondition_transports"),
        from_variables("I_MPI_HYDRA_UUID", "HYDRA_BSTRAP_PGID"),
        from_hydra_proxy(),
        from_variables("PMI_PORT", "PMI_SPAWNED"),
        from_variables("PALS_APID", "PBS_JOBID"),
        from_variables("ALPS_APP_ID", "PBS_JOBID"),
        from_variables("FLUX_JOB_ID", "FLUX_KVS_NAMESPACE"),
        from_variables("SLURM_STEP_ID", "SLURM_JOB_ID"),
    };
    for (size_t i = 0; i < LENGTH(candidates); i++)
        if (candidates[i])
            return candidates[i] >> 1;
    return scatter(clock_reading().unix_ns ^ (uint64_t)getpid() << 40) >> 1;
}
