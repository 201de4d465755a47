#include "report/analysis/findings/cases.h"

#include "report/model/sites.h"

#include <math.h>
#include <stdlib.h>

static const double SMALLEST_SHARE = 0.01, MOST_USES = 0.9;
/* On so many paths each has few samples, and chance leaves some of them uncharged. */
static const double MANY_PATHS = 8, MOST_USES_ON_MANY_PATHS = 0.6;

/* Best is a symptom that soon follows the culprit, in a case that can hold all of its waiting and
 * that blames the same ranks. */
static double fit(const Summary *summary, const Case *one, const Symptom *symptom,
                  const Culprit *culprit) {
    const Blame *blame = &one->blame;
    double caused_ns = culprit->charge.ns / (double)one->role->ranks.count;
    double closeness = fmax(1, nearness(summary, symptom->stop, culprit->stop));
    bool agree = culprit->is_steady && blame->late.count &&
                 is_busiest(&summary->heaps, &summary->profile->ranks.items[blame->late.items[0]]);
    return fmin(symptom->wait_ns, caused_ns) * pow(closeness * (1 + agree), 4) *
           fmin(1, blame->wait_ns / caused_ns);
}

static const char *name_of(const Summary *summary, Id node) {
    return node == NO_ID ? NULL : own_place(&summary->heaps.code, node)->routine;
}

static bool is_same_routine(const Summary *summary, const Culprit *a, const Culprit *b) {
    return name_of(summary, a->routine) == name_of(summary, b->routine);
}

static void absorb(Culprit *into, const Culprit *other) {
    charge_add(&into->charge, other->charge);
    into->time_ns += other->time_ns;
    into->paths += other->paths;
    into->is_theirs_alone &= other->is_theirs_alone;
}

static void join_callers(const Summary *summary, Case *one, const Culprit *culprit) {
    Accused *joined = NULL, *kept = one->accused.items;
    VEC_EACH (accused, one->accused) {
        bool is_same = is_same_routine(summary, &accused->culprit, culprit);
        if (is_same && joined) {
            absorb(&joined->culprit, &accused->culprit);
            joined->has_many_callers = true;
            joined->culprit.caller = NO_ID;
            continue;
        }
        joined = is_same ? kept : joined;
        *kept++ = *accused;
    }
    one->accused.count = (size_t)(kept - one->accused.items);
}

/* A routine that is called from two lines is accused once. So is one with many callers, which then
 * go unnamed. */
static void accuse(const Summary *summary, Case *one, const Culprit *culprit, Id symptom) {
    size_t callers = 1;
    VEC_EACH (earlier, one->accused) {
        if (!is_same_routine(summary, &earlier->culprit, culprit))
            continue;
        if (earlier->has_many_callers ||
            name_of(summary, earlier->culprit.caller) == name_of(summary, culprit->caller)) {
            absorb(&earlier->culprit, culprit);
            return;
        }
        callers++;
    }
    *VEC_ADD(one->accused) = (Accused){*culprit, .symptom = symptom};
    if (callers == MANY_CALLERS)
        join_callers(summary, one, culprit);
}

static int by_charge(const void *first, const void *second) {
    const Accused *a = first, *b = second;
    return (a->culprit.charge.ns < b->culprit.charge.ns) -
           (a->culprit.charge.ns > b->culprit.charge.ns);
}

/* A routine may be sure on all its paths together, and not on those of this case. */
static void keep_sure(Case *one) {
    size_t kept = 0;
    VEC_EACH (accused, one->accused)
        if (charge_is_sure(accused->culprit.charge))
            one->accused.items[kept++] = *accused;
    one->accused.count = kept;
    if (kept)
        qsort(one->accused.items, kept, sizeof(Accused), by_charge);
}

/* A case that already has some accused gets no more. */
static void assign(const Summary *summary, Cases *cases, double least_ns) {
    Culprits culprits = find_culprits(summary, least_ns);
    bool *is_closed = allocate(cases->count, sizeof *is_closed);
    VEC_EACH (one, *cases)
        is_closed[one - cases->items] = one->accused.count;
    VEC_EACH (culprit, culprits) {
        Case *best = NULL;
        Id best_symptom = NO_ID;
        double best_fit = 0;
        VEC_EACH (one, *cases)
            for (size_t i = 0; !is_server(summary, one->role) && i < one->blame.symptom_count;
                 i++) {
                double own = fit(summary, one, &one->blame.symptoms[i], culprit);
                if (own > best_fit) {
                    best = one;
                    best_symptom = one->blame.symptoms[i].stop;
                    best_fit = own;
                }
            }
        if (best && !is_closed[best - cases->items])
            accuse(summary, best, culprit, best_symptom);
    }
    VEC_EACH (one, *cases)
        keep_sure(one);
    free(is_closed);
    free(culprits.items);
}

/* A routine that is uneven in nearly all its uses is one cause, and its callers tell nothing. */
static void drop_needless_callers(const Summary *summary, Case *one) {
    for (size_t i = 0; i < one->accused.count; i++) {
        Culprit culprit = one->accused.items[i].culprit;
        double time_ns = 0, paths = 0;
        VEC_EACH (other, one->accused) {
            if (!is_same_routine(summary, &other->culprit, &culprit))
                continue;
            time_ns += other->culprit.time_ns;
            paths += other->culprit.paths;
        }
        double most_uses = paths >= MANY_PATHS ? MOST_USES_ON_MANY_PATHS : MOST_USES;
        if (time_ns > most_uses * culprit.all_time_ns &&
            place_is_named(summary->profile, own_place(&summary->heaps.code, culprit.routine))) {
            join_callers(summary, one, &culprit);
            one->accused.items[i].culprit.caller = NO_ID;
        }
    }
    keep_sure(one);
}

Cases cases_of(const Summary *summary, double share) {
    Cases cases = {0};
    for (size_t i = 0; i < summary->roles.count && i < MOST_ROLES; i++) {
        Blames blames = blame_waiting(summary, &summary->roles.items[i]);
        VEC_EACH (blame, blames)
            *VEC_ADD(cases) = (Case){.role = &summary->roles.items[i], .blame = *blame};
        free(blames.items);
    }
    assign(summary, &cases, share * summary->run.sum);
    assign(summary, &cases, SMALLEST_SHARE * summary->run.sum);
    VEC_EACH (one, cases)
        drop_needless_callers(summary, one);
    return cases;
}

void cases_free(Cases *cases) {
    VEC_EACH (one, *cases) {
        free(one->blame.late.items);
        free(one->accused.items);
    }
    free(cases->items);
}
