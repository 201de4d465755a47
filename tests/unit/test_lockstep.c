/* The sampler's watch for loops that keep step with the kernel's tick. */
#include "check.h"
#include "record/samples/lockstep.h"

enum { TICK = 4000000, LATENCY = 10000 };

static Random dice;

/* Each turn begins with an MPI call, and takes `turn_ns` and up to `noise_ns` more. */
static bool is_noticed(Lapse turn_ns, Lapse noise_ns, int signals) {
    Lockstep step = {0};
    Lapse call = 0, next_call = 0, tick = TICK / 9;
    while (signals--) {
        tick += TICK * (Lapse)(2 + random_below(&dice, 3));
        Lapse now = tick + (Lapse)random_below(&dice, LATENCY);
        while (next_call <= now) {
            call = next_call;
            next_call += turn_ns + (Lapse)random_below(&dice, (uint64_t)noise_ns + 1);
        }
        if (lockstep_is_sure(&step, lockstep_repeats(&step, now - call, TICK)))
            return true;
    }
    return false;
}

int main(void) {
    dice = (Random){check_seed()};
    for (Lapse turn_ms = 1; turn_ms <= 8; turn_ms *= 2) {
        CHECK(is_noticed(turn_ms * 1000000, 0, 20));
        CHECK(!is_noticed(turn_ms * 1000000, 400000 * turn_ms, 20000));
    }
    CHECK(is_noticed(10000000, 0, 500));
    CHECK(!is_noticed(100000, 10000, 20000));
    return EXIT_SUCCESS;
}
