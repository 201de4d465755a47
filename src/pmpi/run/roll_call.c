#include "pmpi/run/roll_call.h"

#include "base/log.h"
#include "pmpi/run/awaiting.h"
#include "pmpi/run/invitation.h"
#include "pmpi/run/word.h"
#include "record/job/directory.h"
#include "record/job/identity.h"
#include "record/job/roster.h"
#include "record/job/snapshot.h"
#include "record/run/watcher.h"

/* A neighbour that is this late has failed to find us on the roster. */
#define GIVE_UP_NS (120 * NS_PER_SECOND)

static bool has_joined;

void roll_call_prepare(void) {
    static bool has_signed;
    KEEP_ERRNO;
    if (!__atomic_exchange_n(&has_signed, true, __ATOMIC_RELAXED))
        roster_sign(IS_OPEN_MPI);
}

static bool is_spawned(void) { return image->flags & IMAGE_SPAWNED; }

static void join_node(void) {
    if (has_joined)
        return;
    has_joined = true;
    node_join(job_identity(image->world_size, IS_OPEN_MPI));
    if (!watcher_start())
        NOTE_ONCE("A thread could not be started, so some ranks have no timeline.");
}

void roll_call_attend(void) {
    roster_check(image->world_size, false);
    join_node();
    output_seek(is_spawned());
    marks_enlist();
    snapshot_newcomers();
}

/* This rank's neighbours in a binomial tree, as far as the roster lists them. Both ends of an edge
 * read the same roster, so each message has a receiver, who takes it before MPI_Init returns. */
enum { MOST_CHILDREN = 31 };

typedef struct {
    int parent; /* -1 for none */
    int children[MOST_CHILDREN], child_count;
    int parent_tag, own_tag; /* an edge has the tag of its upper end */
    bool is_whole;           /* no neighbour is missing */
} Branch;

static Branch find_branch(void) {
    int rank = image->rank, parent = rank & (rank - 1);
    uint64_t own = roster_signature(rank), above = rank ? roster_signature(parent) : 0;
    if (!own) /* so nobody expects us */
        return (Branch){.parent = -1};
    Branch branch = {.parent = roster_expects(above) ? parent : -1,
                     .parent_tag = word_tag(above),
                     .own_tag = word_tag(own),
                     .is_whole = !rank || roster_expects(above)};
    for (int64_t step = 1; !(rank & step) && rank + step < image->world_size; step *= 2)
        if (roster_expects(roster_signature(rank + (int)step)))
            branch.children[branch.child_count++] = rank + (int)step;
        else
            branch.is_whole = false;
    return branch;
}

/* A set of these goes up the tree. A rank that began with a session has named its node already. */
typedef uint8_t Vote;
enum { ONE_IS_MISSING = 1, ONE_HAS_NAME = 2 };

/* Time in which the whole job is suspended must not count, so naps are counted instead. */
static bool hears_from(int child, int tag) {
    uint64_t started = monotonic_ns();
    for (uint64_t naps = 0; naps < GIVE_UP_NS / NAP_NS; naps++, nap_since(started)) {
        Mail mail = word_probe(child, tag, sizeof(Vote));
        if (mail != NO_MESSAGE)
            return mail == OUR_MESSAGE;
    }
    return false;
}

/* Returns the votes of this rank and all below it. */
static Vote sweep_up(Branch *branch) {
    Vote votes = (branch->is_whole ? 0 : ONE_IS_MISSING) | (node_is_named() ? ONE_HAS_NAME : 0);
    int heard = 0;
    for (int i = 0; i < branch->child_count; i++) {
        Vote theirs = ONE_IS_MISSING;
        if (hears_from(branch->children[i], branch->own_tag)) {
            word_receive(&theirs, sizeof theirs, branch->children[i], branch->own_tag);
            branch->children[heard++] = branch->children[i];
        }
        votes |= theirs;
    }
    branch->child_count = heard;
    if (branch->parent >= 0)
        word_send(&votes, sizeof votes, branch->parent, branch->parent_tag);
    return votes;
}

static void pass_down(const Branch *branch, const Word *word) {
    for (int i = branch->child_count; i-- > 0;)
        word_send(word, word_bytes(word), branch->children[i], branch->own_tag);
}

static void lead_everyone(Word *word, Vote votes) {
    (votes & ONE_HAS_NAME ? output_seek : output_choose)(is_spawned());
    word_of_agreement(word);
}

/* A rank joins its node before it votes. So after a yes, a node's first snapshot is whole, and it
 * needs its socket no more. */
static Verdict call_by_roster(void) {
    static Word word;
    Branch branch = find_branch();
    uint64_t asked_at = clock_reading().unix_ns;
    word.verdict = APART;
    Vote votes = sweep_up(&branch);
    if (image->rank == 0 && !(votes & ONE_IS_MISSING))
        lead_everyone(&word, votes);
    else if (branch.parent >= 0)
        word_receive(&word, sizeof word, branch.parent, branch.parent_tag);
    int64_t shift = image->rank ? word_clock_shift(&word, asked_at) : 0;
    word.unix_ns = clock_reading().unix_ns + (uint64_t)shift;
    pass_down(&branch, &word);
    if (word.verdict == APART)
        return APART;
    __atomic_store_n(&node->keep_after_ns, word.keep_after_ns, __ATOMIC_RELAXED);
    output_follow(word.xml, word.privacy, shift);
    return word.verdict;
}

static Verdict call(void) {
    static Word word;
    if (image->world_size == 1) {
        lead_everyone(&word, 0);
        return word.verdict;
    }
    bool answers = !job_tolerates_faults();
    Verdict verdict = answers && roster_is_known() ? call_by_roster() : APART;
    if (verdict != APART)
        return verdict;
    output_seek(is_spawned());
    return answers && !roster_is_known() ? call_by_invitation() : APART;
}

/* The times of day in a profile are compared between ranks. */
static void set_clock(void) {
    clock_shift_time_of_day(node->clock_shift_ns);
    image->started.unix_ns += (uint64_t)node->clock_shift_ns;
}

void roll_call_take(void) {
    roster_check(image->world_size, true);
    join_node();
    Verdict verdict = call();
    roster_close();
    __atomic_store_n(&node->verdict, verdict, __ATOMIC_RELEASE);
    if (verdict == APART)
        marks_enlist();
    else
        node_expect_no_more();
    set_clock();
    if (verdict != APART || own_seat == node->seats)
        snapshot_newcomers();
}
