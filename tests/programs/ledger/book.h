/* Random choices, and the ledger of what the profile should hold. */
#include <mpi.h>
#include <sched.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_RANKS = 8, MOST_FUNCTIONS = 400 };

/* Partners that are no ranks. That of a wait or test depends on timing, and is not compared. */
enum { NONE = MOST_RANKS, NOBODY, WILDCARD, UNCHECKED, PARTNERS };

static int me;
static uint64_t step_seed, shared_draws, own_draws;

static uint64_t mix(uint64_t a, uint64_t b) {
    uint64_t x = (a + 0x9e3779b97f4a7c15U) * 0xbf58476d1ce4e5b9U + b;
    x = (x ^ x >> 31) * 0x94d049bb133111ebU;
    return x ^ x >> 29;
}

static void begin_step(int seed, int step) {
    step_seed = mix((uint64_t)seed, (uint64_t)step);
    shared_draws = own_draws = 0;
}

/* A number below n that is the same on all ranks that have drawn as often in this step. */
static int shared(int n) { return (int)(mix(step_seed, shared_draws++) % (uint64_t)n); }

/* One that any rank can work out from a, b and c. */
static int agreed(int n, int a, int b, int c) {
    return (int)(mix(mix(mix(~step_seed, (uint64_t)a), (uint64_t)b), (uint64_t)c) % (uint64_t)n);
}

/* One of this rank's own. */
static int own(int n) { return agreed(n, -1, me, (int)own_draws++); }

typedef struct {
    long calls, messages_sent, bytes_sent, messages_received, bytes_received;
} Row;

static struct {
    const char *name;
    Row rows[PARTNERS];
} ledger[MOST_FUNCTIONS];

static const char *latest; /* the function that was called last */

static Row *row(const char *function, int partner) {
    int i = 0;
    while (ledger[i].name && strcmp(ledger[i].name, function) != 0)
        i++;
    ledger[i].name = function;
    return &ledger[i].rows[partner];
}

static void sent(int partner, long bytes) {
    row(latest, partner)->messages_sent += partner != NOBODY;
    row(latest, partner)->bytes_sent += partner != NOBODY ? bytes : 0;
}

static void received(int partner, long bytes) {
    row(latest, partner)->messages_received += partner != NOBODY;
    row(latest, partner)->bytes_received += partner != NOBODY ? bytes : 0;
}

static void called(const char *function, int partner, int result) {
    if (result != MPI_SUCCESS) {
        fprintf(stderr, "%s failed with %d\n", function, result);
        exit(1);
    }
    row(latest = function, partner)->calls++;
}

#define CALL_WITH(partner, function, ...) called(#function, partner, function(__VA_ARGS__))
#define CALL(function, ...) CALL_WITH(NONE, function, __VA_ARGS__)

/* Calls the function or its large-count form. */
#if MPI_VERSION >= 4
#define EITHER(partner, function, ...)                                                             \
    (own(2) ? CALL_WITH(partner, function, __VA_ARGS__)                                            \
            : CALL_WITH(partner, function##_c, __VA_ARGS__))
#else
#define EITHER CALL_WITH
#endif

/* Statuses are ignored half of the time, and otherwise start out as rubbish. */
static MPI_Status *some_statuses(void) {
    static MPI_Status statuses[8 * MOST_RANKS];
    return own(2) ? memset(statuses, 0x5a, sizeof statuses) : MPI_STATUSES_IGNORE;
}

static void write_ledger(void) {
    static const char *const words[] = {"none", "proc_null", "any", "*"};
    char text[32];
    snprintf(text, sizeof text, "expected.%d", me);
    FILE *file = fopen(text, "w");
    for (int i = 0; ledger[i].name; i++)
        for (int partner = 0; partner < PARTNERS; partner++) {
            const Row *r = &ledger[i].rows[partner];
            snprintf(text, sizeof text, "%d", partner);
            if (r->calls || r->messages_sent || r->messages_received)
                fprintf(file, "%s %d %s %ld %ld %ld %ld %ld\n", ledger[i].name, me,
                        partner < NONE ? text : words[partner - NONE], r->calls, r->messages_sent,
                        r->bytes_sent, r->messages_received, r->bytes_received);
        }
    fclose(file);
}
