#include "report/formats/read_ahead.h"

#include "report/formats/conveyor.h"

#include <stdlib.h>

typedef struct {
    Profile *profile;
    const DetailSource *source;
    Conveyor *conveyor;
    RankDetail slots[CONVEYOR_SLOTS];
    bool scanned;
} Scan;

/* The source goes on with the arrays that the slot had. */
static void hand_over(void *context, RankDetail *detail) {
    Scan *scan = context;
    RankDetail *slot = &scan->slots[conveyor_free_slot(scan->conveyor)], used = *slot;
    *slot = *detail;
    *detail = used;
    detail->rank = slot->rank;
    conveyor_pass_on(scan->conveyor);
}

static void read_ranks(Conveyor *conveyor, void *context) {
    Scan *scan = context;
    scan->conveyor = conveyor;
    scan->scanned = scan->source->scan(scan->profile, scan->source->state, hand_over, scan);
}

static bool scan_ahead(Profile *profile, void *source, RankVisitor *visit, void *context) {
    Scan scan = {profile, .source = source};
    Conveyor *conveyor = conveyor_start(read_ranks, &scan);
    for (int slot; (slot = conveyor_next(conveyor)) != NO_SLOT;)
        visit(context, &scan.slots[slot]);
    conveyor_stop(conveyor);
    for (int slot = 0; slot < CONVEYOR_SLOTS; slot++)
        rank_detail_free(&scan.slots[slot]);
    return scan.scanned;
}

static void close_source(void *state) {
    DetailSource *source = state;
    source->close(source->state);
    free(source);
}

void read_ahead_attach(Profile *profile) {
    DetailSource *source = allocate(1, sizeof *source);
    *source = profile->source;
    profile->source = (DetailSource){scan_ahead, close_source, source};
}
