/* Findings about files that the program reads and writes without MPI. */
#include "report/analysis/findings/file_evidence.h"
#include "report/analysis/findings/finders.h"
#include "report/analysis/findings/kinds.h"
#include "report/analysis/findings/wording.h"
#include "report/model/files.h"
#include "report/model/sites.h"

#include <stdlib.h>

/* Shares of the run. Every model must read and write, but none needs to format or open much. */
static const double AVOIDABLE_LOSS = 0.05, USUAL_LOSS = 0.1;
/* Of the late ranks' lead. */
static const double MOSTLY = 0.6, IN_PART = 0.25;
static const double FEWEST_SAMPLES = 8;

/* What the findings so far say of a use. No advice on using files helps a rank that hangs in one.
 */
typedef enum { UNTOLD, TOLD, HANGS } Telling;

static Id own_code(Summary *summary, const FileUse *use) {
    CodeTree *tree = &summary->heaps.code;
    Id code = code_of_path(tree, use->key.path);
    while (code != CODE_ROOT && !own_place(tree, code))
        code = tree->nodes.items[code].parent;
    return code == CODE_ROOT ? NO_ID : code;
}

static bool is_under(const Profile *profile, Id path, const char *routine, Places *places) {
    path_places(profile, path, places);
    VEC_EACH (place, *places)
        if (profile->places.items[*place].routine == routine)
            return true;
    return false;
}

static const char *blamed_routine(const Summary *summary, const Finding *finding) {
    const Place *place =
        finding->code == NO_ID ? NULL : own_place(&summary->heaps.code, finding->code);
    return place ? place->routine : NULL;
}

/* The uses in the code that a finding blames, in which its ranks have the most time. */
static void choose_blamed(const Summary *summary, const Finding *finding, bool *is_chosen) {
    const FileTime *sums = &summary->file_time;
    const char *routine = blamed_routine(summary, finding);
    bool *is_blamed = allocate(summary->ranks.count, sizeof *is_blamed);
    VEC_EACH (rank, finding->ranks)
        is_blamed[*rank] = true;
    Places places = {0};
    VEC_EACH (use, sums->uses)
        is_chosen[use - sums->uses.items] =
            (!finding->ranks.count || is_blamed[use->time.most_rank]) &&
            (!routine || is_under(summary->profile, use->key.path, routine, &places));
    free(places.items);
    free(is_blamed);
}

/* Means over the ranks that a finding blames, and over the others of their role. */
typedef struct {
    double late_ns, others_ns; /* on files */
    double lead_ns;            /* in all time outside MPI */
} Lead;

static Lead lead_of(const Summary *summary, const RankSet *late) {
    const Role *role = &summary->roles.items[summary->ranks.items[late->items[0]].role];
    double late_ns = 0, all_ns = 0, compute_ns = 0, count = (double)late->count;
    VEC_EACH (rank, *late) {
        late_ns += (double)summary->file_time.rank_ns[*rank];
        compute_ns += (double)summary->ranks.items[*rank].compute_ns;
    }
    VEC_EACH (rank, role->ranks)
        all_ns += (double)summary->file_time.rank_ns[*rank];
    double others = (double)role->ranks.count - count;
    return (Lead){late_ns / count, ratio(all_ns - late_ns, others),
                  compute_ns / count - ratio(role->compute.sum - compute_ns, others)};
}

/* How much of the delay that a finding tells of is input and output. */
static double part_on_files(const Summary *summary, const Finding *finding) {
    const char *routine = blamed_routine(summary, finding);
    if (!routine && !finding->ranks.count)
        return 0;
    if (!routine) {
        Lead lead = lead_of(summary, &finding->ranks);
        return ratio(lead.late_ns - lead.others_ns, fmax(lead.lead_ns, finding->stake_ns));
    }
    double on_files_ns = 0, all_ns = 0;
    Places places = {0};
    VEC_EACH (heap, summary->heaps.heaps) {
        if (heap->caused.ns <= 0 || !is_under(summary->profile, heap->path, routine, &places))
            continue;
        all_ns += heap->caused.ns;
        on_files_ns +=
            path_activity(summary->profile, heap->path) == ACTIVITY_IO ? heap->caused.ns : 0;
    }
    free(places.items);
    return ratio(on_files_ns, all_ns);
}

/* Whether the other ranks have next to none of it. */
static bool is_theirs_alone(const Summary *summary, const RankSet *late, const bool *is_chosen) {
    const FileTime *sums = &summary->file_time;
    double own_ns = 0, all_ns = 0, count = (double)late->count;
    VEC_EACH (use, sums->uses)
        if (is_chosen[use - sums->uses.items]) {
            own_ns += fmin(use->time.sum, count * (double)use->time.most);
            all_ns += use->time.sum;
        }
    double others = (double)summary->run.ranks - count;
    return count && others >= count && ratio(all_ns - own_ns, others) < IN_PART * own_ns / count;
}

static const char *waiting_place(const Summary *summary, const Finding *finding) {
    const CallSite *longest = NULL;
    VEC_EACH (each, summary->call_sites)
        if (each->row.site == finding->site &&
            (!longest || each->row.sum.total.wait_ns > longest->row.sum.total.wait_ns))
            longest = each;
    if (!longest)
        return "";
    Id id = (Id)(longest - summary->call_sites.items);
    return phrase(summary, " at %.60s (%.100s)", function_at(summary, id)->name,
                  place_at(summary, id));
}

static void retell_as_serial(Summary *summary, Finding *finding, const FileEvidence *evidence) {
    bool alone = finding->ranks.count == 1;
    finding->kind = FINDING_SERIAL_IO;
    finding->text = phrase(
        summary, "%s: %s spend%s %s of the run (sampled) on %s, %s, while the other ranks wait%s.",
        finding_kinds[finding->kind].name, ranks_phrase(summary, &finding->ranks), alone ? "s" : "",
        share_of_run(summary, evidence->ns / (double)finding->ranks.count).text,
        file_work_phrase(summary, evidence), file_place_phrase(summary, evidence),
        waiting_place(summary, finding));
    finding->code = own_code(summary, evidence->main);
    if (main_work(evidence->work_ns) == WORK_COMPRESSION)
        finding->advice = "Compress the files less, or let each rank read or write its own part.";
}

static bool is_about_lateness(FindingKind kind) {
    return kind == FINDING_IMBALANCE || kind == FINDING_MOVING_IMBALANCE ||
           kind == FINDING_LATE_SENDER || kind == FINDING_SERIAL_ROOT ||
           kind == FINDING_SLOW_NODE || kind == FINDING_STALL;
}

static void mark(const Summary *summary, const bool *is_chosen, Telling *told, Telling how) {
    for (size_t i = 0; i < summary->file_time.uses.count; i++)
        if (is_chosen[i] && told[i] != HANGS)
            told[i] = how;
}

/* The waiting has been traced to ranks and code already. Marks the uses that this accounts for. */
static void explain_lateness(Summary *summary, Finding *finding, bool *is_chosen, Telling *told) {
    double part = is_about_lateness(finding->kind) ? part_on_files(summary, finding) : 0;
    if (part < IN_PART)
        return;
    choose_blamed(summary, finding, is_chosen);
    FileEvidence evidence = file_evidence(summary, is_chosen);
    if (!evidence.main)
        return;
    finding->file = evidence.file;
    bool hangs = finding->kind == FINDING_STALL;
    bool is_serial =
        !hangs && part >= MOSTLY && is_theirs_alone(summary, &finding->ranks, is_chosen);
    if (hangs || is_serial)
        mark(summary, is_chosen, told, hangs ? HANGS : TOLD);
    if (is_serial) {
        retell_as_serial(summary, finding, &evidence);
        return;
    }
    finding->text = phrase(summary, "%s %s of that delay is %s, %s.", finding->text,
                           part >= MOSTLY ? "Most" : "Some", file_work_phrase(summary, &evidence),
                           file_place_phrase(summary, &evidence));
}

/* No more can be saved than the time on the rank that has most. */
static Finding *tell_cost(Summary *summary, FindingKind kind, const bool *is_chosen, double share) {
    FileEvidence evidence = file_evidence(summary, is_chosen);
    uint64_t most_ns = 0;
    for (FileWork work = 0; work < WORK_COUNT; work++)
        most_ns += evidence.work_ns[work] ? summary->file_time.work[work].most : 0;
    double cost_ns = fmin(evidence.cost_ns, (double)most_ns);
    if (evidence.samples < FEWEST_SAMPLES || !is_worth_telling(summary, cost_ns, share))
        return NULL;
    double mean_ns = ratio(evidence.ns, summary->run.ranks);
    const char *with_waiting = cost_ns < 1.2 * mean_ns
                                   ? ""
                                   : phrase(summary, "; %s with the waiting that this causes",
                                            share_of_run(summary, cost_ns).text);
    Finding *finding = add_finding(summary, kind, cost_ns, NO_ID,
                                   phrase(summary, "%s of the run (sampled%s) goes to %s, %s",
                                          share_of_run(summary, mean_ns).text, with_waiting,
                                          file_work_phrase(summary, &evidence),
                                          file_place_phrase(summary, &evidence)));
    finding->code = own_code(summary, evidence.main);
    finding->file = evidence.file;
    return finding;
}

static void find_costly_work(Summary *summary, FindingKind kind, FileWork work, bool *is_chosen,
                             Telling *told) {
    const FileTime *sums = &summary->file_time;
    for (size_t i = 0; i < sums->uses.count; i++)
        is_chosen[i] = told[i] != HANGS && sums->uses.items[i].key.work == work;
    if (tell_cost(summary, kind, is_chosen, AVOIDABLE_LOSS))
        mark(summary, is_chosen, told, TOLD);
}

/* Servers that only write for the others are doing as they should. */
static void find_slow_files(Summary *summary, bool *is_chosen, const Telling *told) {
    const FileTime *sums = &summary->file_time;
    for (size_t i = 0; i < sums->uses.count; i++)
        is_chosen[i] =
            told[i] == UNTOLD && summary->ranks.items[sums->uses.items[i].time.most_rank].role == 0;
    tell_cost(summary, FINDING_SLOW_FILES, is_chosen, USUAL_LOSS);
}

void find_input_output(Summary *summary) {
    size_t count = summary->file_time.uses.count;
    if (!is_worth_telling(summary, summary->file_time.all_ns, 0))
        return;
    bool *is_chosen = allocate(count, sizeof(bool));
    Telling *told = allocate(count, sizeof *told);
    VEC_EACH (finding, summary->findings)
        explain_lateness(summary, finding, is_chosen, told);
    find_costly_work(summary, FINDING_SLOW_METADATA, WORK_METADATA, is_chosen, told);
    find_costly_work(summary, FINDING_FORMATTED_IO, WORK_FORMATTING, is_chosen, told);
    find_slow_files(summary, is_chosen, told);
    free(is_chosen);
    free(told);
}
