#include "batch_job.h"

#include "base/text.h"

static void describe(Simulation *job, const BatchJob *spec) {
    Profile *profile = job->profile;
    profile->flags |= IMAGE_SAMPLED;
    profile->producer = profile_text(profile, "mpiprof " MPIPROF_VERSION);
    for (int node = 0; node < spec->nodes; node++)
        profile->nodes.items[node] = profile_format(profile, "n%d", spec->first_host + node);
    VEC_EACH (rank, profile->ranks) {
        rank->program = rank->command = profile_text(profile, spec->program);
        rank->started_at = spec->started_at;
    }
    if (spec->user)
        *VEC_ADD(profile->settings) = profile_format(profile, "USER=%s", spec->user);
    if (spec->account)
        *VEC_ADD(profile->settings) = profile_format(profile, "PBS_ACCOUNT=%s", spec->account);
}

Simulation *play_batch_job(BatchJob spec, Random *random) {
    Simulation *job = simulate(spec.nodes * RANKS_A_NODE);
    describe(job, &spec);
    Id dynamics = routine(job, "dynamics", ACTIVITY_COMPUTE),
       chemistry = routine(job, "chemistry", ACTIVITY_COMPUTE),
       diagnose = routine(job, "diagnose", ACTIVITY_COMPUTE),
       output = routine(job, "write_history", ACTIVITY_IO),
       sum = call_site(job, "MPI_Allreduce", KIND_REDUCTION, "step", 10);
    for (int step = 0; step < spec.steps; step++) {
        for (int32_t rank = 0; rank < job->size; rank++) {
            int place = rank / RANKS_A_NODE;
            double ms = MILLISECONDS * (spec.scale ? spec.scale : 1) *
                        (1 + (double)random_below(random, 20) / 1000) *
                        (spec.slow_host && spec.first_host + place == spec.slow_host ? 1.4 : 1);
            spend(job, rank, dynamics, 60 * ms);
            spend(job, rank, chemistry, (place && place == spec.heavy_place ? 80 : 40) * ms);
            spend(job, rank, diagnose, rank ? 0 : spec.root_ms * ms);
            spend(job, rank, output, spec.io_ms * MILLISECONDS);
        }
        collective(job, job->size, sum, 8, 10 * MICROSECONDS);
    }
    return job;
}
