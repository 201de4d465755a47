#include "report/analysis/sums/own_times.h"

#include <stdlib.h>

const char *own_routine_name(const CodeTree *code, Id node) {
    const Place *place = own_place(code, own_routine_of(code, node));
    return place ? place->routine : NULL;
}

static OwnTime *row_of(OwnTimes *times, CodeTree *code, Id path) {
    const char *name = own_routine_name(code, code_of_path(code, path));
    OwnTime *row = VEC_FOR_KEY(times->rows, times->names, name);
    row->routine = name;
    row->path = path;
    return row;
}

void own_times_add_rank(OwnTimes *times, CodeTree *code, const RankDetail *detail) {
    VEC(Id) seen = {0};
    VEC_EACH (sample, detail->samples) {
        if (!sample->weight || !sample->time_ns)
            continue;
        OwnTime *row = row_of(times, code, sample->path);
        if (!row->rank_ns)
            *VEC_ADD(seen) = (Id)(row - times->rows.items);
        row->rank_ns += sample->weight * (double)sample->time_ns;
        row->samples += (double)sample->samples;
    }
    VEC_EACH (id, seen) {
        OwnTime *row = &times->rows.items[*id];
        spread_add(&row->time, detail->rank, whole_number(row->rank_ns));
        row->rank_ns = 0;
    }
    free(seen.items);
}

void own_times_join(OwnTimes *times, CodeTree *code, Parcel *parcel) {
    for (size_t i = 0, count = carry_row_count(parcel, times->rows.count); i < count; i++) {
        Id path = parcel->packed ? times->rows.items[i].path : 0;
        carry_id(parcel, &path, parcel->profile->paths.count);
        if (parcel->is_spoilt)
            return;
        OwnTime *row = row_of(times, code, path);
        JOIN_FIELD(parcel, row->time);
        JOIN_FIELD(parcel, row->samples);
    }
}

void own_times_free(OwnTimes *times) {
    free(times->rows.items);
    index_free(&times->names);
}
