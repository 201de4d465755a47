#include "report/model/detail.h"

#include <math.h>
#include <stdlib.h>

/* A least value means nothing in a record that has counted nothing. */
#define JOIN_SUM(field) sum->field += more->field;
#define JOIN_MOST(field) sum->field = more->field > sum->field ? more->field : sum->field;
#define JOIN_LEAST(field)                                                                          \
    sum->field = has_more && (is_first || more->field < sum->field) ? more->field : sum->field;
#define JOIN_NONE(field)
#define JOIN_BY_RULE(field, name, unit, rule, ...) JOIN_##rule(field)
#define AS_JOIN(...) STORED(JOIN_BY_RULE, __VA_ARGS__)

void cell_add(Cell *sum, const Cell *more) {
    bool is_first = !sum->calls, has_more = more->calls;
    if (more->compute_ns >= sum->compute_ns)
        sum->compute_from = more->compute_from;
    CALL_QUANTITIES(AS_JOIN)
    SAMPLE_QUANTITIES(AS_JOIN)
    sum->wait_ns += more->wait_ns;
}

void region_totals_add(RegionTotals *sum, const RegionTotals *more) {
    bool is_first = !sum->entries, has_more = more->entries;
    REGION_QUANTITIES(AS_JOIN)
    sum->threads += more->threads;
}

#define COPY(field, ...) .field = sample->field,
#define AS_COPY(...) STORED(COPY, __VA_ARGS__)

Cell cell_of_sample(const Sample *sample) {
    return (Cell){.key = {sample->path, sample->before, NO_ID, sample->region, PARTNER_NONE,
                          SIZE_NONE, sample->thread},
                  .time_weight = sample->weight,
                  .compute_weight = 1,
                  .time_ns = sample->time_ns,
                  .compute_from = NO_ID,
                  SAMPLE_QUANTITIES(AS_COPY)};
}

void rank_detail_clear(RankDetail *detail) {
#define CLEAR(array) detail->array.count = 0;
    RANK_DETAIL_ARRAYS(CLEAR)
    detail->dropped_events = 0;
}

void rank_detail_free(RankDetail *detail) {
#define FREE(array) free(detail->array.items);
    RANK_DETAIL_ARRAYS(FREE)
    *detail = (RankDetail){0};
}

double cell_jitter_ns(const Cell *cell) {
    double sum = (double)cell->compute_ns;
    double excess = (double)cell->calls * cell->compute_squares - sum * sum;
    return excess > 0 ? sqrt(excess) : 0;
}
