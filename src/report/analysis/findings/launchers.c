#include "report/analysis/findings/launchers.h"

#include <fnmatch.h>

static const char *open_mpi_option(Profile *profile, uint32_t threads, bool by_cpu) {
    if (by_cpu)
        return profile_format(profile, "`mpirun --use-hwthread-cpus --map-by slot:PE=%u`", threads);
    return threads == 1
               ? "`mpirun --map-by core --bind-to core`"
               : profile_format(profile, "`mpirun --map-by slot:PE=%u --bind-to core`", threads);
}

const char *binding_option(Profile *profile, const NodeBinding *node, uint32_t threads) {
    const NodeShape *shape = &node->shape;
    uint32_t cpus_per_core = shape->node_cores ? shape->node_cpus / shape->node_cores : 1;
    uint64_t wanted = (uint64_t)shape->ranks * threads;
    bool by_cpu = wanted > shape->given_cores && wanted <= shape->given_cpus;
    switch (node->machine ? node->machine->launcher : LAUNCHER_UNKNOWN) {
    case LAUNCHER_OPEN_MPI:
        return open_mpi_option(profile, threads, by_cpu);
    case LAUNCHER_HYDRA:
        return profile_format(profile, "`mpiexec -bind-to %s:%u`", by_cpu ? "hwthread" : "core",
                              threads);
    case LAUNCHER_INTEL: /* its domains count hardware threads */
        return profile_format(profile, "`I_MPI_PIN=1 I_MPI_PIN_DOMAIN=%u`",
                              by_cpu ? threads : threads * cpus_per_core);
    case LAUNCHER_SRUN:
        return profile_format(profile, "`srun --cpus-per-task=%u %s`", threads,
                              by_cpu              ? "--cpu-bind=threads"
                              : cpus_per_core > 1 ? "--threads-per-core=1"
                                                  : "--cpu-bind=cores");
    default:
        return "the launcher's options for binding";
    }
}

const char *confining_setting(const Profile *profile) {
    static const char *const patterns[] = {"OMP_PROC_BIND=master*", "OMP_PROC_BIND=primary*",
                                           "OMP_PLACES=*[0-9]*", "GOMP_CPU_AFFINITY=?*",
                                           "KMP_AFFINITY=*proclist*"};
    VEC_EACH (setting, profile->settings)
        for (size_t i = 0; i < LENGTH(patterns); i++)
            if (!fnmatch(patterns[i], *setting, FNM_CASEFOLD))
                return *setting;
    return NULL;
}
