#include "pmpi/run/invitation.h"

#include "base/log.h"
#include "base/settings.h"
#include "pmpi/run/awaiting.h"
#include "pmpi/run/word.h"
#include "record/job/marks.h"
#include "record/job/roster.h"
#include "record/job/signpost.h"

#include <stdlib.h>

/* For a yes to cross the network. Only a node that cannot read the no waits this long. */
#define DELIVERY_NS (20 * NS_PER_SECOND)

/* The name is known from the signpost. A message this short does not wait for its receiver. */
#define YES_BYTES (offsetof(Word, xml) + 1)

static Word word;

/* A no costs little, but for MPIPROF_SYNC. A file system takes longer to show a larger job. */
static uint64_t patience_ns(void) {
    uint64_t ranks = (uint64_t)node->world_size;
    return setting_number(SETTING_SYNC) ? 2 * NS_PER_SECOND + ranks * 5 * NS_PER_MS
                                        : NS_PER_SECOND / 2 + ranks * NS_PER_MS / 10;
}

static uint32_t ranks_answering(void) {
    return __atomic_load_n(&node->ranks_answering, __ATOMIC_ACQUIRE);
}

/* The first verdict on a node stands. */
static Verdict settle(Verdict verdict) {
    Verdict earlier = UNDECIDED;
    return __atomic_compare_exchange_n(&node->verdict, &earlier, verdict, false, __ATOMIC_ACQ_REL,
                                       __ATOMIC_ACQUIRE)
               ? verdict
               : earlier;
}

static void note_answer(void *counts, int32_t speaker, uint32_t ranks) {
    uint32_t *count = (uint32_t *)counts + speaker;
    *count = ranks > *count ? ranks : *count;
}

static bool all_have_answered(const Signpost *signpost, uint32_t *counts) {
    int64_t total = ranks_answering();
    if (total < node->world_size && signpost->call == CALL_OPEN)
        tally_read(decimal((int64_t)signpost->invitation).text, note_answer, counts);
    for (int rank = 0; rank < node->world_size; rank++)
        total += counts[rank];
    return total == node->world_size;
}

/* The deadline is set before the invitation can be read, and checked after the last file operation,
 * so every node that was counted is still listening. */
static bool count_answers(Signpost *signpost, uint32_t *counts) {
    uint64_t deadline = monotonic_ns() + signpost->patience_ns;
    if (signpost->call == CALL_OPEN)
        signpost_write(*signpost);
    for (Patience patience = {.left_ns = signpost->patience_ns};
         !all_have_answered(signpost, counts);)
        if (monotonic_ns() > deadline || !patience_nap(&patience))
            return false;
    return monotonic_ns() <= deadline || ranks_answering() == (uint32_t)node->world_size;
}

static void send_yes(const Signpost *signpost, const uint32_t *counts) {
    int tag = word_tag(signpost->invitation);
    for (int rank = 1; rank < node->world_size; rank++)
        if (counts[rank])
            word_send(&word, YES_BYTES, rank, tag);
}

static void invite(void) {
    enum { TRIES = 3 };
    Signpost signpost = {.call = node->leads && node->signpost[0] ? CALL_OPEN : CALL_NOT_YET,
                         .invitation = random_number(),
                         .patience_ns = patience_ns()};
    signpost_point(&signpost);
    uint32_t *counts = calloc((size_t)node->world_size, sizeof *counts);
    bool everyone = counts && count_answers(&signpost, counts);
    word_of_agreement(&word);
    if (settle(everyone ? word.verdict : APART) != APART) {
        send_yes(&signpost, counts);
        signpost_remove();
    } else if (signpost.call == CALL_OPEN) {
        signpost.call = CALL_CLOSED;
        for (int tries = 0; tries < TRIES && !signpost_write(signpost); tries++)
            continue;
    }
    free(counts);
}

static bool await_invitation(Signpost *signpost) {
    for (Patience patience = {.left_ns = patience_ns()};
         node->signpost[0] && !node->leads && !node_has_rank_0();) {
        if (signpost_read(signpost, false) && signpost->call != CALL_NOT_YET)
            return signpost->call == CALL_OPEN;
        if (!patience_nap(&patience))
            break;
    }
    return false;
}

static Verdict listen_for(uint64_t ns, int tag, uint64_t asked_at) {
    Mail mail = NO_MESSAGE;
    for (uint64_t until = monotonic_ns() + ns; mail == NO_MESSAGE && monotonic_ns() < until;) {
        sleep_ns(NAP_NS);
        mail = word_probe(0, tag, YES_BYTES);
    }
    if (mail != OUR_MESSAGE)
        return mail == NO_MESSAGE ? UNDECIDED : APART;
    word_receive(&word, sizeof word, 0, tag);
    __atomic_store_n(&node->keep_after_ns, word.keep_after_ns, __ATOMIC_RELAXED);
    node->clock_shift_ns = word_clock_shift(&word, asked_at);
    return word.verdict;
}

static bool is_closed(uint64_t invitation) {
    Signpost now;
    return signpost_read(&now, false) && now.invitation == invitation && now.call == CALL_CLOSED;
}

/* A mark that fails may have been made all the same, so the promise holds from the first try. */
static Verdict answer(const Signpost *signpost) {
    Patience patience = {.left_ns = signpost->patience_ns + DELIVERY_NS};
    uint64_t asked_at = clock_reading().unix_ns;
    uint32_t posted = 0;
    Verdict verdict = UNDECIDED;
    for (uint64_t nap; verdict == UNDECIDED && (nap = patience_next(&patience));) {
        uint32_t ranks = ranks_answering();
        if (ranks > posted &&
            tally_post(decimal((int64_t)signpost->invitation).text, image->rank, ranks))
            posted = ranks;
        verdict = listen_for(nap, word_tag(signpost->invitation), asked_at);
        if (verdict == UNDECIDED && is_closed(signpost->invitation))
            break;
    }
    return verdict == UNDECIDED ? APART : verdict;
}

/* Rank 0 speaks for its own node, even if it comes later than the rank that took the duty. */
static void speak_for_node(void) {
    Signpost signpost;
    bool invited = await_invitation(&signpost);
    if (!node_has_rank_0())
        settle(invited ? answer(&signpost) : APART);
}

Verdict call_by_invitation(void) {
    __atomic_add_fetch(&node->ranks_answering, 1, __ATOMIC_ACQ_REL);
    if (image->rank == 0 && node_verdict() == UNDECIDED)
        invite();
    else if (node_verdict() == UNDECIDED && node_take_duty(&node->answering))
        speak_for_node();
    for (uint64_t started = monotonic_ns(); node_verdict() == UNDECIDED;)
        nap_since(started);
    return node_verdict();
}
