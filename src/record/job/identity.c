#include "record/job/identity.h"

#include "base/containers.h"
#include "record/job/pmi.h"
#include "record/job/pmix.h"
#include "record/job/roster.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static bool identified = true;

static uint64_t fold(uint64_t hash, const char *text) {
    return scatter(hash) ^ (text ? hash_bytes(text, strlen(text)) : 0);
}

/* The first variable must be set; the second tells apart jobs that share its value. */
static uint64_t from_variables(const char *first, const char *second) {
    return getenv(first) ? fold(fold(0, getenv(first)), getenv(second)) : 0;
}

/* A namespace is made of the launcher's host and process id, which containers can repeat. */
static uint64_t from_pmix(void) {
    uint64_t name = from_variables("PMIX_NAMESPACE", "OMPI_MCA_orte_precondition_transports");
    return name && roster_is_known() ? name ^ roster_signature(0) : name;
}

static uint64_t from_scheduler(void) {
    static const char *const names[][2] = {{"PALS_APID", "PBS_JOBID"},
                                           {"ALPS_APP_ID", "PBS_JOBID"},
                                           {"FLUX_JOB_ID", "FLUX_KVS_NAMESPACE"},
                                           {"SLURM_STEP_ID", "SLURM_JOB_ID"}};
    for (size_t i = 0; i < LENGTH(names); i++) {
        uint64_t hash = from_variables(names[i][0], names[i][1]);
        if (hash) /* a requeued job keeps its ids */
            return fold(hash, getenv("SLURM_RESTART_COUNT"));
    }
    return 0;
}

/* Any variable may be left over from an outer job, so the one that counts is that of the channel
 * through which this MPI was started. */
static uint64_t from_launcher(bool is_open_mpi) {
    uint64_t hash = is_open_mpi || pmix_is_used() ? from_pmix() : fold(0, pmi_job_name());
    return hash ? hash : from_scheduler();
}

uint64_t job_identity(int world_size, bool is_open_mpi) {
    uint64_t hash = world_size > 1 ? from_launcher(is_open_mpi) : random_number();
    identified = hash;
    return hash ? (scatter(hash) + (uint64_t)world_size) << 1 >> 1 : random_number();
}

bool job_is_identified(void) { return identified; }

uint64_t node_identity(uint64_t job) {
    char host[HOST_NAME_MAX + 1] = "";
    gethostname(host, sizeof host - 1);
    /* No two launchers that live at one time have the same address. */
    return fold(fold(job, host), pmix_is_used() ? getenv("PMIX_SERVER_URI2") : NULL);
}
