#include "pmpi/handles/requests.h"

#include "base/pages.h"

#include <sched.h>
#include <stdlib.h>

enum { FIRST_BUCKET_BITS = 12, GROWTH_BITS = 3, BLOCK_REQUESTS = 1 << 8 };

/* It scatters handles, so that the buckets of different threads seldom share a cache line. */
static RequestTable first_table = {
    0x9e3779b97f4a7c15U, 64 - FIRST_BUCKET_BITS, {[(1 << FIRST_BUCKET_BITS) - 1] = NULL}};
struct Requests requests = {.table = &first_table};

static size_t bucket_count(const RequestTable *table) { return (size_t)1 << (64 - table->shift); }

static void back_off(unsigned tries) {
    enum { SPINS = 200 };
    if (tries > SPINS)
        sched_yield();
}

Bucket bucket_await(Handle handle) {
    for (unsigned tries = 0;; back_off(tries++)) {
        Request **place = bucket_in(__atomic_load_n(&requests.table, __ATOMIC_ACQUIRE), handle);
        Request *first = __atomic_exchange_n(place, BUCKET_BUSY, __ATOMIC_ACQUIRE);
        if (first != BUCKET_BUSY)
            return (Bucket){place, first};
    }
}

/* The old bucket stays busy for good, so a thread that waits for it finds the new table. Requests
 * keep their order, on which request_find() relies. */
static void move_bucket(Request **old, RequestTable *larger) {
    Request *each;
    for (unsigned tries = 0;
         (each = __atomic_exchange_n(old, BUCKET_BUSY, __ATOMIC_ACQUIRE)) == BUCKET_BUSY;)
        back_off(tries++);
    Request *reversed = NULL, *next;
    for (; each; reversed = each, each = next) {
        next = each->next;
        each->next = reversed;
    }
    for (each = reversed; each; each = next) {
        Request **place = bucket_in(larger, each->image.handle);
        next = each->next;
        each->next = *place;
        *place = each;
    }
}

/* A larger table would miss the caches unless handles that are made in turn get buckets side by
 * side. Open MPI's are addresses, over 256 bytes apart; those of others may be mere numbers. */
static uint64_t factor_in_order(uint64_t shift) {
#if defined(OPEN_MPI)
    return (uint64_t)1 << (shift - 8);
#else
    return (uint64_t)257 << (shift - 8);
#endif
}

/* The old table is kept, since another thread may be about to look at it. */
static void make_room_for(size_t count) {
    static bool growing;
    if (__atomic_exchange_n(&growing, true, __ATOMIC_ACQUIRE))
        return;
    RequestTable *old = requests.table, *larger = NULL;
    size_t buckets = bucket_count(old);
    if (count > buckets)
        larger =
            map_pages(sizeof *larger + (buckets << GROWTH_BITS) * sizeof(Request *), MAP_POPULATE);
    if (larger) {
        larger->shift = old->shift - GROWTH_BITS;
        larger->factor = factor_in_order(larger->shift);
        for (size_t i = 0; i < buckets; i++)
            move_bucket(&old->buckets[i], larger);
        __atomic_store_n(&requests.table, larger, __ATOMIC_RELEASE);
    }
    __atomic_store_n(&growing, false, __ATOMIC_RELEASE);
}

/* Requests that snapshots do not see. Totals depend on them, so they know no cap. */
typedef struct PrivateBlock {
    struct PrivateBlock *older;
    Request items[BLOCK_REQUESTS];
} PrivateBlock;

static PrivateBlock *private_blocks;

/* Gives a list of new ones. */
static Request *private_requests(Recorder *own) {
    PrivateBlock *block = map_pages(sizeof *block, MAP_POPULATE);
    if (!block) {
        NOTE_ONCE("Memory ran out, and the bytes of some requests are missing.");
        return NULL;
    }
    for (size_t i = 0; i < BLOCK_REQUESTS; i++) {
        block->items[i].owner = own;
        block->items[i].next = i + 1 < BLOCK_REQUESTS ? &block->items[i + 1] : NULL;
    }
    block->older = __atomic_exchange_n(&private_blocks, block, __ATOMIC_RELAXED);
    NOTE_ONCE("The tables had no room for all pending requests. That loses nothing unless the "
              "run is cut short.");
    return block->items;
}

Request *requests_refill(Recorder *own) {
    static size_t made;
    Request *added = __atomic_exchange_n(&own->returned_requests, NULL, __ATOMIC_ACQUIRE);
    if (added)
        return added;
    KEEP_ERRNO;
    Request head = {.owner = own};
    if (__atomic_load_n(&made, __ATOMIC_RELAXED) < MOST_REQUESTS_IN_IMAGE)
        added = store_add(RECORD_REQUEST, &head, sizeof head, sizeof head, DETAIL);
    size_t count = added ? 1 : (added = private_requests(own)) ? BLOCK_REQUESTS : 0;
    make_room_for(__atomic_add_fetch(&made, count, __ATOMIC_RELAXED));
    return added;
}

/* Otherwise a thread that only posts would take new memory for ever. */
void request_hand_back(Request *request) {
    Request **returned = &request->owner->returned_requests;
    request->next = __atomic_load_n(returned, __ATOMIC_RELAXED);
    while (!__atomic_compare_exchange_n(returned, &request->next, request, true, __ATOMIC_RELEASE,
                                        __ATOMIC_RELAXED))
        continue;
}

Plan *plan_add(Plan *plan, int32_t partner, uint64_t bytes, Direction direction) {
    size_t count = plan ? plan->count : 0;
    if (!plan || count == plan->room) {
        KEEP_ERRNO;
        size_t room = 2 * count + 1;
        Plan *larger = realloc(plan, sizeof *plan + room * sizeof *plan->transfers);
        if (!larger) {
            NOTE_ONCE("Memory ran out, and the bytes of some requests are missing.");
            return plan;
        }
        plan = larger;
        plan->room = room;
    }
    plan->count = count + 1;
    plan->transfers[count] = (Transfer){bytes, partner, direction};
    return plan;
}

void request_abandon(Recorder *own, Request *request) {
    if (request->image.unbooked)
        request_book_post(own, request, cell_for(own, request->image.key));
}

void requests_book_unseen(Recorder *own) {
    for (PrivateBlock *block = private_blocks; block; block = block->older)
        for (size_t i = 0; i < BLOCK_REQUESTS; i++)
            if (block->items[i].image.active)
                request_abandon(own, &block->items[i]);
}

/* In another thread's cell this wraps round, and the sum over threads is still right. */
static void take_back(Recorder *own, ImageCellKey key, uint64_t bytes, Direction direction) {
    ImageCell *cell = cell_for(own, key);
    if (direction == SENT) {
        cell->messages_sent--;
        cell->bytes_sent -= bytes;
    } else {
        cell->messages_received--;
        cell->bytes_received -= bytes;
    }
}

static void take_back_transfer(Recorder *own, ImageCellKey key, Transfer transfer) {
    key.partner = transfer.partner;
    key.size = size_bin(transfer.bytes);
    take_back(own, key, transfer.bytes, transfer.direction);
}

void request_take_back(Recorder *own, const Request *request) {
    const ImageRequest *posted = &request->image;
    if (request->persistent) {
        for (size_t i = 0; request->plan && i < request->plan->count; i++)
            take_back_transfer(own, posted->key, request->plan->transfers[i]);
        return;
    }
    if (request->booked & BOOKED_SENT)
        take_back(own, posted->key, posted->bytes, SENT);
    if (request->booked & BOOKED_RECEIVED)
        take_back(own, posted->key, posted->bytes, RECEIVED);
    if (request->booked & BOOKED_MORE)
        NOTE_ONCE("Some nonblocking collectives failed after their bytes had been counted.");
    else if (request->booked & BOOKED_TRANSFER)
        take_back_transfer(own, posted->key, request->transfer);
}

void request_free(Recorder *own, MPI_Request handle, Ticks when) {
    Request *request = request_find(HANDLE(handle), when, TAKE);
    if (!request)
        return;
    KEEP_ERRNO;
    const ImageRequest *posted = &request->image;
    if (posted->active && !request->cancelling &&
        (posted->kind == REQUEST_RECEIVE || posted->kind == REQUEST_FILE_READ))
        NOTE_ONCE("The program freed receives that had not completed; their bytes are missing.");
    request_abandon(own, request);
    if (request->persistent)
        free(request->plan);
    request_recycle(own, request);
}
