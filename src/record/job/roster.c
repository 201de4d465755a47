#include "record/job/roster.h"

#include "base/clock.h"
#include "base/containers.h"
#include "record/front.h"
#include "record/job/pmi.h"
#include "record/job/pmix.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { WILL_ANSWER = 1, SIGNED = 2 };

static uint64_t own_number;
static uint64_t (*look_up)(int rank);

uint64_t random_number(void) {
    ClockReading now = clock_reading();
    uint64_t seed[] = {now.ticks, now.unix_ns, (uint64_t)getpid(), (uintptr_t)&now};
    return hash_bytes(seed, sizeof seed) >> 1;
}

bool job_tolerates_faults(void) {
    const bool *in_open_mpi = front->find("ompi_ftmpi_enabled");
    const char *in_mpich = getenv("MPIR_CVAR_ENABLE_FT");
    return (in_open_mpi && *in_open_mpi) || (in_mpich && strchr("1tTyY", *in_mpich) && *in_mpich);
}

static uint64_t own_signature(void) {
    return (own_number & ~(uint64_t)WILL_ANSWER) | SIGNED |
           (job_tolerates_faults() ? 0 : WILL_ANSWER);
}

void roster_sign(bool is_open_mpi) {
    own_number = random_number();
    pmix_put_on_commit(own_signature);
    if (!is_open_mpi)
        pmi_put(own_signature());
}

void roster_check(int world_size, bool has_world) {
    pmi_check_use(world_size);
    look_up = pmix_has_exchanged() ? pmix_get : has_world && pmi_has_exchanged() ? pmi_get : NULL;
}

void roster_close(void) { pmix_put_on_commit(NULL); }

bool roster_is_known(void) { return look_up; }
bool roster_expects(uint64_t signature) { return signature & WILL_ANSWER; }

uint64_t roster_signature(int rank) { return look_up(rank); }

int32_t roster_count(int world_size) {
    int32_t count = 0;
    for (int rank = 0; look_up && rank < world_size; rank++)
        count += look_up(rank) != 0;
    return count;
}
