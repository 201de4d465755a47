#include "report/analysis/findings/unused_cores.h"

#include "report/analysis/findings/finders.h"
#include "report/analysis/findings/launchers.h"
#include "report/analysis/findings/wording.h"
#include "report/model/openmp.h"
#include "report/model/ownership.h"

static const double NOTABLE_WASTE = 0.2; /* of the run */

/* Those that are the job's to fill, as far as is known. */
static uint32_t spare_cores(const NodeBinding *node) {
    const Machine *machine = node->machine;
    const NodeShape *shape = &node->shape;
    if (!machine || machine->flags & MACHINE_WITH_GPUS || shape->crowding || shape->quota_percent ||
        !shape->used_cores)
        return 0;
    bool knows_share = machine->granted_cpus || shape->given_cpus < shape->node_cpus;
    if (machine->flags & MACHINE_IN_BATCH_JOB && !knows_share)
        return 0;
    return (uint32_t)less_by(shape->given_cores, shape->threads);
}

/* Those that a batch job was given, that stood idle, and for whose ranks it had the memory. */
static uint32_t wasted_cores(const NodeBinding *node) {
    const NodeShape *shape = &node->shape;
    uint32_t spare = spare_cores(node);
    if (!spare || !(node->machine->flags & MACHINE_IN_BATCH_JOB))
        return 0;
    bool stood_idle =
        node->machine->idle_percent >= 80.0 * ratio(spare * shape->given_cpus, shape->given_cores);
    return stood_idle && node->peak_bytes < node->machine->memory_bytes / 2 ? spare : 0;
}

/* Those that OpenMP would have used by default, had each rank not been bound to one. */
static uint32_t withheld_cores(const NodeBinding *node) {
    const NodeShape *shape = &node->shape;
    return shape->most_threads == 1 && shape->most_cores == 1 ? spare_cores(node) : 0;
}

typedef struct {
    double given, unused;
    const NodeBinding *example; /* NULL unless half of the cores are unused */
} Unused;

static Unused sum_unused(const Summary *summary, uint32_t (*unused_on)(const NodeBinding *)) {
    Unused sum = {0};
    VEC_EACH (node, summary->binding.nodes) {
        sum.given += node->shape.given_cores;
        sum.unused += unused_on(node);
        if (unused_on(node) && (!sum.example || node->shape.threads > sum.example->shape.threads))
            sum.example = node;
    }
    if (2 * sum.unused < sum.given || summary->run.ranks < summary->profile->ranks.count)
        sum.example = NULL;
    return sum;
}

/* The average rank's time in parallel regions, if no rank has a team. */
static double lone_region_ns(const Summary *summary) {
    double ns = 0;
    VEC_EACH (heap, summary->heaps.heaps)
        if (heap->path != NO_ID &&
            is_in_parallel_region(&summary->profile->paths.items[heap->path]))
            ns += heap->weighed_ns;
    return has_teams(&summary->teams) ? 0 : ratio(ns, summary->run.ranks);
}

/* "OMP_NUM_THREADS=4 with `...`"; NULL if no more threads fit, or samples show no OpenMP. */
static const char *more_threads(const Summary *summary, const NodeBinding *node) {
    uint32_t threads = node->shape.given_cores / node->shape.ranks;
    bool lacks_openmp = summary->heaps.samples && !summary->teams.code.parts.count;
    if (threads <= node->shape.most_threads || lacks_openmp)
        return NULL;
    return phrase(summary, "OMP_NUM_THREADS=%u with %s", threads,
                  binding_option(summary->profile, node, threads));
}

static bool tell_withheld(Summary *summary) {
    Unused sum = sum_unused(summary, withheld_cores);
    if (!sum.example || profile_setting(summary->profile, "OMP_NUM_THREADS") ||
        !has_enough_samples(&summary->heaps))
        return false;
    double region_ns = lone_region_ns(summary), stake_ns = region_ns * sum.unused / sum.given;
    const char *threads = more_threads(summary, sum.example);
    if (!threads || !is_worth_telling(summary, stake_ns, NOTABLE_WASTE))
        return false;
    const char *evidence =
        phrase(summary,
               "OpenMP's regions take %s of the run on one thread, the default for a rank that is "
               "bound to one core; the job leaves %.0f of %.0f cores unused",
               share_of_run(summary, region_ns).text, sum.unused, sum.given);
    add_finding(summary, FINDING_UNUSED_CORES, stake_ns, NO_ID, evidence)->advice =
        phrase(summary, "Use more ranks, or %s.", threads);
    return true;
}

static void tell_wasted(Summary *summary) {
    Unused sum = sum_unused(summary, wasted_cores);
    double stake_ns = spread_mean(&summary->compute) * ratio(sum.unused, sum.given);
    if (!sum.example || !is_worth_telling(summary, stake_ns, NOTABLE_WASTE))
        return;
    const NodeShape *shape = &sum.example->shape;
    const char *evidence =
        phrase(summary,
               "%.0f of the %.0f cores that the job was given stand%s unused; on %.60s, it runs %s "
               "of %s on %s",
               sum.unused, sum.given, sum.unused == 1 ? "s" : "",
               summary->profile->nodes.items[sum.example - summary->binding.nodes.items],
               counted(shape->ranks, "rank").text,
               counted_range(shape->least_threads, shape->most_threads, "thread").text,
               counted(shape->given_cores, "core").text);
    const char *threads = more_threads(summary, sum.example);
    add_finding(summary, FINDING_UNUSED_CORES, stake_ns, NO_ID, evidence)->advice =
        phrase(summary, "Unless they are left empty for memory bandwidth, use more ranks%s%s.",
               threads ? ", or " : "", threads ?: "");
}

void find_unused_cores(Summary *summary) {
    if (!tell_withheld(summary))
        tell_wasted(summary);
}

const char *way_to_fill(const Summary *summary, const NodeKind *kind) {
    const NodeBinding *node = &summary->binding.nodes.items[kind->first_node];
    const NodeShape *shape = &kind->shape;
    VEC_EACH (finding, summary->findings)
        if (finding->kind == FINDING_UNUSED_CORES)
            return NULL;
    uint32_t ranks = shape->given_cores / shape->most_threads;
    if (2 * spare_cores(node) < shape->given_cores || ranks <= shape->ranks ||
        summary->run.ranks < summary->profile->ranks.count)
        return NULL;
    const char *threads = summary->teams.code.parts.count ? more_threads(summary, node) : NULL;
    return phrase(summary, "there is room for %u ranks%s%s%s", ranks,
                  summary->binding.nodes.count > 1 ? " on each node" : "",
                  threads ? ", or for " : "", threads ?: "");
}
