#include "report/model/counts.h"

#include "base/events.h"
#include "report/model/spread.h"

#include <string.h>

static uint64_t scaled(uint64_t count, uint64_t whole_ns, uint64_t missed_ns) {
    if (!missed_ns)
        return count;
    return whole_number((double)count * ratio((double)whole_ns, (double)(whole_ns - missed_ns)) +
                        0.5);
}

static CountSum sum_of(Count count) {
    if (count.missed_ns && count.missed_ns >= count.enabled_ns)
        return (CountSum){0, count.missed_ns, count.missed_ns, count.missed_ns};
    return (CountSum){scaled(count.count, count.enabled_ns, count.missed_ns), count.enabled_ns,
                      count.missed_ns, 0};
}

CounterSum counter_sum_of(const RegionCount *count) {
    return (CounterSum){sum_of(count->outside), sum_of(count->in_mpi), 1};
}

static void add_side(CountSum *sum, const CountSum *more) {
    sum->count += more->count;
    sum->enabled_ns += more->enabled_ns;
    sum->missed_ns += more->missed_ns;
    sum->unseen_ns += more->unseen_ns;
}

void counter_sum_add(CounterSum *sum, const CounterSum *more) {
    add_side(&sum->outside, &more->outside);
    add_side(&sum->in_mpi, &more->in_mpi);
    sum->parts += more->parts;
}

CountSum count_sum_whole(const CounterSum *sum) {
    CountSum whole = sum->outside;
    add_side(&whole, &sum->in_mpi);
    return whole;
}

uint64_t count_value(const CountSum *sum) {
    return count_is_known(sum) ? scaled(sum->count, sum->enabled_ns, sum->unseen_ns) : 0;
}

IpcPair ipc_pair(const Profile *profile) {
    const char *const *names = profile->counters.items;
    for (Id cycles = 0; cycles < profile->counters.count; cycles++) {
        if (event_meaning(names[cycles]) != COUNTS_CYCLES)
            continue;
        for (Id other = 0; other < profile->counters.count; other++)
            if (event_meaning(names[other]) == COUNTS_INSTRUCTIONS &&
                !strcmp(event_suffix(names[other]), event_suffix(names[cycles])))
                return (IpcPair){other, cycles};
    }
    return (IpcPair){NO_ID, NO_ID};
}

double ipc_of(IpcPair pair, const CounterSum *sums, bool in_mpi) {
    if (pair.cycles == NO_ID || sums[pair.instructions].parts != sums[pair.cycles].parts)
        return NAN;
    const CounterSum *above = &sums[pair.instructions], *below = &sums[pair.cycles];
    const CountSum *instructions = in_mpi ? &above->in_mpi : &above->outside;
    uint64_t cycles = count_value(in_mpi ? &below->in_mpi : &below->outside);
    return cycles && count_is_known(instructions)
               ? (double)count_value(instructions) / (double)cycles
               : NAN;
}
