#include "pmpi/run/reduction.h"

#include "base/clock.h"
#include "pmpi/real.h"
#include "pmpi/run/delivery.h"
#include "record/job/roll_call.h"
#include "record/store.h"
#include "report/formats/image/merge.h"

#include <limits.h>
#include <sched.h>
#include <stdlib.h>

#define RECHECK_NS (5 * NS_PER_SECOND)
#define CONFIRM_NS (60 * NS_PER_SECOND)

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

/* Waits without keeping a core from the ranks that are still at work. */
static bool complete_within(MPI_Request *request, MPI_Status *status, uint64_t patience_ns) {
    for (uint64_t started = monotonic_ns();;) {
        int done = 0;
        if (REAL(MPI_Test)(request, &done, status) != MPI_SUCCESS || done)
            return done;
        uint64_t waited = monotonic_ns() - started;
        if (waited > patience_ns)
            return false;
        if (waited < 2 * NS_PER_MS)
            sched_yield();
        else
            sleep_ns(NS_PER_MS / 10);
    }
}

static void complete(MPI_Request *request, MPI_Status *status) {
    complete_within(request, status, UINT64_MAX);
}

/* All the program's collectives on MPI_COMM_WORLD are behind this rank, so ours match only ours. */
bool reduction_meet(void) {
    MPI_Request request;
    if (REAL(MPI_Ibarrier)(MPI_COMM_WORLD, &request) != MPI_SUCCESS)
        return false;
    while (!complete_within(&request, MPI_STATUS_IGNORE, RECHECK_NS))
        if (request == MPI_REQUEST_NULL || !roll_call_stands())
            return false;
    /* A rank that gave up above has still played its part in the first barrier. */
    return REAL(MPI_Ibarrier)(MPI_COMM_WORLD, &request) == MPI_SUCCESS &&
           complete_within(&request, MPI_STATUS_IGNORE, CONFIRM_NS);
}

/* Unlike a duplicate, this calls none of the program's attribute callbacks. */
static bool open_comm(Reduction *tree) {
    MPI_Group everyone;
    REAL(MPI_Comm_set_errhandler)(MPI_COMM_WORLD, MPI_ERRORS_RETURN);
    REAL(MPI_Comm_group)(MPI_COMM_WORLD, &everyone);
    int result = REAL(MPI_Comm_create)(MPI_COMM_WORLD, everyone, &tree->comm);
    REAL(MPI_Group_free)(&everyone);
    return result == MPI_SUCCESS &&
           REAL(MPI_Comm_set_errhandler)(tree->comm, MPI_ERRORS_RETURN) == MPI_SUCCESS;
}

static int parent_of(int rank) { return rank & (rank - 1); }

/* A synchronous send, so that a parent never has to buffer more than it asked for. */
static void send_up(Reduction *tree, int tag) {
    MPI_Request request;
    REAL(MPI_Issend)
    (tree->message.items, tree->failed ? 0 : (int)tree->message.count, MPI_BYTE,
     parent_of(tree->rank), tag, tree->comm, &request);
    complete(&request, MPI_STATUS_IGNORE);
}

static void receive(Reduction *tree, int child, int tag) {
    MPI_Request request;
    MPI_Status status;
    REAL(MPI_Irecv)
    (tree->message.items, (int)tree->message.capacity, MPI_BYTE, child, tag, tree->comm, &request);
    complete(&request, &status);
    tree->message.count = status_bytes(&status);
}

/* Without memory a rank still takes its part in each exchange, and all give up together. */
static void attempt(Reduction *tree, void (*step)(void *tree)) {
    tree->failed = tree->failed || !survive_out_of_memory(step, tree) || tree->failed ||
                   tree->message.count > INT_MAX;
}

static void reserve(Reduction *tree, size_t bytes) {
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
    int own = tree->failed || value > FAILED ? FAILED : (int)value, largest = FAILED;
    MPI_Request request;
    REAL(MPI_Iallreduce)(&own, &largest, 1, MPI_INT, MPI_MAX, tree->comm, &request);
    complete(&request, MPI_STATUS_IGNORE);
    tree->failed = largest == FAILED;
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
    for (int arrived = 0; !arrived; sched_yield())
        REAL(MPI_Iprobe)(child, TAG_TABLES, tree->comm, &arrived, &status);
    reserve(tree, status_bytes(&status));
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
    REAL(MPI_Ibcast)(tree->message.items, (int)bytes, MPI_BYTE, 0, tree->comm, &request);
    complete(&request, MPI_STATUS_IGNORE);
}

/* Makes the message large enough for any rank's detail, so that relaying needs no more memory. */
static void prepare_detail(Reduction *tree) {
    attempt(tree, restate_own_detail);
    size_t largest = agree(tree, tree->message.count);
    char *room = realloc(tree->message.items, largest + 1);
    if (room)
        tree->message = (Bytes){room, tree->message.count, largest};
    tree->failed |= !room;
    agree(tree, 0);
}

/* Rank 0 may first spend seconds on symbols. The others sleep through that in long naps, which
 * would slow the relay of detail if they took them there. */
static void await_root(Reduction *tree) {
    enum { NAP_MS = 2 };
    MPI_Request request;
    int go = 0, done = 0;
    REAL(MPI_Ibcast)(&go, 1, MPI_INT, 0, tree->comm, &request);
    while (REAL(MPI_Test)(&request, &done, MPI_STATUS_IGNORE) == MPI_SUCCESS && !done)
        sleep_ns(NAP_MS * NS_PER_MS);
}

/* The subtrees of a rank's children cover the ranks after it in order, and double in size. */
static bool receive_next_detail(Reduction *tree) {
    int distance = tree->next_rank - tree->rank;
    if (distance >= tree->span)
        return false;
    if (distance)
        receive(tree, tree->rank + (1 << (31 - __builtin_clz((unsigned)distance))), TAG_DETAIL);
    else
        await_root(tree);
    tree->next_rank++;
    return true;
}

static bool scan_job(Profile *profile, void *state, RankVisitor *visit, void *context) {
    Reduction *tree = state;
    (void)profile;
    while (receive_next_detail(tree)) {
        rank_detail_unpack(&tree->detail, &tree->message);
        visit(context, &tree->detail);
    }
    return true;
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

bool reduction_run(void) {
    Reduction tree = {.rank = image->rank,
                      .size = image->world_size,
                      .image = {image, image->used, clock_reading()},
                      .next_rank = image->rank};
    int lowest_bit = tree.rank & -tree.rank, rest = tree.size - tree.rank;
    tree.span = lowest_bit && lowest_bit < rest ? lowest_bit : rest;
    if (!open_comm(&tree))
        return false;
    merge_tables_upward(&tree);
    share_tables(&tree);
    prepare_detail(&tree);
    if (!tree.failed)
        stream_detail(&tree);
    REAL(MPI_Comm_free)(&tree.comm);
    profile_free(tree.profile);
    rank_detail_free(&tree.detail);
    free(tree.message.items);
    return !tree.failed;
}
