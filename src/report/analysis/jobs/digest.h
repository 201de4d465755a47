/* The few figures of one profile that a survey of many needs. */
#ifndef MPIPROF_DIGEST_H
#define MPIPROF_DIGEST_H

#include "base/batch.h"
#include "report/analysis/jobs/paces.h"

/* What adds up over nodes and over jobs. */
typedef enum {
    AMOUNT_RANKS,
    AMOUNT_CORES,
    AMOUNT_RANK_NS,
    /* Nanoseconds of one core. All but the first are parts of it, and do not overlap. */
    AMOUNT_HELD,
    AMOUNT_USEFUL, /* but for this, which is the first times the efficiency */
    AMOUNT_LOST_WAITING,
    AMOUNT_LOST_IO,
    AMOUNT_LOST_IDLE,
    /* The PlainSums. */
    AMOUNT_CALLS,
    AMOUNT_MPI_NS,
    AMOUNT_WAIT_NS,
    AMOUNT_MESSAGES_SENT,
    AMOUNT_BYTES_SENT,
    AMOUNT_BYTES_RECEIVED,
    AMOUNT_IO_NS,
    AMOUNT_IDLE_NS,
    AMOUNT_COUNT
} Amount;

typedef struct {
    const char *name;
    /* To tell the same run in another file. */
    uint64_t mark;
    /* How long its ranks compute, where the job's middle node has EVEN_PACE; 0 if not comparable.
     */
    uint64_t pace;
    uint64_t amounts[AMOUNT_COUNT];
} NodeShare;

typedef struct {
    uint64_t kind;       /* FindingKind */
    const char *routine; /* that it blames, or else in which it shows; or empty */
    uint64_t gain_ns;    /* of wall time */
} BriefFinding;

/* All zeros is an empty one. Its strings are its own, and empty where nothing was recorded. */
typedef struct {
    const char *program; /* "ocean+ice" for coupled ones */
    const char *facts[BATCH_FACT_COUNT];
    const char *skipped; /* the job's MPIPROF_SKIP */
    uint64_t known;      /* a bit for each Amount that the profile records */
    uint64_t is_partial, ranks, started_at, wall_ns, run_ns;
    uint64_t command_hash;
    uint64_t calls; /* but for polls that found nothing: a measure of the work done */
    VEC(NodeShare) nodes;
    VEC(BriefFinding) findings;
    Index texts;
} Digest;

Digest digest_of(const Summary *summary);
void digest_free(Digest *digest);

/* The digest's copy of the first `length` bytes. */
const char *digest_text(Digest *digest, const char *text, size_t length);

static inline bool digest_knows(const Digest *digest, Amount amount) {
    return digest->known >> amount & 1;
}

double digest_total(const Digest *digest, Amount amount);

#endif
