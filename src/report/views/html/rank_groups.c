#include "report/model/labels.h"
#include "report/views/html/page_data.h"

#include <stdlib.h>

enum { MOST_RANK_GROUPS = 16384, MOST_NODE_GROUPS = 4096 };

/* Ranks that are not missing. */
typedef struct {
    Spread compute;
    uint64_t transfer_ns, wait_ns, messages_sent, bytes_sent, peak_bytes;
    Id node;         /* of the first */
    RankState state; /* of the first that did not finalize, if any */
} RankGroup;

unsigned grouping_shift(size_t count, size_t limit) {
    unsigned shift = 0;
    while (count > limit << shift)
        shift++;
    return shift;
}

static void add_rank(RankGroup *group, int32_t number, const Rank *rank, const RankTotals *totals) {
    if (!group->compute.ranks)
        group->node = rank->node;
    if (group->state == RANK_MISSING || group->state == RANK_FINALIZED)
        group->state = rank->state;
    spread_add(&group->compute, number, totals->compute_ns);
    group->transfer_ns += totals->transfer_ns;
    group->wait_ns += totals->wait_ns;
    group->messages_sent += totals->messages_sent;
    group->bytes_sent += totals->bytes_sent;
    if (rank->peak_resident_bytes > group->peak_bytes)
        group->peak_bytes = rank->peak_resident_bytes;
}

static void put_group(Grid *grid, const RankGroup *group, unsigned absent) {
    bool present = group->compute.ranks;
    GRID_PUT(grid, as_count(group->compute.ranks), known_if(present, as_id(group->node)),
             as_id(group->state), known_if(present, as_time(group->compute.sum)),
             known_if(present, as_count(group->transfer_ns)),
             known_if(present && !(absent & ABSENT_WAITING), as_count(group->wait_ns)),
             known_if(present, as_count(group->messages_sent)),
             known_if(present, as_count(group->bytes_sent)),
             known_if(group->peak_bytes, as_count(group->peak_bytes)),
             known_if(group->compute.ranks > 1, as_count(group->compute.most)));
}

static void put_groups(Json *json, const Summary *summary, bool by_node) {
    const Profile *profile = summary->profile;
    size_t total = by_node ? profile->nodes.count : profile->ranks.count;
    unsigned shift = grouping_shift(total, by_node ? MOST_NODE_GROUPS : MOST_RANK_GROUPS);
    size_t count = (total + ((size_t)1 << shift) - 1) >> shift;
    RankGroup *groups = allocate(count, sizeof *groups);
    for (size_t i = 0; i < profile->ranks.count; i++) {
        const Rank *rank = &profile->ranks.items[i];
        if (rank->state != RANK_MISSING)
            add_rank(&groups[(by_node ? rank->node : i) >> shift], (int32_t)i, rank,
                     &summary->ranks.items[i]);
    }
    json_open(json, by_node ? "node" : "rank", '{');
    json_put(json, "total", as_count(total));
    json_put(json, "width", as_count(UINT64_C(1) << shift));
    Grid grid =
        grid_within(json, "entries",
                    "ranks|node|state|compute_ns|transfer_ns|wait_ns|messages_sent|bytes_sent|"
                    "peak_bytes|most_compute_ns");
    for (size_t i = 0; i < count; i++)
        put_group(&grid, &groups[i], profile->absent);
    grid_end(&grid);
    json_close(json, '}');
    free(groups);
}

void put_rank_groups(Json *json, const Summary *summary) {
    json_open(json, "groups", '{');
    put_groups(json, summary, false);
    put_groups(json, summary, true);
    json_close(json, '}');
    json_texts(json, "states", rank_state_names, RANK_STATE_COUNT);
}
