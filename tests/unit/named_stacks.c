#include "named_stacks.h"

#include <stdlib.h>

Id named_stack(Profile *profile, const char *names) {
    char *copy = format_text("%s", names), *rest = copy;
    Id stack = NO_ID;
    for (char *name; (name = strsep(&rest, ";"));) {
        const char *file = strchr(name, ':') ? strsep(&name, ":") : "model";
        Id id = profile_frame(profile, (Frame){.module = profile_module(profile, file, ""),
                                               .offset = hash_bytes(name, strlen(name)) >> 8,
                                               .into_function = 1});
        profile->frames.items[id].first_symbol = (Id)profile->symbols.count;
        profile->frames.items[id].symbol_count = 1;
        *VEC_ADD(profile->symbols) =
            (Symbol){profile_text(profile, name), profile_text(profile, ""), 0};
        stack = profile_stack(profile, stack, id);
    }
    free(copy);
    return stack;
}

Sample *add_samples(Simulation *job, int32_t rank, uint32_t thread, const char *names,
                    uint64_t ms) {
    Profile *profile = job->profile;
    Id leaf = profile_activity(profile, ACTIVITY_COMPUTE);
    Sample *sample = VEC_ADD(job->ranks[rank].detail.samples);
    *sample = (Sample){profile_path(profile, leaf, named_stack(profile, names), 0),
                       NO_ID,
                       NO_ID,
                       thread,
                       .time_ns = ms * 1000000,
                       .samples = ms,
                       .cpu_ns = ms * 1000000};
    profile->flags |= IMAGE_SAMPLED;
    return sample;
}

void put_to_sleep(Simulation *job, Sample *sample) {
    sample->path = profile_path(job->profile, profile_activity(job->profile, ACTIVITY_BLOCKED),
                                job->profile->paths.items[sample->path].stack, 0);
    sample->cpu_ns = 0;
}
