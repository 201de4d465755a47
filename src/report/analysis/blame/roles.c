#include "report/analysis/blame/roles.h"

#include "report/analysis/blame/imbalance.h"

#include <math.h>
#include <stdlib.h>

/* Ranks that each spend this share of the run at one stop do the same job. For a rank with
 * no such stop, half the time of its longest is enough. */
static const double SHARED_STOP = 0.03;

/* Ranks that are linked through the stops that they share. It is kept under its lowest rank.
 */
typedef struct {
    Id leader;
    uint32_t size;
    double compute_ns, run_ns;
    bool has_own_comm;
} Cluster;

static Id leader_of(Cluster *clusters, Id rank) {
    while (clusters[rank].leader != rank)
        rank = clusters[rank].leader = clusters[clusters[rank].leader].leader;
    return rank;
}

static void join(Cluster *clusters, Id a, Id b) {
    a = leader_of(clusters, a);
    b = leader_of(clusters, b);
    clusters[a > b ? a : b].leader = a > b ? b : a;
}

static bool is_present(const Summary *summary, Id rank) {
    return summary->profile->ranks.items[rank].state != RANK_MISSING;
}

static void link_ranks(const Summary *summary, Cluster *clusters) {
    Index meetings = {0};
    VEC(Id) first_there = {0};
    for (Id rank = 0; rank < summary->ranks.count; rank++) {
        const char *program = summary->profile->ranks.items[rank].program;
        double enough = SHARED_STOP * (double)summary->ranks.items[rank].run_ns;
        clusters[rank].leader = rank;
        RANK_STRETCHES(stretch, summary, rank) {
            if (stretch == summary->stretches.items + summary->ranks.items[rank].first_stretch)
                enough = fmin(enough, (stretch->compute_ns + stretch->time_ns) / 2);
            if (stretch->compute_ns + stretch->time_ns < enough)
                continue;
            uint64_t key[] = {(uintptr_t)program, stretch->stop};
            Id meeting = index_add(&meetings, key, sizeof key);
            if (meeting == first_there.count)
                *VEC_ADD(first_there) = rank;
            join(clusters, rank, first_there.items[meeting]);
        }
    }
    index_free(&meetings);
    free(first_there.items);
}

/* The cluster whose ranks are exactly the group's, or NO_ID. */
static Id cluster_of_group(const Summary *summary, Cluster *clusters, const Group *group) {
    size_t first = group->run_count ? (size_t)group->runs[0].first : SIZE_MAX;
    if (first >= summary->ranks.count)
        return NO_ID;
    Id leader = leader_of(clusters, (Id)first);
    if (group->size < 2 || group->size != clusters[leader].size || clusters[leader].has_own_comm)
        return NO_ID;
    for (const RankRun *run = group->runs; run < group->runs + group->run_count; run++)
        for (int64_t i = 0; i < run->count; i++) {
            size_t rank = (size_t)(run->first + i * run->stride);
            if (rank >= summary->ranks.count || leader_of(clusters, (Id)rank) != leader)
                return NO_ID;
        }
    return leader;
}

/* Returns the leader of the largest cluster. */
static Id measure_clusters(const Summary *summary, Cluster *clusters) {
    Id largest = 0;
    for (Id rank = 0; rank < summary->ranks.count; rank++) {
        if (!is_present(summary, rank))
            continue;
        Id leader = leader_of(clusters, rank);
        clusters[leader].size++;
        clusters[leader].compute_ns += (double)summary->ranks.items[rank].compute_ns;
        clusters[leader].run_ns += (double)summary->ranks.items[rank].run_ns;
        if (clusters[leader].size > clusters[largest].size)
            largest = leader;
    }
    VEC_EACH (group, summary->profile->groups) {
        Id leader = cluster_of_group(summary, clusters, group);
        if (leader != NO_ID)
            clusters[leader].has_own_comm = true;
    }
    return largest;
}

typedef enum { ROLE_ORDINARY, ROLE_SERVER, ROLE_OWN_COMM } RoleSort;

/* Different code alone does not make a role: even and odd ranks, or a root and the others, run
 * different lines for one job. It takes a communicator of their own, or an idle few. */
static RoleSort sort_of(const Cluster *cluster, const Cluster *largest) {
    if (cluster->has_own_comm)
        return ROLE_OWN_COMM;
    bool idle = 2 * ratio(cluster->compute_ns, cluster->run_ns) <
                ratio(largest->compute_ns, largest->run_ns);
    return idle && cluster->size < largest->size ? ROLE_SERVER : ROLE_ORDINARY;
}

static void assign_roles(Summary *summary) {
    Cluster *clusters = allocate(summary->ranks.count, sizeof *clusters);
    link_ranks(summary, clusters);
    const Cluster *largest = &clusters[measure_clusters(summary, clusters)];
    Index known = {0};
    for (Id rank = 0; rank < summary->ranks.count; rank++) {
        if (!is_present(summary, rank))
            continue;
        Id leader = leader_of(clusters, rank);
        RoleSort sort = sort_of(&clusters[leader], largest);
        uint64_t key[] = {(uintptr_t)summary->profile->ranks.items[rank].program, sort,
                          sort == ROLE_OWN_COMM ? leader : 0};
        Id id = index_add(&known, key, sizeof key);
        VEC_GROW(summary->roles, id + 1);
        *VEC_ADD(summary->roles.items[id].ranks) = (int32_t)rank;
    }
    index_free(&known);
    free(clusters);
}

static int by_size(const void *first, const void *second) {
    const Role *a = first, *b = second;
    if (a->ranks.count != b->ranks.count)
        return a->ranks.count > b->ranks.count ? -1 : 1;
    return a->ranks.items[0] < b->ranks.items[0] ? -1 : 1;
}

/* The highest mean compute of any node's ranks. `ranks` is NULL for all of them. */
static double busiest_node_ns(const Summary *summary, const int32_t *ranks, size_t count) {
    Index nodes = {0};
    VEC(Spread) computes = {0};
    for (size_t i = 0; i < count; i++) {
        int32_t rank = ranks ? ranks[i] : (int32_t)i;
        if (!is_present(summary, (Id)rank))
            continue;
        Id id = index_add(&nodes, &summary->profile->ranks.items[rank].node, sizeof(Id));
        VEC_GROW(computes, id + 1);
        spread_add(&computes.items[id], rank, summary->ranks.items[rank].compute_ns);
    }
    double busiest = 0;
    VEC_EACH (compute, computes)
        busiest = fmax(busiest, spread_mean(compute));
    index_free(&nodes);
    free(computes.items);
    return busiest;
}

static Efficiency efficiency_of(const Summary *summary, const Spread *run, const Spread *compute,
                                double node_ns) {
    if (summary->ages_differ)
        return (Efficiency){NAN, NAN, NAN, NAN, NAN};
    double mean = spread_mean(compute), most = (double)compute->most;
    return (Efficiency){.parallel = ratio(mean, (double)run->most),
                        .load_balance = ratio(mean, most),
                        .between_nodes = ratio(mean, node_ns),
                        .within_nodes = ratio(node_ns, most),
                        .communication = ratio(most, (double)run->most)};
}

bool is_server(const Summary *summary, const Role *role) {
    const Role *largest = summary->roles.items;
    return role->ranks.count < largest->ranks.count && role->compute.most < largest->compute.most;
}

RoleStretches role_stretches(const Summary *summary, const Role *role) {
    RoleStretches stretches = {0};
    Index stops = {0};
    VEC_EACH (rank, role->ranks)
        RANK_STRETCHES(stretch, summary, *rank) {
            Id id = index_add(&stops, &stretch->stop, sizeof stretch->stop);
            VEC_GROW(stretches, id + 1);
            RoleStretch *sum = &stretches.items[id];
            sum->stop = stretch->stop;
            spread_add(&sum->compute, *rank, whole_number(stretch->compute_ns));
            spread_add(&sum->wait, *rank, whole_number(stretch->wait_ns));
            sum->jitter_ns += stretch->jitter_ns;
            sum->time_ns += stretch->time_ns;
        }
    index_free(&stops);
    return stretches;
}

/* Returns the role's total imbalance. */
static double measure_role(Summary *summary, Id id) {
    Role *role = &summary->roles.items[id];
    VEC_EACH (rank, role->ranks) {
        RankTotals *totals = &summary->ranks.items[*rank];
        totals->role = id;
        spread_add(&role->run, *rank, totals->run_ns);
        spread_add(&role->compute, *rank, totals->compute_ns);
        spread_add(&role->wait, *rank, totals->wait_ns);
    }
    role->efficiency =
        efficiency_of(summary, &role->run, &role->compute,
                      busiest_node_ns(summary, role->ranks.items, role->ranks.count));
    RoleStretches stretches = role_stretches(summary, role);
    double longest = 0;
    role->main_call_site = NO_ID;
    VEC_EACH (stretch, stretches) {
        if (stretch->compute.sum + stretch->time_ns > longest) {
            longest = stretch->compute.sum + stretch->time_ns;
            role->main_call_site = stop_call_site(summary, stretch->stop);
        }
    }
    free(stretches.items);
    find_divergences(summary, role);
    /* Ranks that never reach a stop are not in its mean, but they are in that of the totals.
     */
    return fmax(stretch_imbalance_ns(summary, role), spread_excess(&role->compute));
}

void find_roles(Summary *summary) {
    assign_roles(summary);
    if (summary->roles.count)
        qsort(summary->roles.items, summary->roles.count, sizeof(Role), by_size);
    for (Id id = 0; id < summary->roles.count; id++)
        summary->imbalance_ns = fmax(summary->imbalance_ns, measure_role(summary, id));
    summary->efficiency = efficiency_of(summary, &summary->run, &summary->compute,
                                        busiest_node_ns(summary, NULL, summary->ranks.count));
}
