/* Checks and seeded random numbers for the unit tests. A test program is a main() that calls its
 * tests; the first check that fails ends it. SEED=N in the environment tries other cases. */
#ifndef MPIPROF_CHECK_H
#define MPIPROF_CHECK_H

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static inline uint64_t check_seed(void) {
    const char *text = getenv("SEED");
    return text ? strtoull(text, NULL, 10) : 1;
}

#define CHECK_FAIL(format, ...)                                                                    \
    (fprintf(stderr, "%s:%d: %s (SEED=%llu): " format "\n", __FILE__, __LINE__, __func__,          \
             (unsigned long long)check_seed(), __VA_ARGS__),                                       \
     _Exit(EXIT_FAILURE))

#define CHECK(condition) ((condition) ? (void)0 : CHECK_FAIL("not true: %s", #condition))

/* For integers of any type. */
#define CHECK_EQUAL(actual, expected)                                                              \
    do {                                                                                           \
        long long got_ = (long long)(actual), wanted_ = (long long)(expected);                     \
        if (got_ != wanted_)                                                                       \
            CHECK_FAIL("%s is %lld, not %lld", #actual, got_, wanted_);                            \
    } while (0)

#define CHECK_TEXT(actual, expected)                                                               \
    do {                                                                                           \
        const char *got_ = (actual), *wanted_ = (expected);                                        \
        if (strcmp(got_, wanted_) != 0)                                                            \
            CHECK_FAIL("%s is \"%s\", not \"%s\"", #actual, got_, wanted_);                        \
    } while (0)

#define CHECK_CONTAINS(actual, part)                                                               \
    do {                                                                                           \
        const char *got_ = (actual), *wanted_ = (part);                                            \
        if (!strstr(got_, wanted_))                                                                \
            CHECK_FAIL("%s lacks \"%s\":\n%s", #actual, wanted_, got_);                            \
    } while (0)

/* SplitMix64. Start one with `Random random = {check_seed()};`. */
typedef struct {
    uint64_t state;
} Random;

static inline uint64_t random_next(Random *random) {
    uint64_t bits = random->state += 0x9e3779b97f4a7c15U;
    bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9U;
    bits = (bits ^ bits >> 27) * 0x94d049bb133111ebU;
    return bits ^ bits >> 31;
}

static inline uint64_t random_below(Random *random, uint64_t limit) {
    return random_next(random) % limit;
}

#endif
