#include "report/views/part.h"

#include "report/model/scan.h"

void part_start(Part *part, Profile *profile, bool compresses, FILE *out, Bytes *memory) {
    *part = (Part){profile, compresses, .sink = sink_new(out, memory)};
    part->writer = xml_writer_new(profile, &part->sink, compresses);
    part->summary = summary_new(profile);
}

void part_free(Part *part) {
    summary_free(part->summary);
    xml_writer_free(part->writer);
    sink_free(&part->sink);
    *part = (Part){0};
}

static void add_rank(void *context, RankDetail *detail) {
    Part *part = context;
    xml_write_rank(part->writer, detail);
    summary_add_rank(part->summary, detail);
}

bool part_scan(Part *part) {
    sink_switch(&part->sink, part->compresses ? AS_ROWS : AS_IT_IS);
    bool scanned = profile_scan(part->profile, add_rank, part);
    sink_switch(&part->sink, AS_IT_IS);
    return scanned;
}

static void join(Part *part, Parcel *parcel) {
    xml_join_totals(part->writer, parcel);
    summary_join(part->summary, parcel);
}

void part_pack(Part *part, RankRange ranks, Bytes *packed) {
    Parcel parcel = parcel_to_pack(part->profile, ranks, packed);
    join(part, &parcel);
}

bool part_join(Part *part, RankRange ranks, const Bytes *packed) {
    Parcel parcel = parcel_to_unpack(part->profile, ranks, packed);
    join(part, &parcel);
    return parcel_was_whole(&parcel) ||
           profile_fail(part->profile, "the sums of ranks %d to %d do not fit the others",
                        ranks.first, ranks.end - 1);
}
