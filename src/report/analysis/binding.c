#include "report/analysis/binding.h"

#include "report/model/spread.h"

#include <stdlib.h>

/* The ranks of one node that have one mask. */
typedef struct {
    CpuSet cpus, cores; /* a core goes by its first CPU */
    int32_t first_rank;
    uint32_t ranks, demand;
    float load;
} Mask;

typedef struct {
    const Profile *profile;
    Binding *binding;
    VEC(Mask) masks;
    Index lists;
    CpuSet siblings;
    uint32_t stride;
} Work;

uint32_t rank_demand(const Rank *rank) {
    bool has_workers = rank->worker_cpu_ns >= (rank->user_ns + rank->system_ns) / 10;
    return rank->busy_threads && has_workers ? rank->busy_threads : 1;
}

static CpuSet cores_of(const CpuSet *siblings, uint32_t stride, const CpuSet *cpus) {
    if (!stride)
        return *cpus;
    CpuSet cores = {0};
    CPU_SET_EACH (cpu, cpus) {
        size_t first = cpu;
        while (cpu_set_has(siblings, first) && first >= stride)
            first -= stride;
        cpu_set_add(&cores, first);
    }
    return cores;
}

uint32_t cores_among(const Machine *machine, const CpuSet *cpus) {
    CpuSet siblings = cpu_set_of_list(machine ? machine->siblings : "");
    CpuSet cores = cores_of(&siblings, machine ? machine->sibling_stride : 0, cpus);
    return cpu_set_count(&cores);
}

static uint32_t smaller(uint32_t a, uint32_t b) { return a < b ? a : b; }

static void widen(uint32_t *least, uint32_t *most, uint32_t value, bool is_first) {
    *least = is_first || value < *least ? value : *least;
    *most = value > *most ? value : *most;
}

static void add_rank(Work *work, NodeBinding *node, int32_t number) {
    const Rank *rank = &work->profile->ranks.items[number];
    NodeShape *shape = &node->shape;
    widen(&shape->least_threads, &shape->most_threads, rank->busy_threads, !shape->ranks++);
    shape->threads += rank->busy_threads;
    node->peak_bytes += rank->peak_resident_bytes;
    if (!*rank->cpus)
        return;
    Mask *mask = VEC_FOR_KEY(work->masks, work->lists, rank->cpus);
    if (!mask->ranks++) {
        mask->cpus = cpu_set_of_list(rank->cpus);
        mask->cores = cores_of(&work->siblings, work->stride, &mask->cpus);
        mask->first_rank = number;
    }
    mask->demand += rank_demand(rank);
}

/* Crowds are sought among CPUs, and then among cores. */
typedef enum { OF_CPUS, OF_CORES } Grain;

static const CpuSet *set_of(const Mask *mask, Grain grain) {
    return grain == OF_CPUS ? &mask->cpus : &mask->cores;
}

static double load_of(const Crowded *crowd, Grain grain) {
    return ratio(crowd->threads, grain == OF_CPUS ? crowd->cpus : crowd->cores);
}

/* Counts the ranks, of these masks, that are confined to those of `outer`, and notes their load. */
static Crowded weigh_crowd(Mask *masks, size_t count, const Mask *outer, Grain grain) {
    Crowded crowd = {.cores = cpu_set_count(&outer->cores)};
    CpuSet cpus = {0};
    for (const Mask *mask = masks; mask < masks + count; mask++)
        if (cpu_set_holds(set_of(outer, grain), set_of(mask, grain))) {
            crowd.first_rank = crowd.ranks ? crowd.first_rank : mask->first_rank;
            crowd.ranks += mask->ranks;
            crowd.threads += mask->demand;
            cpu_set_join(&cpus, &mask->cpus);
        }
    crowd.cpus = cpu_set_count(&cpus);
    double load = load_of(&crowd, grain);
    for (Mask *mask = masks; load > 1 && mask < masks + count; mask++)
        if (load > mask->load && cpu_set_holds(set_of(outer, grain), set_of(mask, grain)))
            mask->load = (float)load;
    return crowd;
}

/* `all` has the CPUs of all masks. Masks that do not overlap need not be compared. */
static Crowded find_worst_crowd(Work *work, const Mask *all, Grain grain) {
    enum { MOST_COMPARED = 1024 };
    size_t count = work->masks.count, members = 0;
    VEC_EACH (mask, work->masks)
        members += cpu_set_count(set_of(mask, grain));
    bool compares = members > cpu_set_count(set_of(all, grain)) && count <= MOST_COMPARED;
    Crowded worst = {0};
    VEC_EACH (mask, work->masks) {
        Crowded crowd = compares ? weigh_crowd(work->masks.items, count, mask, grain)
                                 : weigh_crowd(mask, 1, mask, grain);
        worst = load_of(&crowd, grain) > load_of(&worst, grain) ? crowd : worst;
    }
    Crowded whole = compares ? weigh_crowd(work->masks.items, count, all, grain) : worst;
    return load_of(&whole, grain) > load_of(&worst, grain) ? whole : worst;
}

static void load_all(Work *work, NodeBinding *node, const Mask *all, double load) {
    node->worst = (Crowded){work->masks.items[0].first_rank, node->shape.ranks, all->demand,
                            cpu_set_count(&all->cpus), cpu_set_count(&all->cores)};
    VEC_EACH (mask, work->masks)
        mask->load = fmaxf(mask->load, (float)load);
}

static CrowdingKind find_crowding(Work *work, NodeBinding *node, const Mask *all) {
    const NodeShape *shape = &node->shape;
    const Crowded *worst = &node->worst;
    uint32_t given_cpus = shape->given_cpus ? shape->given_cpus : cpu_set_count(&all->cpus);
    node->worst = find_worst_crowd(work, all, OF_CPUS);
    double load = load_of(worst, OF_CPUS);
    double quota_load = ratio(100.0 * all->demand, shape->quota_percent);
    if (quota_load > fmax(1, load)) {
        load_all(work, node, all, quota_load);
        return CROWDING_QUOTA;
    }
    if (load > 1 && worst->ranks == 1 && worst->cpus < given_cpus)
        return CROWDING_THREADS;
    /* With too few CPUs, even the best binding leaves this many on some. */
    if (load > ceil(ratio(all->demand, given_cpus)))
        return CROWDING_OVERLAP;
    if (load > 1) {
        load_all(work, node, all, 0);
        return CROWDING_NODE;
    }
    if (!work->stride || all->demand > shape->given_cores)
        return CROWDING_NONE;
    node->worst = find_worst_crowd(work, all, OF_CORES);
    return load_of(worst, OF_CORES) > 1 ? CROWDING_SIBLINGS : CROWDING_NONE;
}

/* Slurm may grant some of a node's CPUs without confining the job to them. */
static void measure_machine(const Machine *machine, const Mask *all, NodeShape *shape) {
    CpuSet online = cpu_set_of_list(machine->online), allowed = cpu_set_of_list(machine->allowed);
    cpu_set_join(&allowed, &all->cpus);
    cpu_set_join(&online, &allowed);
    shape->node_cpus = cpu_set_count(&online);
    shape->node_cores = cores_among(machine, &online);
    shape->given_cpus = cpu_set_count(&allowed);
    shape->given_cores = cores_among(machine, &allowed);
    if (machine->granted_cpus && machine->granted_cpus < shape->given_cpus) {
        shape->given_cores =
            (uint32_t)ceil(ratio(machine->granted_cpus * shape->given_cores, shape->given_cpus));
        shape->given_cpus = machine->granted_cpus;
    }
    if (machine->quota_percent < 100 * shape->given_cpus)
        shape->quota_percent = machine->quota_percent;
}

static void measure_node(Work *work, NodeBinding *node) {
    NodeShape *shape = &node->shape;
    Mask all = {0};
    uint32_t used_cores = 0;
    VEC_EACH (mask, work->masks) {
        uint32_t cores = cpu_set_count(&mask->cores);
        widen(&shape->least_cores, &shape->most_cores, cores, mask == work->masks.items);
        cpu_set_join(&all.cpus, &mask->cpus);
        cpu_set_join(&all.cores, &mask->cores);
        all.demand += mask->demand;
        used_cores += smaller(cores, mask->demand);
    }
    if (node->machine)
        measure_machine(node->machine, &all, shape);
    VEC_EACH (mask, work->masks)
        shape->bound_ranks += cpu_set_count(&mask->cpus) < shape->given_cpus ? mask->ranks : 0;
    if (shape->least_threads)
        shape->used_cores = smaller(used_cores, cpu_set_count(&all.cores));
    if (work->masks.count)
        shape->crowding = find_crowding(work, node, &all);
}

/* `next` leads from each rank to the node's next one. */
static void bind_node(Work *work, NodeBinding *node, Id first, const Id *next) {
    work->masks.count = 0;
    work->siblings = cpu_set_of_list(node->machine ? node->machine->siblings : "");
    work->stride = node->machine ? node->machine->sibling_stride : 0;
    for (Id rank = first; rank != NO_ID; rank = next[rank])
        add_rank(work, node, (int32_t)rank);
    measure_node(work, node);
    for (Id rank = first; node->shape.crowding && rank != NO_ID; rank = next[rank]) {
        const char *list = work->profile->ranks.items[rank].cpus;
        Id mask = index_find(&work->lists, &list, sizeof list);
        work->binding->loads.items[rank] = mask == NO_ID ? 0 : work->masks.items[mask].load;
    }
    index_free(&work->lists);
}

static int commonest_first(const void *left, const void *right) {
    const NodeKind *a = left, *b = right;
    if (a->nodes != b->nodes)
        return a->nodes > b->nodes ? -1 : 1;
    return (a->first_node > b->first_node) - (a->first_node < b->first_node);
}

static void fold_nodes(Binding *binding) {
    Index shapes = {0};
    VEC_EACH (node, binding->nodes) {
        if (!node->shape.ranks)
            continue;
        NodeKind *kind = VEC_FOR_KEY(binding->kinds, shapes, node->shape);
        if (!kind->nodes++)
            *kind = (NodeKind){node->shape, (Id)(node - binding->nodes.items), 1};
    }
    index_free(&shapes);
    if (binding->kinds.count)
        qsort(binding->kinds.items, binding->kinds.count, sizeof(NodeKind), commonest_first);
}

Binding binding_of(const Profile *profile) {
    Binding binding = {0};
    size_t nodes = profile->nodes.count, ranks = profile->ranks.count;
    VEC_GROW(binding.nodes, nodes);
    VEC_GROW(binding.loads, ranks);
    VEC_EACH (machine, profile->machines)
        binding.nodes.items[machine->node].machine = machine;
    Id *first = allocate(nodes, sizeof *first), *next = allocate(ranks, sizeof *next);
    for (size_t node = 0; node < nodes; node++)
        first[node] = NO_ID;
    for (Id id = (Id)ranks; id--;) {
        const Rank *rank = &profile->ranks.items[id];
        if (rank->state == RANK_MISSING || rank->node == NO_ID)
            continue;
        next[id] = first[rank->node];
        first[rank->node] = id;
    }
    Work work = {.profile = profile, .binding = &binding};
    for (size_t node = 0; node < nodes; node++)
        bind_node(&work, &binding.nodes.items[node], first[node], next);
    free(work.masks.items);
    free(first);
    free(next);
    fold_nodes(&binding);
    return binding;
}

void binding_free(Binding *binding) {
    free(binding->nodes.items);
    free(binding->kinds.items);
    free(binding->loads.items);
}

Brief counted_range(uint32_t least, uint32_t most, const char *noun) {
    return least == most ? brief("%u %s%s", most, noun, most == 1 ? "" : "s")
                         : brief("%u to %u %ss", least, most, noun);
}

static const char *ranks_on_node(Profile *profile, const NodeShape *shape) {
    Brief cores = counted_range(shape->least_cores, shape->most_cores, "core");
    const char *unbound = shape->ranks > 1 ? "not bound" : "free to use any core";
    const char *who = shape->bound_ranks < shape->ranks ? "the ranks have"
                      : shape->ranks > 1                ? "each rank bound to"
                                                        : "bound to";
    return profile_format(profile, "%s of %s, %s", counted(shape->ranks, "rank").text,
                          counted_range(shape->least_threads, shape->most_threads, "thread").text,
                          shape->bound_ranks ? profile_format(profile, "%s %s", who, cores.text)
                                             : unbound);
}

const char *describe_node_kind(Profile *profile, const NodeKind *kind) {
    const NodeShape *shape = &kind->shape;
    uint32_t unused = (uint32_t)less_by(shape->given_cores, shape->used_cores);
    Brief limit = shape->quota_percent ? brief(" (a quota of %g)", shape->quota_percent / 100.0)
                  : shape->given_cores < shape->node_cores
                      ? brief(" (%u for the job)", shape->given_cores)
                      : brief("%s", "");
    bool overlap = shape->crowding == CROWDING_OVERLAP ||
                   (shape->crowding == CROWDING_SIBLINGS && shape->most_threads == 1);
    return profile_format(
        profile, "%s of %s%s %s %s%s%s", counted(kind->nodes, "node").text,
        counted(shape->node_cores, "core").text, limit.text, kind->nodes == 1 ? "has" : "each have",
        ranks_on_node(profile, shape), overlap ? "; ranks overlap" : "",
        unused && !shape->quota_percent ? brief("; %s unused", counted(unused, "core").text).text
                                        : "");
}
