#include "report/analysis/blame/imbalance.h"

#include <stdlib.h>

/* Of the most calls on any rank. In a run that was cut short, ranks are a few calls apart. */
static const double NEARLY_AS_OFTEN = 0.97;
/* Of the run. */
static const double SOME_WORK = 0.005;

/* The ranks that go from one stop to another. */
typedef struct {
    Id from, to;
    size_t ranks;
    bool has_work; /* without any, a rank that does not wait there has no stretch to show */
} Route;

void find_divergences(Summary *summary, const Role *role) {
    VEC(Route) routes = {0};
    Index known = {0};
    VEC_EACH (rank, role->ranks)
        RANK_STRETCHES(stretch, summary, *rank) {
            Id key[] = {stretch->compute_from, stretch->stop};
            Route *route = VEC_FOR_KEY(routes, known, key);
            *route = (Route){key[0], key[1], route->ranks + 1,
                             route->has_work ||
                                 stretch->compute_ns > SOME_WORK * spread_mean(&role->run)};
        }
    VEC_EACH (route, routes) {
        const Spread *calls = &summary->stops.items[route->to].calls;
        if (route->from != NO_ID && ((route->has_work && route->ranks < role->ranks.count) ||
                                     (double)calls->least < NEARLY_AS_OFTEN * (double)calls->most))
            summary->stops.items[route->from].ranks_diverge = true;
    }
    index_free(&known);
    free(routes.items);
}

/* The stops that end one stretch are linked to a leader, under which its sums are kept. */
typedef struct {
    Id leader;
    Id first_end;   /* of the stretches that begin here; or NO_ID */
    double rank_ns; /* of the rank that is being added */
    bool has_rank;
    Spread compute;
} End;

static End *leader_of(End *ends, Id id) {
    while (ends[id].leader != id)
        id = ends[id].leader = ends[ends[id].leader].leader;
    return &ends[id];
}

static void link_ends(const Summary *summary, const Role *role, End *ends) {
    for (Id id = 0; id < summary->stops.count; id++)
        ends[id] = (End){.leader = id, .first_end = NO_ID};
    VEC_EACH (rank, role->ranks)
        RANK_STRETCHES(stretch, summary, *rank) {
            Id from = stretch->compute_from;
            if (from == NO_ID || !ranks_diverge_after(summary, from))
                continue;
            if (ends[from].first_end == NO_ID)
                ends[from].first_end = stretch->stop;
            Id leader = leader_of(ends, ends[from].first_end)->leader;
            leader_of(ends, stretch->stop)->leader = leader;
        }
}

static void add_rank(const Summary *summary, int32_t rank, End *ends) {
    RANK_STRETCHES(stretch, summary, rank) {
        End *end = leader_of(ends, stretch->stop);
        end->rank_ns += stretch->compute_ns;
        end->has_rank = true;
    }
    RANK_STRETCHES(stretch, summary, rank) {
        End *end = leader_of(ends, stretch->stop);
        if (end->has_rank)
            spread_add(&end->compute, rank, whole_number(end->rank_ns));
        end->rank_ns = 0;
        end->has_rank = false;
    }
}

double stretch_imbalance_ns(Summary *summary, const Role *role) {
    End *ends = allocate(summary->stops.count, sizeof *ends);
    link_ends(summary, role, ends);
    VEC_EACH (rank, role->ranks)
        add_rank(summary, *rank, ends);
    double ns = 0;
    for (Id id = 0; id < summary->stops.count; id++) {
        CallSite *own = &summary->call_sites.items[stop_call_site(summary, id)];
        CallSite *leader =
            &summary->call_sites.items[stop_call_site(summary, leader_of(ends, id)->leader)];
        if (leader != own)
            own->shares_stretch = leader->shares_stretch = true;
        ns += spread_excess(&ends[id].compute);
    }
    free(ends);
    return ns;
}
