/* The sums over a range of ranks, as bytes that can be joined to the sums of the ranks before them.
 *
 * One function describes each kind of sum, and serves both ways. Given a parcel that is being
 * packed it writes the fields that it names, and changes nothing. Given one that is being unpacked
 * it reads them in the same order, and joins each to its field:
 *
 *     VEC_EACH (row, summary->functions)        rows that both sides have
 *         JOIN_FIELD(parcel, row->calls);
 *     PARCEL_RANKS (rank, parcel)               a row for each rank
 *         JOIN_FIELD(parcel, summary->ranks.items[rank].io_ns);
 *     PARCEL_ROWS (row, parcel, table->rows) {  rows that come and go; `row` is a copy, or zeros
 *         carry_id(parcel, &row.path, profile->paths.count);
 *         JOIN_FIELD(parcel, row.time_ns);
 *         if (is_unpacking(parcel))
 *             add_row(table, row);
 *     }
 *
 * A parcel may come from a file, so unpacking checks all that it reads. Once anything is wrong the
 * parcel is spoilt: the rest reads as zeros, and the sums are good only for freeing. */
#ifndef MPIPROF_PARCEL_H
#define MPIPROF_PARCEL_H

#include "report/model/profile.h"
#include "report/model/spread.h"

typedef VEC(char) Bytes;

/* Makes room for `more` bytes past the count, and gives their address. */
char *bytes_room(Bytes *bytes, size_t more);
void bytes_append(Bytes *bytes, const void *data, size_t count);

typedef struct {
    int32_t first, end; /* `end` is past the last */
} RankRange;

typedef struct {
    const Profile *profile;
    RankRange ranks;
    Bytes *packed;          /* NULL when unpacking */
    const char *next, *end; /* of what is left to unpack */
    bool is_spoilt;
} Parcel;

Parcel parcel_to_pack(const Profile *profile, RankRange ranks, Bytes *packed); /* it appends */
Parcel parcel_to_unpack(const Profile *profile, RankRange ranks, const Bytes *packed);

/* Whether a value that was just read may be used. */
static inline bool is_unpacking(const Parcel *parcel) {
    return !parcel->packed && !parcel->is_spoilt;
}

static inline bool parcel_was_whole(const Parcel *parcel) {
    return !parcel->is_spoilt && parcel->next == parcel->end;
}

/* Spoils a parcel that is being unpacked, unless the condition holds. */
void parcel_require(Parcel *parcel, bool condition);

/* Spoils it unless both sides give the same value. */
void parcel_agree(Parcel *parcel, uint64_t value);

void join_count(Parcel *parcel, uint64_t *sum);
void join_small_count(Parcel *parcel, uint32_t *sum);
void join_real(Parcel *parcel, double *sum);
void join_float(Parcel *parcel, float *sum);
void join_spread(Parcel *parcel, Spread *spread);
void join_cell(Parcel *parcel, Cell *sum); /* but for its key and compute_from */
void join_region_totals(Parcel *parcel, RegionTotals *sum);
void join_traffic(Parcel *parcel, Traffic *sum);

/* clang-format off */
#define JOIN_FIELD(parcel, field)                                                                        \
    _Generic((field), uint64_t: join_count, uint32_t: join_small_count, double: join_real,         \
             float: join_float, Spread: join_spread, Cell: join_cell,                              \
             RegionTotals: join_region_totals, Traffic: join_traffic)(parcel, &(field))
/* clang-format on */

void join_most(Parcel *parcel, uint64_t *most);

/* Values that are not sums: unpacking replaces them. An Id or a number is below `limit`. */
uint64_t carry_number(Parcel *parcel, uint64_t own, uint64_t limit); /* gives the packed one */
void carry_id(Parcel *parcel, Id *id, size_t limit);
void carry_optional_id(Parcel *parcel, Id *id, size_t limit);
void carry_rank(Parcel *parcel, int32_t *rank); /* one of the range that is not missing */

/* The number of rows that follow. Each takes a byte at least, which bounds a false one. */
size_t carry_row_count(Parcel *parcel, size_t own);

#define PARCEL_RANKS(rank, parcel)                                                                 \
    for (int32_t rank = (parcel)->ranks.first; rank < (parcel)->ranks.end; rank++)

#define PARCEL_ROWS(row, parcel, vec)                                                              \
    for (size_t count_ = carry_row_count(parcel, (vec).count), at_ = 0;                            \
         at_ < count_ && !(parcel)->is_spoilt; at_++)                                              \
        for (__typeof__(*(vec).items) row = (parcel)->packed ? (vec).items[at_]                    \
                                                             : (__typeof__(row)){0},               \
                                      *once_ = &row;                                               \
             once_; once_ = NULL)

#endif
