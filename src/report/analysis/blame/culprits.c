#include "report/analysis/blame/culprits.h"

#include "report/model/sites.h"

#include <math.h>
#include <stdlib.h>

/* Routines take their caller's place if they cause this much of what it does. */
static const double MOST_OF_IT = 0.6;
/* A routine with this much of the time is the program itself, or on its only path. */
static const double NEARLY_ALL = 0.9;
/* A routine stands out if its share of the waiting is so many times its share of the time. */
static const double STANDS_OUT = 1.5;
enum { FURTHEST_CALLER = 3 };

/* One for each node of the code tree. */
typedef struct {
    double time_ns;    /* with all that it calls */
    double named_ns;   /* the charges of the culprits below it */
    double callees_ns; /* the charges of the user's routines that it calls */
    bool is_chosen;
    Id culprit; /* at or above it, plus one */
    Id line;    /* of that culprit, at or above it; 0 for the culprit itself */
} Note;

/* A routine on all its paths. */
typedef struct {
    double time_ns;
    Charge charge;  /* on those where it is itself the cause, rather than what it calls */
    uint32_t paths; /* how many those are */
} Pool;

typedef struct {
    const Summary *summary;
    const CodeTree *code;
    Note *notes;
    Index routines;
    VEC(Pool) pools;
} Search;

static const Place *own_routine(const Search *search, Id node) {
    return search->code->nodes.items[node].is_line ? NULL : own_place(search->code, node);
}

static Pool *pool_of(Search *search, Id node) {
    return VEC_FOR_KEY(search->pools, search->routines, own_routine(search, node)->routine);
}

static bool is_itself_the_cause(const Search *search, Id node) {
    double ns = search->summary->charges[node].ns;
    return ns > 0 && ns - search->notes[node].callees_ns >= MOST_OF_IT * ns;
}

static void add_up(Search *search) {
    VEC_EACH (heap, search->summary->heaps.heaps)
        search->notes[heap->key.code].time_ns += heap->time_ns;
    for (Id node = (Id)search->code->nodes.count; --node;) {
        const Note *own = &search->notes[node];
        Note *parent = &search->notes[search->code->nodes.items[node].parent];
        Charge charge = search->summary->charges[node];
        parent->time_ns += own->time_ns;
        parent->callees_ns += own_routine(search, node) ? charge.ns : own->callees_ns;
        if (!own_routine(search, node))
            continue;
        Pool *pool = pool_of(search, node);
        pool->time_ns += own->time_ns;
        if (is_itself_the_cause(search, node)) {
            charge_add(&pool->charge, charge);
            pool->paths++;
        }
    }
}

static bool is_enough(Charge charge, double least_ns) {
    return charge.ns >= least_ns && charge_is_sure(charge);
}

static bool is_worth_naming(Search *search, Id node, double least_ns) {
    const Charge *charges = search->summary->charges;
    const Note *note = &search->notes[node];
    double ns = charges[node].ns, time = ratio(note->time_ns, search->notes[CODE_ROOT].time_ns);
    if (note->named_ns >= MOST_OF_IT * ns)
        return false;
    if (is_itself_the_cause(search, node)) {
        const Pool *pool = pool_of(search, node);
        return is_enough(charges[node], least_ns) ||
               (pool->paths >= MANY_CALLERS && is_enough(pool->charge, least_ns));
    }
    return is_enough(charges[node], least_ns) &&
           (note->named_ns ? ns > STANDS_OUT * time * charges[CODE_ROOT].ns : time < NEARLY_ALL);
}

static void choose(Search *search, double least_ns) {
    for (Id node = (Id)search->code->nodes.count; --node;) {
        const Note *own = &search->notes[node];
        Note *parent = &search->notes[search->code->nodes.items[node].parent];
        double ns = search->summary->charges[node].ns;
        search->notes[node].is_chosen =
            own_routine(search, node) && is_worth_naming(search, node, least_ns);
        parent->named_ns += own->is_chosen ? ns : own->named_ns;
    }
}

/* It has no name, or other uses. */
static bool needs_caller(Search *search, Id node) {
    return !place_is_named(search->summary->profile, own_routine(search, node)) ||
           search->notes[node].time_ns < NEARLY_ALL * pool_of(search, node)->time_ns;
}

static Id telling_caller(Search *search, Id node) {
    Id caller = NO_ID;
    bool is_vague = needs_caller(search, node);
    for (int steps = 0; is_vague && steps < FURTHEST_CALLER && node != CODE_ROOT;) {
        node = search->code->nodes.items[node].parent;
        if (!own_routine(search, node))
            continue;
        caller = node;
        is_vague = needs_caller(search, node);
        steps++;
    }
    return caller;
}

static Culprits gather(Search *search) {
    const Charge *charges = search->summary->charges;
    Culprits culprits = {0};
    for (Id node = 1; node < search->code->nodes.count; node++) {
        Note *note = &search->notes[node];
        Id parent = search->code->nodes.items[node].parent;
        note->culprit = search->notes[parent].culprit;
        note->line = search->notes[parent].line ? search->notes[parent].line
                     : note->culprit            ? node
                                                : 0;
        if (note->culprit || !note->is_chosen)
            continue;
        Culprit culprit = {
            .routine = node,
            .caller = telling_caller(search, node),
            .charge = charges[node],
            .paths = 1,
            .time_ns = note->time_ns,
            .all_time_ns = pool_of(search, node)->time_ns,
        };
        *VEC_ADD(culprits) = culprit;
        note->culprit = (Id)culprits.count;
    }
    return culprits;
}

/* What a culprit's heaps have in common. Each votes with the waiting that it causes. */
typedef enum { BY_STOP, BY_ACTIVITY, BY_LINE, POLL_COUNT } Poll;

typedef struct {
    Id winner[POLL_COUNT];
    double winner_ns[POLL_COUNT];
    double caused_by_busiest_ns, weighed_ns;
    bool is_run_by_others;
} Votes;

static Id line_number(const Search *search, Id node) {
    const Profile *profile = search->summary->profile;
    Id symbol = profile->places.items[search->code->nodes.items[node].place].symbol;
    return symbol == NO_ID ? 0 : profile->symbols.items[symbol].line;
}

static Votes *count_votes(const Search *search, size_t culprit_count) {
    const Summary *summary = search->summary;
    Votes *all = allocate(culprit_count, sizeof *all);
    Index keys = {0};
    VEC(double) sums = {0};
    VEC_EACH (heap, summary->heaps.heaps) {
        const Note *note = &search->notes[heap->key.code];
        if (!note->culprit)
            continue;
        Votes *votes = &all[note->culprit - 1];
        votes->caused_by_busiest_ns += heap->key.is_busiest * heap->caused.ns;
        votes->weighed_ns += heap->weighed_ns;
        votes->is_run_by_others |= !heap->key.is_busiest;
        Id choices[] = {stop_of_path(summary, heap->key.before),
                        path_activity(summary->profile, heap->path), note->line};
        for (Poll poll = 0; poll < POLL_COUNT; poll++) {
            Id key[] = {note->culprit, poll,
                        poll == BY_LINE ? line_number(search, note->line) : choices[poll]};
            double ns = *VEC_FOR_KEY(sums, keys, key) += heap->caused.ns;
            if (ns > votes->winner_ns[poll]) {
                votes->winner[poll] = choices[poll];
                votes->winner_ns[poll] = ns;
            }
        }
    }
    index_free(&keys);
    free(sums.items);
    return all;
}

static void describe(const Search *search, Culprits *culprits) {
    Votes *all = count_votes(search, culprits->count), *votes = all;
    VEC_EACH (culprit, *culprits) {
        culprit->stop = votes->winner[BY_STOP];
        culprit->activity = votes->winner[BY_ACTIVITY];
        culprit->line =
            2 * votes->winner_ns[BY_LINE] > culprit->charge.ns ? votes->winner[BY_LINE] : NO_ID;
        culprit->is_steady = votes->caused_by_busiest_ns > NEARLY_ALL * culprit->charge.ns;
        culprit->is_theirs_alone = !votes->is_run_by_others;
        /* Queueing for a core stretches all compute alike, but not sleep. */
        double alike_ns = search->summary->routines.activity_ns[culprit->activity];
        double own_share = ratio(votes->weighed_ns, alike_ns);
        culprit->stands_out = culprit->charge.ns - sqrt(culprit->charge.variance) >
                              STANDS_OUT * own_share * search->summary->charges[CODE_ROOT].ns;
        votes++;
    }
    free(all);
}

static int by_charge(const void *first, const void *second) {
    const Culprit *a = first, *b = second;
    return (a->charge.ns < b->charge.ns) - (a->charge.ns > b->charge.ns);
}

Culprits find_culprits(const Summary *summary, double least_ns) {
    if (!summary->charges)
        return (Culprits){0};
    const CodeTree *code = &summary->heaps.code;
    Search search = {
        .summary = summary, .code = code, .notes = allocate(code->nodes.count, sizeof(Note))};
    add_up(&search);
    choose(&search, least_ns);
    Culprits culprits = gather(&search);
    if (culprits.count) {
        describe(&search, &culprits);
        qsort(culprits.items, culprits.count, sizeof(Culprit), by_charge);
    }
    free(search.notes);
    free(search.pools.items);
    index_free(&search.routines);
    return culprits;
}
