#include "record/job/roll_call.h"

#include "base/clock.h"
#include "base/settings.h"
#include "record/job/directory.h"

#include <string.h>
#include <unistd.h>

static bool known_without_asking(void) {
    return node_holds_job() || setting_number(SETTING_ALL_RANKS);
}

static Verdict read_verdict(void) {
    char value[8];
    if (!output_read_mark("verdict", value, sizeof value))
        return UNDECIDED;
    return strcmp(value, "all") ? SOME_ABSENT : ALL_PRESENT;
}

/* Nodes may count differently, but only the first to set the mark decides. */
bool roll_call_try(void) {
    if (node_holds_job() || read_verdict() != UNDECIDED)
        return true;
    if (output_count_ranks() != node->world_size)
        return false;
    output_mark("verdict", "all");
    unlink(node->signpost);
    return true;
}

static Verdict ask_other_nodes(uint64_t patience_ns) {
    uint64_t deadline = monotonic_ns() + patience_ns;
    while (!roll_call_try() && monotonic_ns() < deadline)
        sleep_ns(20 * NS_PER_MS);
    output_mark("verdict", "some");
    return read_verdict() == ALL_PRESENT ? ALL_PRESENT : SOME_ABSENT;
}

bool roll_call_all_present(uint64_t patience_ns) {
    Verdict verdict = __atomic_load_n(&node->verdict, __ATOMIC_ACQUIRE);
    if (verdict == UNDECIDED) {
        Verdict own = known_without_asking() ? ALL_PRESENT : ask_other_nodes(patience_ns);
        if (__atomic_compare_exchange_n(&node->verdict, &verdict, own, false, __ATOMIC_ACQ_REL,
                                        __ATOMIC_ACQUIRE))
            verdict = own;
    }
    return verdict == ALL_PRESENT;
}

bool roll_call_stands(void) { return known_without_asking() || read_verdict() == ALL_PRESENT; }
