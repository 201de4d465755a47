/* What a sample keeps of its pass, so that waiting can be charged to code.
 *
 * A pass is one go through a stretch: a thread computes from the end of one call that can wait to
 * the start of the next, and then waits in that call and in those that follow it at once. Its span
 * is the two together. Ranks that wait for each other have passes of one span, however differently
 * they divide it. The bins are stored in snapshots and profiles: never change them. */
#ifndef MPIPROF_PASSES_H
#define MPIPROF_PASSES_H

#include <stdint.h>

enum {
    BURST_GAP_PART = 8, /* a call follows "at once" within this part of the pass's compute */
    SPAN_BINS = 252,
    WAITED_BINS = 16,
    WHOLE_PASS = 1000000 /* the quantity `passes` counts in these parts */
};

/* Four bins to each power of two. Bin 0 is for samples that are in no pass. */
static inline uint32_t span_bin(uint64_t ns) {
    uint32_t shift = ns < 4 ? 0 : 61 - (uint32_t)__builtin_clzll(ns);
    return 4 * shift + (uint32_t)(ns >> shift);
}

/* The least span in a bin. */
static inline uint64_t span_bin_ns(uint32_t bin) {
    return bin < 4 ? bin : (uint64_t)(4 + bin % 4) << (bin / 4 - 1);
}

/* Bin b starts where waiting is (b/16)^2 of the span, so that slight waits are told apart too. */
static inline uint32_t waited_bin(uint64_t waited, uint64_t span) {
    uint64_t parts = (uint64_t)((unsigned __int128)waited * WAITED_BINS * WAITED_BINS / span);
    uint32_t bin = 0;
    while (bin + 1 < WAITED_BINS && (uint64_t)(bin + 1) * (bin + 1) <= parts)
        bin++;
    return bin;
}

/* A long pass gets more samples than a short one, so each stands for less of a pass. */
static inline uint64_t passes_in(uint64_t time, uint64_t compute) {
    return (uint64_t)(((unsigned __int128)time * WHOLE_PASS + compute / 2) / compute);
}

#endif
