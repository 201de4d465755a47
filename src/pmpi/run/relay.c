#include "pmpi/run/relay.h"

#include "base/clock.h"
#include "base/pages.h"
#include "pmpi/run/awaiting.h"
#include "record/job/directory.h"

#include <limits.h>
#include <stdlib.h>

#define FIRST_LOOK_NS (2 * NS_PER_SECOND)
#define MARK_WITHDRAWN "withdrawn"

enum { TAG = 0 };

static bool withdrawn;

bool relay_has_withdrawn(void) { return withdrawn; }

static bool succeeds(int result) {
    if (result != MPI_SUCCESS && !withdrawn && node_first_to(&node->withdrawn) &&
        !node_holds_job()) {
        node_make_directory(); /* it may have been cleaned up */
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
bool relay_meet(void) {
    MPI_Request request;
    return TRY(REAL(MPI_Comm_set_errhandler)(MPI_COMM_WORLD, MPI_ERRORS_RETURN)) &&
           TRY(REAL(MPI_Ibarrier)(MPI_COMM_WORLD, &request)) &&
           completes(&request, MPI_STATUS_IGNORE);
}

/* Unlike a duplicate, this calls none of the program's attribute callbacks. */
bool relay_open(Relay *relay) {
    MPI_Group everyone;
    if (!TRY(REAL(MPI_Comm_group)(MPI_COMM_WORLD, &everyone)))
        return false;
    int result = REAL(MPI_Comm_create)(MPI_COMM_WORLD, everyone, &relay->comm);
    REAL(MPI_Group_free)(&everyone);
    return succeeds(result) && TRY(REAL(MPI_Comm_set_errhandler)(relay->comm, MPI_ERRORS_RETURN));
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

void relay_close(Relay *relay) {
    if (withdrawn)
        let_traffic_settle();
    else
        REAL(MPI_Comm_free)(&relay->comm);
}

void relay_attempt(Relay *relay, void (*step)(void *context), void *context) {
    if (!relay->failed && !survive_out_of_memory(step, context))
        relay->failed = true;
}

void relay_send(Relay *relay, int to, const void *data, size_t bytes) {
    MPI_Request request;
    relay->failed |= bytes > INT_MAX;
    int count = relay->failed ? 0 : (int)bytes;
    relay->failed |=
        !TRY(REAL(MPI_Issend)(data, count, MPI_BYTE, to, TAG, relay->comm, &request)) ||
        !completes(&request, MPI_STATUS_IGNORE);
}

size_t relay_await(Relay *relay, int from) {
    MPI_Status status;
    int arrived = 0;
    for (uint64_t started = monotonic_ns();
         TRY(REAL(MPI_Iprobe)(from, TAG, relay->comm, &arrived, &status)) && !arrived;
         nap_since(started))
        withdrawn |= another_has_withdrawn(monotonic_ns() - started);
    relay->failed |= withdrawn;
    return withdrawn ? 0 : status_bytes(&status);
}

void relay_take(Relay *relay, int from, void *data, size_t bytes) {
    MPI_Request request;
    relay->failed |=
        !TRY(REAL(MPI_Irecv)(data, (int)bytes, MPI_BYTE, from, TAG, relay->comm, &request)) ||
        !completes(&request, MPI_STATUS_IGNORE);
}

/* Without room for a message there is no safe way to take it, so the rank withdraws. */
void relay_receive(Relay *relay, int from, Bytes *message) {
    size_t bytes = relay_await(relay, from);
    if (bytes > message->capacity) {
        free(message->items);
        size_t capacity = bytes + bytes / 8; /* the next is mostly about as long */
        *message = (Bytes){.items = malloc(capacity)};
        if (succeeds(message->items ? MPI_SUCCESS : MPI_ERR_NO_MEM)) {
            message->capacity = capacity;
            prefault(message->items, bytes);
        }
    }
    relay_take(relay, from, message->items, bytes);
    relay->failed |= !bytes;
    message->count = relay->failed ? 0 : bytes;
}

/* The longer the wait has been, the less a longer nap adds to it. */
static bool naps_for_root(uint64_t waited_ns) {
    sleep_ns(waited_ns / 64 < 2 * NS_PER_MS ? waited_ns / 64 : 2 * NS_PER_MS);
    return another_has_withdrawn(waited_ns);
}

/* Rank 0 may spend seconds on symbols, or on writing. */
static bool completes_at_length(MPI_Request *request) {
    return succeeds(await_request(request, MPI_STATUS_IGNORE, naps_for_root) ? MPI_SUCCESS
                                                                             : MPI_ERR_OTHER);
}

void relay_agree(Relay *relay) {
    static int own, any; /* a request that is given up may still use them */
    MPI_Request request;
    own = relay->failed;
    relay->failed =
        !TRY(REAL(MPI_Iallreduce)(&own, &any, 1, MPI_INT, MPI_MAX, relay->comm, &request)) ||
        !completes_at_length(&request) || any;
}

bool relay_await_root(Relay *relay, bool yes) {
    static int answer;
    MPI_Request request;
    answer = yes;
    return TRY(REAL(MPI_Ibcast)(&answer, 1, MPI_INT, 0, relay->comm, &request)) &&
           completes_at_length(&request) && answer;
}
