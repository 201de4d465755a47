/* How one quantity differs between ranks. All zeros is an empty one. */
#ifndef MPIPROF_SPREAD_H
#define MPIPROF_SPREAD_H

#include <math.h>
#include <stdint.h>

typedef struct {
    double sum;
    uint64_t least, most;
    int32_t least_rank, most_rank; /* the lowest, where several tie */
    uint32_t ranks;
} Spread;

static inline void spread_add(Spread *spread, int32_t rank, uint64_t value) {
    if (!spread->ranks || value < spread->least) {
        spread->least = value;
        spread->least_rank = rank;
    }
    if (!spread->ranks || value > spread->most) {
        spread->most = value;
        spread->most_rank = rank;
    }
    spread->sum += (double)value;
    spread->ranks++;
}

/* 0 where there is nothing to divide by: a job may run with floating-point traps on. */
static inline double ratio(double part, double whole) { return whole > 0 ? part / whole : 0; }

static inline uint64_t less_by(uint64_t amount, uint64_t part) {
    return amount > part ? amount - part : 0;
}

/* Damaged input can hold any number, and converting one that is out of range is undefined. */
static inline uint64_t whole_number(double value) {
    return value > 1e19 ? UINT64_C(10000000000000000000) : value > 0 ? (uint64_t)value : 0;
}

/* The standard deviation of `count` values. */
static inline double deviation_of(uint64_t count, uint64_t sum, double squares) {
    double mean = ratio((double)sum, (double)count);
    return sqrt(fmax(0, ratio(squares, (double)count) - mean * mean));
}

static inline double spread_mean(const Spread *spread) { return ratio(spread->sum, spread->ranks); }

/* What perfect balance would save. As a share of the total, it is the UNBAL of ECMWF's GSTATS. */
static inline double spread_excess(const Spread *spread) {
    double excess = (double)spread->most - spread_mean(spread);
    return excess > 0 ? excess : 0;
}

#endif
