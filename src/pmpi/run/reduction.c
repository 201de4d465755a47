#include "pmpi/run/reduction.h"

#include "base/clock.h"
#include "pmpi/run/awaiting.h"
#include "pmpi/run/delivery.h"
#include "record/job/directory.h"
#include "record/store.h"
#include "report/formats/image/merge.h"

#include <limits.h>
#include <stdlib.h>
#include <sys/stat.h>

#define FIRST_LOOK_NS (2 * NS_PER_SECOND)
#define MARK_WITHDRAWN "withdrawn"

enum { TAG_TABLES, TAG_DETAIL };

typedef struct {
    MPI_Comm comm;
    int rank, size;
    int span; /* this rank and those below it in the tree are rank ... rank + span - 1 */
    Image image;
    Profile *profile;
    Bytes message;
    RankDetail detail;
    int next_rank; /* whose detail comes next */
    bool failed;
} Reduction;

/* A rank to which MPI gives an error withdraws, and starts nothing more. It cannot count on MPI to
 * say so, and leaves a mark, for which the others look once they have waited a while. */
static bool withdrawn;

static bool succeeds(int result) {
    if (result != MPI_SUCCESS && !withdrawn && node_first_to(&node->withdrawn) &&
        !node_holds_job()) {
        mkdir(node->directory, 0777); /* it may have been cleaned up */
        mark_set(MARK_WITHDRAWN);
    }
    withdrawn |= result != MPI_SUCCESS;
    return !withdrawn;
}
#define TRY(call) (!withdrawn && succeeds(call))

static bool another_has_withdrawn(uint64_t waited_ns) {
    if (waited_ns > FIRST_LOOK_NS && !node_holds_job() &&
        node_take_turn(&node->withdrawal_due_ns, waited_ns / 2) && mark_is_set(MARK_WITHDRAWN))
        node_first_to(&node->withdrawn);
    return __atomic_load_n(&node->withdrawn, __ATOMIC_ACQUIRE);
}

static bool completes(MPI_Request *request, MPI_Status *status) {
    return succeeds(await_request(request, status, another_has_withdrawn) ? MPI_SUCCESS
                                                                          : MPI_ERR_OTHER);
}

/* All the program's collectives on MPI_COMM_WORLD are behind this rank, so ours match only ours. */
bool reduction_meet(void) {
    MPI_Request request;
    return TRY(REAL(MPI_Comm_set_errhandler)(MPI_COMM_WORLD, MPI_ERRORS_RETURN)) &&
           TRY(REAL(MPI_Ibarrier)(MPI_COMM_WORLD, &request)) &&
           completes(&request, MPI_STATUS_IGNORE);
}

/* Unlike a duplicate, this calls none of the program's attribute callbacks. */
static bool open_comm(Reduction *tree) {
    MPI_Group everyone;
    if (!TRY(REAL(MPI_Comm_group)(MPI_COMM_WORLD, &everyone)))
        return false;
    int result = REAL(MPI_Comm_create)(MPI_COMM_WORLD, everyone, &tree->comm);
    REAL(MPI_Group_free)(&everyone);
    return succeeds(result) && TRY(REAL(MPI_Comm_set_errhandler)(tree->comm, MPI_ERRORS_RETURN));
}

static int parent_of(int rank) { return rank & (rank - 1); }

/* A synchronous send, so that a parent never has to buffer more than it asked for. */
static void send_up(Reduction *tree, int tag) {
    MPI_Request request;
    int bytes = tree->failed ? 0 : (int)tree->message.count;
    tree->failed |= !TRY(REAL(MPI_Issend)(tree->message.items, bytes, MPI_BYTE,
                                          parent_of(tree->rank), tag, tree->comm, &request)) ||
                    !completes(&request, MPI_STATUS_IGNORE);
}

static void receive(Reduction *tree, int child, int tag) {
    MPI_Request request;
    MPI_Status status;
    bool arrived = TRY(REAL(MPI_Irecv)(tree->message.items, (int)tree->message.capacity, MPI_BYTE,
                                       child, tag, tree->comm, &request)) &&
                   completes(&request, &status);
    tree->message.count = arrived ? status_bytes(&status) : 0;
    tree->failed |= !arrived;
}

/* Without memory a rank still takes its part in each exchange, and all give up together. */
static void attempt(Reduction *tree, void (*step)(void *tree)) {
    tree->failed = tree->failed || !survive_out_of_memory(step, tree) || tree->failed ||
                   tree->message.count > INT_MAX;
}

static void reserve(Reduction *tree, size_t bytes) {
    if (withdrawn)
        return;
    free(tree->message.items);
    tree->message = (Bytes){.items = bytes <= INT_MAX ? malloc(bytes + 1) : NULL};
    if (tree->message.items)
        tree->message.count = tree->message.capacity = bytes;
    else
        tree->failed = true;
}

/* Returns the largest `value` of any rank, and spreads any failure to all. */
static size_t agree(Reduction *tree, size_t value) {
    enum { FAILED = INT_MAX };
    static int own, largest; /* a request that is given up may still use them */
    MPI_Request request;
    own = tree->failed || value > FAILED ? FAILED : (int)value;
    tree->failed =
        !TRY(REAL(MPI_Iallreduce)(&own, &largest, 1, MPI_INT, MPI_MAX, tree->comm, &request)) ||
        !completes(&request, MPI_STATUS_IGNORE) || largest == FAILED;
    return tree->failed ? 0 : (size_t)largest;
}

static void add_own_tables(void *context) {
    Reduction *tree = context;
    tree->profile = profile_new();
    tree->failed = !profile_add_image(tree->profile, &tree->image);
}

static void merge_message(void *context) {
    Reduction *tree = context;
    profile_merge_packed(tree->profile, &tree->message);
}

/* The root packs what the others need for their detail; the others pack all for their parents. */
static void pack_tables(void *context) {
    Reduction *tree = context;
    tree->message.count = 0;
    profile_pack(tree->profile, tree->rank == 0, &tree->message);
}

static void receive_tables(Reduction *tree, int child) {
    MPI_Status status;
    int arrived = 0;
    for (uint64_t started = monotonic_ns();
         TRY(REAL(MPI_Iprobe)(child, TAG_TABLES, tree->comm, &arrived, &status)) && !arrived;
         nap_since(started))
        withdrawn |= another_has_withdrawn(monotonic_ns() - started);
    reserve(tree, arrived ? status_bytes(&status) : 0);
    receive(tree, child, TAG_TABLES);
    tree->failed |= !tree->message.count;
}

static void merge_tables_upward(Reduction *tree) {
    attempt(tree, add_own_tables);
    for (int step = 1; step < tree->span; step *= 2) {
        receive_tables(tree, tree->rank + step);
        attempt(tree, merge_message);
    }
    attempt(tree, pack_tables);
    if (tree->rank)
        send_up(tree, TAG_TABLES);
}

static void restate_own_detail(void *context) {
    Reduction *tree = context;
    if (tree->rank) {
        profile_free(tree->profile);
        tree->profile = NULL;
        tree->profile = profile_new();
        merge_message(tree);
    } else {
        profile_span_world(tree->profile, tree->size);
    }
    tree->failed = !image_detail(tree->profile, &tree->image, &tree->detail);
    tree->message.count = 0;
    rank_detail_pack(&tree->detail, &tree->message);
}

static void share_tables(Reduction *tree) {
    size_t bytes = agree(tree, tree->rank ? 0 : tree->message.count);
    if (tree->rank)
        reserve(tree, bytes);
    agree(tree, 0);
    if (tree->failed)
        return;
    MPI_Request request;
    tree->failed = !TRY(REAL(MPI_Ibcast)(tree->message.items, (int)bytes, MPI_BYTE, 0, tree->comm,
                                         &request)) ||
                   !completes(&request, MPI_STATUS_IGNORE);
}

/* Makes the message large enough for any rank's detail, so that relaying needs no more memory. */
static void prepare_detail(Reduction *tree) {
    attempt(tree, restate_own_detail);
    size_t largest = agree(tree, tree->message.count);
    if (tree->failed)
        return;
    char *room = realloc(tree->message.items, largest + 1);
    if (room)
        tree->message = (Bytes){room, tree->message.count, largest};
    tree->failed |= !room;
    agree(tree, 0);
}

/* Rank 0 may first spend seconds on symbols. The others sleep through that in long naps, which
 * would slow the relay of detail if they took them there. */
static bool naps_for_root(uint64_t waited_ns) {
    sleep_ns(waited_ns / 16 < 2 * NS_PER_MS ? waited_ns / 16 : 2 * NS_PER_MS);
    return another_has_withdrawn(waited_ns);
}

/* Returns rank 0's `yes`. */
static bool await_root(Reduction *tree, bool yes) {
    static int answer;
    MPI_Request request;
    answer = yes;
    return TRY(REAL(MPI_Ibcast)(&answer, 1, MPI_INT, 0, tree->comm, &request)) &&
           succeeds(await_request(&request, MPI_STATUS_IGNORE, naps_for_root) ? MPI_SUCCESS
                                                                              : MPI_ERR_OTHER) &&
           answer;
}

/* The subtrees of a rank's children cover the ranks after it in order, and double in size. */
static bool receive_next_detail(Reduction *tree) {
    int distance = tree->next_rank - tree->rank;
    if (distance >= tree->span)
        return false;
    if (distance)
        receive(tree, tree->rank + (1 << (31 - __builtin_clz((unsigned)distance))), TAG_DETAIL);
    else
        await_root(tree, true);
    tree->next_rank++;
    return !withdrawn;
}

static bool scan_job(Profile *profile, void *state, RankVisitor *visit, void *context) {
    Reduction *tree = state;
    while (receive_next_detail(tree)) {
        rank_detail_unpack(&tree->detail, &tree->message);
        visit(context, &tree->detail);
    }
    return !withdrawn || profile_fail(profile, "MPI failed to bring the profile to rank 0");
}

static void stream_detail(Reduction *tree) {
    if (tree->rank == 0) {
        tree->profile->source = (DetailSource){.scan = scan_job, .state = tree};
        deliver_profile(tree->profile);
    }
    /* At the root, this takes whatever a failed delivery left. */
    while (receive_next_detail(tree))
        if (tree->rank)
            send_up(tree, TAG_DETAIL);
}

/* The other ranks' messages to one that has withdrawn are still under way. MPICH's MPI_Finalize
 * would wait for ever to send those that no call here had taken in. */
static void let_traffic_settle(void) {
    enum { SETTLING_MS = 200 };
    int arrived;
    for (int i = 0; i < SETTLING_MS; i++, sleep_ns(NS_PER_MS))
        if (REAL(MPI_Iprobe)(MPI_ANY_SOURCE, MPI_ANY_TAG, MPI_COMM_WORLD, &arrived,
                             MPI_STATUS_IGNORE) != MPI_SUCCESS)
            return;
}

Outcome reduction_run(void) {
    Reduction tree = {.rank = image->rank,
                      .size = image->world_size,
                      .image = {image, image->used, clock_reading()},
                      .next_rank = image->rank};
    int lowest_bit = tree.rank & -tree.rank, rest = tree.size - tree.rank;
    tree.span = lowest_bit && lowest_bit < rest ? lowest_bit : rest;
    if (!open_comm(&tree))
        return NOT_GATHERED;
    merge_tables_upward(&tree);
    share_tables(&tree);
    prepare_detail(&tree);
    bool gathered = !tree.failed;
    if (gathered)
        stream_detail(&tree);
    bool written = gathered && await_root(&tree, node->cleaned_up);
    if (written)
        output_clean_up_own();
    profile_free(tree.profile);
    rank_detail_free(&tree.detail);
    /* A request that was given up may still use these. */
    if (!withdrawn) {
        REAL(MPI_Comm_free)(&tree.comm);
        free(tree.message.items);
    }
    if (withdrawn)
        let_traffic_settle();
    return written || node->cleaned_up ? WRITTEN : gathered ? NOT_WRITTEN : NOT_GATHERED;
}
