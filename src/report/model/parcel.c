/* Whole numbers take seven bits to a byte, since most sums are zero or small. */
#include "report/model/parcel.h"

#include "report/model/census.h"

#include <string.h>

enum { MORE_FOLLOWS = 0x80, LONGEST_NUMBER = 10 };

/* Above any sum of squared times, and far enough below infinity to be squared again. */
static const double LARGEST_REAL = 1e60;

char *bytes_room(Bytes *bytes, size_t more) {
    if (bytes->count + more > bytes->capacity) {
        bytes->items = reallocate(bytes->items, 2 * bytes->capacity + more, 1);
        bytes->capacity = 2 * bytes->capacity + more;
    }
    return bytes->items + bytes->count;
}

void bytes_append(Bytes *bytes, const void *data, size_t count) {
    if (!count)
        return;
    memcpy(bytes_room(bytes, count), data, count);
    bytes->count += count;
}

Parcel parcel_to_pack(const Profile *profile, RankRange ranks, Bytes *packed) {
    return (Parcel){profile, ranks, .packed = packed};
}

Parcel parcel_to_unpack(const Profile *profile, RankRange ranks, const Bytes *packed) {
    const char *start = packed->count ? packed->items : "";
    return (Parcel){profile, ranks, .next = start, .end = start + packed->count};
}

void parcel_require(Parcel *parcel, bool condition) {
    if (condition || parcel->packed)
        return;
    parcel->is_spoilt = true;
    parcel->next = parcel->end;
}

static uint64_t spoil(Parcel *parcel) {
    parcel_require(parcel, false);
    return 0;
}

/* Gives what the other side adds, which in packing is nothing. */
static inline uint64_t exchange(Parcel *parcel, uint64_t own) {
    if (parcel->packed) {
        char *to = bytes_room(parcel->packed, LONGEST_NUMBER);
        for (; own >= MORE_FOLLOWS; own >>= 7)
            *to++ = (char)(own | MORE_FOLLOWS);
        *to++ = (char)own;
        parcel->packed->count = (size_t)(to - parcel->packed->items);
        return 0;
    }
    uint64_t other = 0;
    for (unsigned shift = 0; parcel->next < parcel->end && shift < 64; shift += 7) {
        uint64_t byte = (unsigned char)*parcel->next++;
        other |= (byte & ~MORE_FOLLOWS) << shift;
        if (byte < MORE_FOLLOWS)
            return other;
    }
    return spoil(parcel);
}

void parcel_agree(Parcel *parcel, uint64_t value) {
    parcel_require(parcel, exchange(parcel, value) == value);
}

void join_count(Parcel *parcel, uint64_t *sum) { *sum += exchange(parcel, *sum); }

void join_small_count(Parcel *parcel, uint32_t *sum) { *sum += (uint32_t)exchange(parcel, *sum); }

void join_most(Parcel *parcel, uint64_t *most) {
    uint64_t other = exchange(parcel, *most);
    *most = other > *most ? other : *most;
}

/* With its bytes reversed, a round number is a small one. */
void join_real(Parcel *parcel, double *sum) {
    uint64_t bits;
    double other;
    memcpy(&bits, sum, sizeof bits);
    bits = __builtin_bswap64(exchange(parcel, __builtin_bswap64(bits)));
    memcpy(&other, &bits, sizeof other);
    *sum += isless(fabs(other), LARGEST_REAL) ? other : (double)spoil(parcel);
}

/* These are times of single ranks, which are seldom round. */
void join_float(Parcel *parcel, float *sum) {
    float other = NAN;
    if (parcel->packed) {
        bytes_append(parcel->packed, sum, sizeof *sum);
        return;
    }
    if ((size_t)(parcel->end - parcel->next) >= sizeof other) {
        memcpy(&other, parcel->next, sizeof other);
        parcel->next += sizeof other;
    }
    *sum += isfinite(other) && other >= 0 ? other : (float)spoil(parcel);
}

uint64_t carry_number(Parcel *parcel, uint64_t own, uint64_t limit) {
    uint64_t other = exchange(parcel, own);
    return parcel->packed ? own : other < limit ? other : spoil(parcel);
}

void carry_id(Parcel *parcel, Id *id, size_t limit) { *id = (Id)carry_number(parcel, *id, limit); }

void carry_optional_id(Parcel *parcel, Id *id, size_t limit) {
    *id = (Id)carry_number(parcel, (Id)(*id + 1), limit + 1) - 1;
}

void carry_rank(Parcel *parcel, int32_t *rank) {
    RankRange range = parcel->ranks;
    *rank = range.first + (int32_t)carry_number(parcel, (uint64_t)(*rank - range.first),
                                                (uint64_t)(range.end - range.first));
    parcel_require(parcel, node_of_rank(parcel->profile, (size_t)*rank) != NO_ID);
}

size_t carry_row_count(Parcel *parcel, size_t own) {
    return carry_number(parcel, own, parcel->packed ? 0 : (size_t)(parcel->end - parcel->next));
}

void join_spread(Parcel *parcel, Spread *spread) {
    Spread other = parcel->packed ? *spread : (Spread){0};
    other.ranks = (uint32_t)carry_number(parcel, other.ranks,
                                         (uint64_t)(parcel->ranks.end - parcel->ranks.first) + 1);
    if (!other.ranks)
        return;
    JOIN_FIELD(parcel, other.sum);
    JOIN_FIELD(parcel, other.least);
    JOIN_FIELD(parcel, other.most);
    carry_rank(parcel, &other.least_rank);
    carry_rank(parcel, &other.most_rank);
    if (!is_unpacking(parcel))
        return;
    Spread ends = *spread;
    spread_add(&ends, other.least_rank, other.least);
    spread_add(&ends, other.most_rank, other.most);
    ends.sum = spread->sum + other.sum;
    ends.ranks = spread->ranks + other.ranks;
    *spread = ends;
}

#define CARRY_COUNT(field) JOIN_FIELD(parcel, other.field);
#define CARRY_BYTES CARRY_COUNT
#define CARRY_TIME CARRY_COUNT
#define CARRY_SQUARES CARRY_COUNT
#define CARRY_PATH(field)
#define CARRY_BY_UNIT(field, name, unit, ...) CARRY_##unit(field)
#define AS_CARRYING(...) STORED(CARRY_BY_UNIT, __VA_ARGS__)

void join_cell(Parcel *parcel, Cell *sum) {
    Cell other = parcel->packed ? *sum : (Cell){.compute_from = NO_ID};
    CALL_QUANTITIES(AS_CARRYING)
    SAMPLE_QUANTITIES(AS_CARRYING)
    JOIN_FIELD(parcel, other.wait_ns);
    if (is_unpacking(parcel))
        cell_add(sum, &other);
}

void join_region_totals(Parcel *parcel, RegionTotals *sum) {
    RegionTotals other = parcel->packed ? *sum : (RegionTotals){0};
    REGION_QUANTITIES(AS_CARRYING)
    JOIN_FIELD(parcel, other.threads);
    if (is_unpacking(parcel))
        region_totals_add(sum, &other);
}

void join_traffic(Parcel *parcel, Traffic *sum) {
    JOIN_FIELD(parcel, sum->messages);
    JOIN_FIELD(parcel, sum->bytes);
}
