/* spool DIRECTORY COUNT: writes the profiles of a simulated centre. Its 64 nodes, of which n21 is
 * slow, run 5 programs on 4 to 256 ranks. One run in 97 is held up by its output. */
#include "../tests/unit/batch_job.h"
#include "base/base.h"
#include "base/text.h"
#include "report/views/publish.h"

enum { HOSTS = 64, SLOW_HOST = 21, DAYS = 30, JANUARY_2026 = 1767225600 };

static const BatchJob programs[] = {
    {"gchp", "ann", "chemistry", .nodes = 6, .steps = 20, .heavy_place = 3, .io_ms = 5},
    {"nemo", "bo", "ocean", .nodes = 2, .steps = 30, .root_ms = 40},
    {"wrf", "cyril", "weather", .nodes = 4, .steps = 20, .io_ms = 8},
    {"regrid", "ann", "chemistry", .nodes = 1, .steps = 5, .io_ms = 60},
    {"icon", "dee", "weather", .nodes = HOSTS, .steps = 4}};

static void write_job(const char *directory, int number, Random *random) {
    bool is_large = number % 50 == 49;
    BatchJob spec = programs[is_large ? LENGTH(programs) - 1 : (size_t)number % 4];
    spec.first_host = (int)random_below(random, (uint64_t)HOSTS - (uint64_t)spec.nodes + 1);
    spec.slow_host = SLOW_HOST;
    spec.io_ms += number % 97 == 96 ? 300 : 0;
    spec.started_at = (JANUARY_2026 + random_below(random, (uint64_t)DAYS * 86400)) * NS_PER_SECOND;
    Simulation *job = play_batch_job(spec, random);
    Summary *summary = finish(job);
    char *path = format_text("%s/%s.%d.%d.mpiprof.xml", directory, spec.program, job->size, number);
    FILE *out = fopen(path, "w");
    CHECK(out && profile_write(job->profile, false, out) && fclose(out) == 0);
    free(path);
    discard(job, summary);
}

int main(int argc, char **argv) {
    CHECK(argc == 3);
    Random random = {check_seed()};
    for (int number = 0; number < strtol(argv[2], NULL, 10); number++)
        write_job(argv[1], number, &random);
    return 0;
}
