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

static void put_group(Json *json, const RankGroup *group, unsigned absent) {
    bool present = group->compute.ranks;
    json_open(json, NULL, '[');
    json_count(json, NULL, group->compute.ranks);
    json_known(json, NULL, present, group->node);
    json_count(json, NULL, group->state);
    json_known(json, NULL, present, whole_number(group->compute.sum));
    json_known(json, NULL, present, group->transfer_ns);
    json_known(json, NULL, present && !(absent & ABSENT_WAITING), group->wait_ns);
    json_known(json, NULL, present, group->messages_sent);
    json_known(json, NULL, present, group->bytes_sent);
    json_known(json, NULL, group->peak_bytes, group->peak_bytes);
    if (group->compute.ranks > 1)
        json_count(json, NULL, group->compute.most);
    json_close(json, ']');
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
    json_count(json, "total", total);
    json_count(json, "width", UINT64_C(1) << shift);
    json_open_table(json, "entries",
                    "ranks node state compute_ns transfer_ns wait_ns messages_sent bytes_sent "
                    "peak_bytes most_compute_ns");
    for (size_t i = 0; i < count; i++)
        put_group(json, &groups[i], profile->absent);
    json_close_table(json);
    json_close(json, '}');
    free(groups);
}

void put_rank_groups(Json *json, const Summary *summary) {
    json_open(json, "groups", '{');
    put_groups(json, summary, false);
    put_groups(json, summary, true);
    json_close(json, '}');
    json_open(json, "states", '[');
    for (RankState state = 0; state < RANK_STATE_COUNT; state++)
        json_text(json, NULL, rank_state_names[state]);
    json_close(json, ']');
}
