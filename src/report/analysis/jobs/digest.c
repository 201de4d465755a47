#include "report/analysis/jobs/digest.h"

#include "base/settings.h"
#include "report/analysis/jobs/held_cores.h"
#include "report/analysis/jobs/paces.h"
#include "report/model/ownership.h"

#include <stdlib.h>
#include <string.h>

const char *digest_text(Digest *digest, const char *text, size_t length) {
    return index_key(&digest->texts, index_add(&digest->texts, text, length));
}

static const char *keep(Digest *digest, const char *text) {
    return digest_text(digest, text ? text : "", text ? strlen(text) : 0);
}

static const char *name_programs(const Summary *summary) {
    enum { MOST_PROGRAMS = 4 };
    const char *names = "";
    Index seen = {0};
    VEC_EACH (rank, summary->profile->ranks) {
        size_t known = index_count(&seen);
        if (rank->state != RANK_MISSING && known < MOST_PROGRAMS &&
            index_add(&seen, &rank->program, sizeof rank->program) == known)
            names =
                profile_format(summary->profile, "%s%s%s", names, known ? "+" : "", rank->program);
    }
    index_free(&seen);
    return names;
}

static uint64_t amounts_known(const Summary *summary, const Digest *digest) {
    const Profile *profile = summary->profile;
    bool has_waiting = !(profile->absent & ABSENT_WAITING),
         sampled = profile->flags & IMAGE_SAMPLED;
    bool has_calls = digest_total(digest, AMOUNT_CALLS) > 0;
    bool has_traffic = has_calls && !(profile->absent & ABSENT_SIZES);
    const bool lacks[AMOUNT_COUNT] = {[AMOUNT_USEFUL] = !isfinite(summary->efficiency.parallel),
                                      [AMOUNT_LOST_WAITING] = !has_waiting,
                                      [AMOUNT_LOST_IO] = !sampled,
                                      [AMOUNT_LOST_IDLE] = !sampled,
                                      [AMOUNT_CALLS] = !has_calls,
                                      [AMOUNT_MPI_NS] = !has_calls,
                                      [AMOUNT_WAIT_NS] = !has_waiting,
                                      [AMOUNT_MESSAGES_SENT] = !has_traffic,
                                      [AMOUNT_BYTES_SENT] = !has_traffic,
                                      [AMOUNT_BYTES_RECEIVED] = !has_traffic,
                                      [AMOUNT_IO_NS] = !sampled,
                                      [AMOUNT_IDLE_NS] = !sampled};
    uint64_t known = 0;
    for (Amount amount = 0; amount < AMOUNT_COUNT; amount++)
        known |= (uint64_t)!lacks[amount] << amount;
    return known;
}

/* How many of a rank's cores work while it is outside MPI. The first always counts, as it does in
 * the banner's efficiency. */
static double working_cores(const Summary *summary, size_t rank, double cores) {
    const uint64_t *activity_ns = summary->plain[rank].activity_ns;
    double work_ns = (double)activity_ns[ACTIVITY_COMPUTE] + (double)activity_ns[ACTIVITY_IO];
    if (!(summary->profile->flags & IMAGE_SAMPLED))
        return cores;
    return fmin(cores, fmax(1, ratio(work_ns, (double)summary->ranks.items[rank].compute_ns)));
}

/* What holds a rank up holds up all its cores. So those that stand by in I/O are not also idle. */
static void add_core_time(const Summary *summary, size_t rank, double cores, uint64_t *amounts) {
    const RankTotals *totals = &summary->ranks.items[rank];
    double wall_ns = (double)summary->profile->ranks.items[rank].wall_ns;
    double compute_ns = (double)totals->compute_ns, working = working_cores(summary, rank, cores);
    double file_ns = fmin((double)summary->plain[rank].rank_io_ns, compute_ns);
    double mpi_io_ns = fmin((double)totals->io_ns, (double)totals->transfer_ns);
    amounts[AMOUNT_HELD] += whole_number(cores * wall_ns);
    amounts[AMOUNT_USEFUL] +=
        whole_number(working * wall_ns * ratio(compute_ns, (double)summary->run.most));
    amounts[AMOUNT_LOST_WAITING] += whole_number(cores * (double)totals->wait_ns);
    amounts[AMOUNT_LOST_IO] += whole_number(cores * (file_ns + mpi_io_ns));
    amounts[AMOUNT_LOST_IDLE] +=
        whole_number((cores - working) * compute_ns - fmax(0, cores - 1) * file_ns);
}

static void add_plain_sums(const PlainSums *sums, uint64_t *amounts) {
    amounts[AMOUNT_CALLS] += sums->calls;
    amounts[AMOUNT_MPI_NS] += sums->time_ns;
    amounts[AMOUNT_WAIT_NS] += sums->wait_ns;
    amounts[AMOUNT_MESSAGES_SENT] += sums->messages_sent;
    amounts[AMOUNT_BYTES_SENT] += sums->bytes_sent;
    amounts[AMOUNT_BYTES_RECEIVED] += sums->bytes_received;
    amounts[AMOUNT_IO_NS] += sums->activity_ns[ACTIVITY_IO];
    amounts[AMOUNT_IDLE_NS] += sums->activity_ns[ACTIVITY_IDLE];
}

static void add_rank(Digest *digest, const Summary *summary, size_t number, const HeldCores *held) {
    const Rank *rank = &summary->profile->ranks.items[number];
    NodeShare *node = &digest->nodes.items[rank->node];
    if (!node->amounts[AMOUNT_RANKS]++) {
        uint64_t identity[] = {rank->started_at, (uint64_t)rank->pid, number};
        node->mark = hash_bytes(identity, sizeof identity);
        node->amounts[AMOUNT_CORES] = held->of_node[rank->node];
    }
    node->amounts[AMOUNT_RANK_NS] += rank->wall_ns;
    add_core_time(summary, number, held->of_rank[number], node->amounts);
    add_plain_sums(&summary->plain[number], node->amounts);
    if (!digest->command_hash)
        digest->command_hash = hash_bytes(rank->command, strlen(rank->command));
    if (!digest->started_at || rank->started_at < digest->started_at)
        digest->started_at = rank->started_at;
    digest->wall_ns = rank->wall_ns > digest->wall_ns ? rank->wall_ns : digest->wall_ns;
}

static void add_nodes(Digest *digest, const Summary *summary) {
    const Profile *profile = summary->profile;
    uint32_t *paces = node_paces(summary);
    for (size_t id = 0; id < profile->nodes.count; id++)
        *VEC_ADD(digest->nodes) =
            (NodeShare){keep(digest, profile->nodes.items[id]), .pace = paces[id]};
    free(paces);
    HeldCores held = held_cores(profile);
    for (size_t rank = 0; rank < profile->ranks.count; rank++)
        if (profile->ranks.items[rank].state != RANK_MISSING)
            add_rank(digest, summary, rank, &held);
    held_cores_free(&held);
}

static const char *routine_of(const Summary *summary, const Finding *finding) {
    const Profile *profile = summary->profile;
    Id place =
        finding->code == NO_ID ? NO_ID : summary->heaps.code.nodes.items[finding->code].place;
    if (place != NO_ID)
        return profile->places.items[place].routine;
    bool has_site = finding->site != NO_ID && !(profile->absent & ABSENT_PATHS);
    return has_site ? profile->sites.items[finding->site].routine : NULL;
}

Digest digest_of(const Summary *summary) {
    const Profile *profile = summary->profile;
    Digest digest = {.is_partial = profile_is_partial(profile),
                     .ranks = profile->ranks.count,
                     .run_ns = summary->run.most,
                     .calls = summary->total.calls};
    digest.program = keep(&digest, name_programs(summary));
    digest.skipped = keep(&digest, profile_setting(profile, settings[SETTING_SKIP].name));
    for (BatchFact fact = 0; fact < BATCH_FACT_COUNT; fact++)
        digest.facts[fact] = keep(&digest, profile_batch_fact(profile, fact));
    VEC_EACH (call_site, summary->call_sites)
        digest.calls = less_by(digest.calls, call_site->failed_polls);
    add_nodes(&digest, summary);
    digest.known = amounts_known(summary, &digest);
    VEC_EACH (finding, summary->findings)
        *VEC_ADD(digest.findings) =
            (BriefFinding){finding->kind, keep(&digest, routine_of(summary, finding)),
                           whole_number(finding->gain_ns)};
    return digest;
}

void digest_free(Digest *digest) {
    free(digest->nodes.items);
    free(digest->findings.items);
    index_free(&digest->texts);
    *digest = (Digest){0};
}

double digest_total(const Digest *digest, Amount amount) {
    double total = 0;
    VEC_EACH (node, digest->nodes)
        total += (double)node->amounts[amount];
    return total;
}
