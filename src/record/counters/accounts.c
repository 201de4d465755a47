#include "record/counters/accounts.h"

#include "record/store.h"

enum { CHAIN_BITS = 10 };

static uint32_t event_count;
static ImageCounts *outside_regions;
static Ref *chains; /* of records, by a hash of their region */

static ImageCounts *add_record(Ref region, Need need) {
    ImageCounts head = {.region = region, .event_count = event_count};
    return store_add(RECORD_COUNTS, &head, sizeof head,
                     sizeof head + 2 * sizeof(ImageCount) * event_count, need);
}

bool accounts_open(const EventPlan *plan) {
    event_count = (uint32_t)plan->event_count;
    chains = store_allocate_lasting(sizeof *chains << CHAIN_BITS, ESSENTIAL);
    if (!chains || !(outside_regions = add_record(0, ESSENTIAL)))
        return false;
    for (size_t i = 0; i < event_count; i++)
        store_fact(FACT_COUNTER, plan->events[i].name);
    return true;
}

/* Two threads may each add a record for one region; readers sum them. */
static ImageCounts *record_for(Ref region) {
    Ref *chain = &chains[scatter(region) >> (64 - CHAIN_BITS)];
    for (Ref ref = __atomic_load_n(chain, __ATOMIC_ACQUIRE); ref;) {
        ImageCounts *known = record_at(ref);
        if (known->region == region)
            return known;
        ref = known->next;
    }
    ImageCounts *added = add_record(region, DETAIL);
    if (!added) {
        NOTE_ONCE("Past the cap on memory (MPIPROF_MEMORY), the counters of new regions count as "
                  "outside any region.");
        return outside_regions;
    }
    while (!__atomic_compare_exchange_n(chain, &added->next, ref_of(added), true, __ATOMIC_RELEASE,
                                        __ATOMIC_ACQUIRE))
        continue;
    return added;
}

INLINE void add(uint64_t *sum, uint64_t more) {
    if (more)
        __atomic_add_fetch(sum, more, __ATOMIC_RELAXED);
}

void accounts_add(Ref region, bool in_mpi, const ImageCount *counts) {
    ImageCounts *record = region ? record_for(region) : outside_regions;
    ImageCount *sums = record->counts + (in_mpi ? event_count : 0);
    for (size_t i = 0; i < event_count; i++) {
        add(&sums[i].count, counts[i].count);
        add(&sums[i].enabled_ns, counts[i].enabled_ns);
        add(&sums[i].missed_ns, counts[i].missed_ns);
    }
}
