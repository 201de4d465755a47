#include "report/analysis/blame.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_SYMPTOMS = 24, MOST_SUSPECTS = 8, LONGEST_CHAIN = 6 };

/* A cause must account for this much of a spot's waiting to take the blame. */
static const double CONVINCING = 0.4;
/* Ranks that differ by less than this per call differ in the cost of calling, not in work. */
static const double LEAST_STRETCH_NS = 1e3;

typedef struct {
    const Summary *summary;
    const Role *role;
    double ranks;
    RoleStays stays;
    Blames suspects; /* stretches in which some ranks compute more than the rest */
} Inquiry;

/* Ranks can end one stretch at different spots, as when one sends first and another receives. */
static double compute_in(const Summary *summary, int32_t rank, const Blame *blame) {
    if (blame->stretch == NO_ID)
        return (double)summary->ranks.items[rank].compute_ns;
    double ns = 0;
    RANK_STAYS (stay, summary, rank)
        if (stay->spot == blame->stretch ||
            (stay->compute_from == blame->from && stay->spot != blame->from))
            ns += stay->compute_ns;
    return ns;
}

/* The late ranks are those nearer to the slowest than to the average. */
static Blame suspect_of(const Inquiry *inquiry, Id stretch, Id from) {
    const Summary *summary = inquiry->summary;
    Blame blame = {.stretch = stretch, .from = from};
    Spread compute = {0};
    VEC_EACH (rank, inquiry->role->ranks) {
        double ns = compute_in(summary, *rank, &blame);
        if (ns || rank_stay(summary, *rank, stretch).time_ns)
            spread_add(&compute, *rank, whole_number(ns));
    }
    /* Where only some ranks run this code and they differ, the rest are no yardstick. */
    bool differ = spread_excess(&compute) > 0.1 * spread_mean(&compute);
    blame.mean_ns = differ ? spread_mean(&compute) : compute.sum / inquiry->ranks;
    double threshold = (blame.mean_ns + (double)compute.most) / 2;
    VEC_EACH (rank, inquiry->role->ranks) {
        double ns = compute_in(summary, *rank, &blame);
        bool late = ns > threshold;
        if (late)
            *VEC_ADD(blame.late) = *rank;
        *(late ? &blame.late_ns : &blame.others_ns) += ns;
    }
    double late = (double)blame.late.count, others = inquiry->ranks - late;
    blame.late_ns = ratio(blame.late_ns, late);
    blame.others_ns = ratio(blame.others_ns, others);
    return blame;
}

static int by_most_compute(const void *first, const void *second, void *ranks) {
    const Spread *a = &((const RoleStay *)first)->compute,
                 *b = &((const RoleStay *)second)->compute;
    double gap = (double)a->most - (double)b->most - (a->sum - b->sum) / *(double *)ranks;
    return (gap < 0) - (gap > 0);
}

static int by_most_waiting(const void *first, const void *second) {
    const RoleStay *a = first, *b = second;
    return (a->wait.sum < b->wait.sum) - (a->wait.sum > b->wait.sum);
}

static double pass_ns(const Summary *summary, Id stretch) {
    const Spot *spot = &summary->spots.items[stretch];
    return ratio(spot->compute.sum, (double)(spot->row.sum.total.calls - spot->failed_polls));
}

static void find_suspects(Inquiry *inquiry) {
    qsort_r(inquiry->stays.items, inquiry->stays.count, sizeof(RoleStay), by_most_compute,
            &inquiry->ranks);
    bool any_work = false;
    VEC_EACH (stay, inquiry->stays) {
        const Spot *spot = &inquiry->summary->spots.items[stay->spot];
        if (inquiry->suspects.count == MOST_SUSPECTS ||
            spot->compute.sum < LEAST_STRETCH_NS * (double)spot->row.sum.total.calls)
            continue;
        any_work = true;
        Stay longest = rank_stay(inquiry->summary, stay->compute.most_rank, stay->spot);
        Blame suspect = {.stretch = stay->spot, .from = longest.compute_from};
        if (2 * longest.compute_ns <
            compute_in(inquiry->summary, stay->compute.most_rank, &suspect))
            continue; /* another spot ends most of what begins there */
        suspect = suspect_of(inquiry, suspect.stretch, suspect.from);
        *VEC_ADD(inquiry->suspects) = suspect;
    }
    if (any_work) {
        Blame whole_run = suspect_of(inquiry, NO_ID, NO_ID);
        *VEC_ADD(inquiry->suspects) = whole_run;
    }
}

/* Above 1 for a stretch that usually comes shortly before the symptom. */
static double nearness(const Summary *summary, Id symptom, Id stretch) {
    for (int step = 0; step < LONGEST_CHAIN && symptom != NO_ID; step++) {
        if (symptom == stretch)
            return 2 - (double)step / LONGEST_CHAIN;
        symptom = summary->spots.items[symptom].compute_from;
    }
    return stretch == NO_ID ? 0.5 : 1;
}

/* Late ranks must both compute more in the stretch and wait less at the symptom. */
static double explained_ns(const Inquiry *inquiry, const RoleStay *symptom, const Blame *suspect) {
    const Summary *summary = inquiry->summary;
    double late = (double)suspect->late.count, wait = 0, time = 0, compute = 0;
    VEC_EACH (rank, suspect->late) {
        Stay stay = rank_stay(summary, *rank, symptom->spot);
        wait += stay.wait_ns / late;
        time += stay.time_ns;
        compute += (double)summary->ranks.items[*rank].compute_ns / late;
    }
    double explained =
        fmin(suspect->late_ns - suspect->mean_ns, symptom->wait.sum / inquiry->ranks - wait);
    /* Ranks that never come here may just run other lines for the same work, as even and odd
     * ranks do. One rank against several is a root. */
    if (!time && (late > 1 || inquiry->ranks < 3))
        explained = fmin(explained, compute - spread_mean(&inquiry->role->compute));
    return explained;
}

static const Blame *likeliest_suspect(const Inquiry *inquiry, const RoleStay *symptom) {
    const Blame *best = NULL;
    double best_score = 0;
    VEC_EACH (suspect, inquiry->suspects) {
        double explained = explained_ns(inquiry, symptom, suspect);
        double score = explained * nearness(inquiry->summary, symptom->spot, suspect->stretch);
        if (explained >= CONVINCING * symptom->wait.sum / inquiry->ranks && score > best_score) {
            best = suspect;
            best_score = score;
        }
    }
    return best;
}

static Blame blame_jitter(const Inquiry *inquiry, const RoleStay *symptom) {
    const Summary *summary = inquiry->summary;
    const RoleStay *best = symptom;
    double best_score = 0, jitter_ns = 0;
    VEC_EACH (stay, inquiry->stays) {
        double score = stay->jitter_ns * nearness(summary, symptom->spot, stay->spot);
        jitter_ns += stay->jitter_ns;
        if (score > best_score) {
            best = stay;
            best_score = score;
        }
    }
    if (jitter_ns * sqrt(inquiry->ranks - 1) < CONVINCING * symptom->wait.sum || !best_score)
        return (Blame){.kind = BLAME_NOBODY, .stretch = NO_ID, .from = NO_ID};
    double pass = pass_ns(summary, best->spot);
    return (Blame){.kind = BLAME_JITTER,
                   .stretch = best->spot,
                   .from = summary->spots.items[best->spot].compute_from,
                   .pass_ns = pass,
                   .deviation_ns = pass * ratio(best->jitter_ns, best->compute.sum)};
}

static bool is_same_cause(const Blame *a, const Blame *b) {
    if (a->kind != b->kind || a->late.count != b->late.count)
        return false;
    if (!a->late.items || !b->late.items)
        return true;
    return !memcmp(a->late.items, b->late.items, a->late.count * sizeof *a->late.items);
}

/* A receive tells more than the send just before it, which only waits for its own receiver. */
static double earliness(const Summary *summary, Id symptom, const Blame *blame) {
    bool sends = spot_function(summary, symptom)->kind == KIND_SEND;
    return nearness(summary, symptom, blame->stretch) - sends * 1.5 / LONGEST_CHAIN;
}

/* Symptoms come largest first. */
static void charge(const Inquiry *inquiry, Blames *blames, const Blame *cause,
                   const RoleStay *symptom) {
    double wait_ns = symptom->wait.sum / inquiry->ranks;
    VEC_EACH (blame, *blames) {
        if (!is_same_cause(blame, cause))
            continue;
        blame->wait_ns += wait_ns;
        blame->explained_ns += cause->explained_ns;
        /* A delay spreads, so the ranks that meet it first can be few among those that wait. */
        if (2 * (double)symptom->wait.most > blame->longest_wait_ns &&
            earliness(inquiry->summary, symptom->spot, blame) >
                earliness(inquiry->summary, blame->symptom, blame))
            blame->symptom = symptom->spot;
        return;
    }
    Blame *blame = VEC_ADD(*blames);
    *blame = *cause;
    blame->wait_ns = blame->largest_ns = wait_ns;
    blame->symptom = blame->largest = symptom->spot;
    blame->longest_wait_ns = (double)symptom->wait.most;
    memset(&blame->late, 0, sizeof blame->late);
    VEC_EACH (rank, cause->late)
        *VEC_ADD(blame->late) = *rank;
}

Blames blame_waiting(const Summary *summary, const Role *role) {
    Inquiry inquiry = {summary, role, (double)role->ranks.count, role_stays(summary, role), {0}};
    Blames blames = {0};
    if (!inquiry.stays.count)
        return blames;
    find_suspects(&inquiry);
    qsort(inquiry.stays.items, inquiry.stays.count, sizeof(RoleStay), by_most_waiting);
    for (size_t i = 0; i < inquiry.stays.count && i < MOST_SYMPTOMS; i++) {
        const RoleStay *symptom = &inquiry.stays.items[i];
        if (!symptom->wait.sum)
            break;
        const Blame *suspect = likeliest_suspect(&inquiry, symptom);
        Blame cause = suspect ? *suspect : blame_jitter(&inquiry, symptom);
        cause.explained_ns = suspect ? explained_ns(&inquiry, symptom, suspect) : 0;
        charge(&inquiry, &blames, &cause, symptom);
    }
    blames_free(&inquiry.suspects);
    free(inquiry.stays.items);
    return blames;
}

void blames_free(Blames *blames) {
    VEC_EACH (blame, *blames)
        free(blame->late.items);
    free(blames->items);
}
