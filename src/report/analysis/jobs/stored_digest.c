#include "report/analysis/jobs/stored_digest.h"

#include "analysis_edition.h"
#include "base/settings.h"
#include "report/formats/appendix.h"
#include "report/formats/postscript.h"

#include <stdlib.h>
#include <string.h>

enum { DIGEST_APPENDIX = 'J' };

static void carry_text(Parcel *parcel, Digest *digest, const char **text) {
    size_t length = carry_row_count(parcel, *text ? strlen(*text) : 0);
    if (parcel->packed) {
        bytes_append(parcel->packed, *text, length);
        return;
    }
    parcel_require(parcel, length <= (size_t)(parcel->end - parcel->next));
    length = parcel->is_spoilt ? 0 : length;
    *text = digest_text(digest, parcel->next, length);
    parcel->next += length;
}

static void carry_nodes(Parcel *parcel, Digest *digest) {
    PARCEL_ROWS (node, parcel, digest->nodes) {
        carry_text(parcel, digest, &node.name);
        JOIN_FIELD(parcel, node.mark);
        node.pace = carry_number(parcel, node.pace, UINT32_MAX);
        for (Amount amount = 0; amount < AMOUNT_COUNT; amount++)
            JOIN_FIELD(parcel, node.amounts[amount]);
        if (is_unpacking(parcel))
            *VEC_ADD(digest->nodes) = node;
    }
}

static void carry_findings(Parcel *parcel, Digest *digest) {
    PARCEL_ROWS (finding, parcel, digest->findings) {
        finding.kind = carry_number(parcel, finding.kind, FINDING_COUNT);
        carry_text(parcel, digest, &finding.routine);
        JOIN_FIELD(parcel, finding.gain_ns);
        if (is_unpacking(parcel))
            *VEC_ADD(digest->findings) = finding;
    }
}

/* The routines of findings may depend on MPIPROF_SKIP. A stored digest is for the job's own. */
static bool is_as_the_job_skipped(const Digest *digest) {
    const char *asked = setting_text(SETTING_SKIP);
    return !*asked || !strcmp(asked, digest->skipped);
}

static void carry_digest(Parcel *parcel, Digest *digest) {
    parcel_agree(parcel, ANALYSIS_EDITION);
    carry_text(parcel, digest, &digest->skipped);
    carry_text(parcel, digest, &digest->program);
    for (BatchFact fact = 0; fact < BATCH_FACT_COUNT; fact++)
        carry_text(parcel, digest, &digest->facts[fact]);
    uint64_t *numbers[] = {&digest->known,   &digest->is_partial,  &digest->ranks,
                           &digest->wall_ns, &digest->started_at,  &digest->run_ns,
                           &digest->calls,   &digest->command_hash};
    for (size_t i = 0; i < LENGTH(numbers); i++)
        JOIN_FIELD(parcel, *numbers[i]);
    carry_nodes(parcel, digest);
    carry_findings(parcel, digest);
}

static void write_digest(Digest *digest, Sink *sink, bool is_compressed) {
    Bytes packed = {0};
    Parcel parcel = parcel_to_pack(NULL, (RankRange){0}, &packed);
    carry_digest(&parcel, digest);
    if (is_compressed)
        appendix_write(sink, DIGEST_APPENDIX, &packed);
    else
        postscript_write(sink, &packed);
    free(packed.items);
}

void digest_store(const Summary *summary, Sink *sink, bool is_compressed) {
    Digest digest = digest_of(summary);
    if (is_as_the_job_skipped(&digest))
        write_digest(&digest, sink, is_compressed);
    digest_free(&digest);
}

bool digest_load(Digest *digest, int descriptor) {
    Bytes packed = {0};
    bool is_there =
        appendix_read(descriptor, DIGEST_APPENDIX, &packed) || postscript_read(descriptor, &packed);
    Parcel parcel = parcel_to_unpack(NULL, (RankRange){0}, &packed);
    if (is_there)
        carry_digest(&parcel, digest);
    bool holds = is_there && parcel_was_whole(&parcel) && is_as_the_job_skipped(digest);
    free(packed.items);
    if (!holds)
        digest_free(digest);
    return holds;
}
