/* The cause of a job's end, whatever the nodes' clocks say. */
#include "check.h"
#include "report/analysis/ending.h"

#include <signal.h>

enum { NODES = 4, PER_NODE = 2, RANKS = NODES * PER_NODE };
#define MS INT64_C(1000000)

typedef struct {
    RankState state;
    int code;
} End;

static Random chance;

static int64_t between(int64_t least, int64_t most) {
    return least + (int64_t)random_below(&chance, (uint64_t)(most - least + 1));
}

/* `first` ends after 60 s, and the others up to 2 s later. Ranks enter MPI_Init up to 5 s apart,
 * and leave it up to 50 ms apart. */
static Profile *ended_job(int first, End cause, End sequel, int64_t least_lag_ms, bool skewed) {
    Profile *profile = profile_new();
    int64_t skew = 0;
    for (int i = 0; i < RANKS; i++) {
        if (i % PER_NODE == 0) {
            *VEC_ADD(profile->nodes) = profile_format(profile, "node%d", i / PER_NODE);
            skew = skewed ? (i / PER_NODE * 100000 - between(0, 90000)) * MS * (first % 2 ? 1 : -1)
                          : 0;
        }
        int64_t entered = between(0, 5000) * MS, left = between(6000, 6050) * MS;
        int64_t ended = (60000 + (i == first ? 0 : between(least_lag_ms, 2000))) * MS;
        End end = i == first ? cause : sequel;
        *VEC_ADD(profile->ranks) =
            (Rank){.state = end.state,
                   .end_code = end.code,
                   .node = (Id)(i / PER_NODE),
                   .started_at = (uint64_t)(1000000000 * MS + skew + entered),
                   .init_ns = (uint64_t)(left - entered),
                   .wall_ns = (uint64_t)(ended - entered)};
    }
    return profile;
}

static void check_cause(End cause, End sequel, int64_t least_lag_ms, const char *expected) {
    for (int turn = 0; turn < 400; turn++) {
        int first = (int)between(0, RANKS - 1);
        Profile *profile = ended_job(first, cause, sequel, least_lag_ms, turn % 2);
        Sentences sentences = {0};
        describe_ending(profile, &sentences);
        CHECK_CONTAINS(sentences.items[0], expected);
        if (cause.code != SIGTERM)
            CHECK_CONTAINS(sentences.items[0], profile_format(profile, "Rank %d on", first));
        free(sentences.items);
        profile_free(profile);
    }
}

int main(void) {
    const End term = {RANK_SIGNALLED, SIGTERM}, aborted = {RANK_ABORTED, 1};
    chance = (Random){check_seed()};
    check_cause((End){RANK_SIGNALLED, SIGSEGV}, term, 1, "got SIGSEGV");
    check_cause((End){RANK_SIGNALLED, SIGFPE}, aborted, 1, "got SIGFPE");
    check_cause((End){RANK_EXITED, 3}, term, 1, "exited with status 3");
    check_cause(aborted, term, 1, "aborted with code 1");
    check_cause(aborted, aborted, 100, "aborted with code 1");
    check_cause((End){RANK_STALE, 0}, term, 1, "stopped without a word");
    check_cause(term, aborted, 1100, "stopped by SIGTERM");
    return 0;
}
