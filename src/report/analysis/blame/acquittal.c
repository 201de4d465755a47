#include "report/analysis/blame/acquittal.h"

#include "report/analysis/blame/queueing.h"

#include <stdlib.h>

/* Of all charges. Less queueing than this cannot have made much of a case against anything. */
static const double SOME_QUEUEING = 0.1;
/* A charge stands if, less so many standard errors, it is above what queueing accounts for. */
static const double BEYOND_CHANCE = 2;
/* Queueing falls on routines only roughly in proportion to their time. */
static const double LEEWAY = 1.25;

/* A routine, or all code, on the way to one stop. */
typedef struct {
    double running_ns;
    Charge charge;
} Account;

typedef struct {
    Summary *summary;
    double held_up; /* the waiting that queueing can cause, for each unit of compute */
    Account *stops;
    VEC(Account) routines;
    Index keys;
} Review;

static double running_ns(const Summary *summary, const Heap *heap) {
    return path_activity(summary->profile, heap->path) == ACTIVITY_COMPUTE ? heap->weighed_ns : 0;
}

/* By stop: whether the calls themselves show that the program is at fault there. */
static bool *find_proven_stops(const Summary *summary) {
    bool *is_proven = allocate(summary->stops.count, sizeof *is_proven);
    for (size_t i = 0; i < summary->roles.count && i < MOST_ROLES; i++) {
        const Role *role = &summary->roles.items[i];
        Blames blames = blame_waiting(summary, role);
        VEC_EACH (blame, blames) {
            bool is_real = !queueing_explains(summary, role, blame);
            for (size_t at = 0; at < blame->symptom_count; at++)
                is_proven[blame->symptoms[at].stop] |= is_real;
            if (blame->to != NO_ID)
                is_proven[blame->to] |= is_real;
            free(blame->late.items);
        }
        free(blames.items);
    }
    return is_proven;
}

static Id routine_of(const Review *review, const Heap *heap) {
    return own_routine_of(&review->summary->heaps.code, heap->key.code);
}

static Account *account_of(Review *review, const Heap *heap) {
    Id key[] = {stop_of_path(review->summary, heap->key.before), routine_of(review, heap)};
    return VEC_FOR_KEY(review->routines, review->keys, key);
}

static Account *stop_account_of(const Review *review, const Heap *heap) {
    return &review->stops[stop_of_path(review->summary, heap->key.before)];
}

static void add_to_account(const Review *review, Account *account, const Heap *heap) {
    account->running_ns += running_ns(review->summary, heap);
    charge_add(&account->charge, heap->caused);
}

static bool stands(Review *review, const Heap *heap) {
    const Account *own = account_of(review, heap), *all = stop_account_of(review, heap);
    double explained_ns =
        own->running_ns * fmin(review->held_up, ratio(all->charge.ns, all->running_ns));
    double variance =
        fmin(own->charge.variance, review->summary->charges[routine_of(review, heap)].variance);
    return !explained_ns || own->charge.ns - BEYOND_CHANCE * sqrt(variance) > LEEWAY * explained_ns;
}

static void acquit(Summary *summary, Heap *heap) {
    for (Id node = heap->key.code; node != NO_ID;
         node = summary->heaps.code.nodes.items[node].parent)
        summary->charges[node].ns = fmax(0, summary->charges[node].ns - heap->caused.ns);
    heap->caused.ns = 0;
}

void acquit_queued_code(Summary *summary) {
    double queueing_ns = waiting_from_queueing_ns(summary), all_running_ns = 0;
    if (!summary->charges || queueing_ns <= SOME_QUEUEING * summary->charges[CODE_ROOT].ns)
        return;
    Review review = {summary, .stops = allocate(summary->stops.count, sizeof(Account))};
    VEC_EACH (heap, summary->heaps.heaps) {
        all_running_ns += running_ns(summary, heap);
        if (heap->key.before == NO_ID)
            continue;
        add_to_account(&review, account_of(&review, heap), heap);
        add_to_account(&review, stop_account_of(&review, heap), heap);
    }
    review.held_up = ratio(queueing_ns, all_running_ns);
    bool *is_proven = find_proven_stops(summary);
    VEC_EACH (heap, summary->heaps.heaps)
        if (heap->caused.ns && heap->key.before != NO_ID &&
            !is_proven[stop_of_path(summary, heap->key.before)] && !stands(&review, heap))
            acquit(summary, heap);
    free(is_proven);
    free(review.stops);
    free(review.routines.items);
    index_free(&review.keys);
}
