/* The sections about the job as a whole. */
#include "report/analysis/ending.h"
#include "report/analysis/findings/kinds.h"
#include "report/model/ownership.h"
#include "report/model/waiting.h"
#include "report/views/banner/sections.h"

#include <stdlib.h>
#include <string.h>

void print_ending(const Report *report) {
    Sentences sentences = {0};
    describe_ending(report->profile, &sentences);
    VEC_EACH (sentence, sentences)
        page_paragraph(report->out, sentence == sentences.items ? "PARTIAL   " : "          ", "%s",
                       *sentence);
    if (sentences.count && !(report->profile->absent & ABSENT_PATHS))
        page_paragraph(report->out, "          ", "`mpiprof status` shows where each rank was.");
    if (sentences.count)
        fputc('\n', report->out);
    free(sentences.items);
}

void print_findings(const Report *report) {
    const Summary *summary = report->summary;
    if (!summary->findings.count)
        page_paragraph(report->out, "Findings  ", "%s", summary->verdict);
    for (size_t i = 0; i < summary->findings.count; i++)
        page_paragraph(report->out, brief("%-9s %zu. ", i ? "" : "Findings", i + 1).text, "%s %s",
                       summary->findings.items[i].text,
                       remedy_of(summary, &summary->findings.items[i]));
}

typedef uint64_t Measure(const Profile *profile, const Rank *rank, const RankTotals *totals);

static Spread over_ranks(const Report *report, Measure *measure) {
    Spread spread = {0};
    for (size_t i = 0; i < report->profile->ranks.count; i++) {
        const Rank *rank = &report->profile->ranks.items[i];
        if (rank->state != RANK_MISSING)
            spread_add(&spread, (int32_t)i,
                       measure(report->profile, rank, &report->summary->ranks.items[i]));
    }
    return spread;
}

#define MEASURE(name, value)                                                                       \
    static uint64_t name(const Profile *profile, const Rank *rank, const RankTotals *totals) {     \
        (void)profile, (void)rank, (void)totals;                                                   \
        return value;                                                                              \
    }
MEASURE(wall, rank->wall_ns)
MEASURE(start, rank->started_at)
MEASURE(init, rank->init_ns)
MEASURE(run, totals->run_ns)
MEASURE(transfer, totals->transfer_ns)
MEASURE(cpu, rank->user_ns + rank->system_ns)
MEASURE(mpi, totals->mpi_ns)
MEASURE(paused, rank->paused_ns)
MEASURE(cost, rank->cost_ns + profile->report_ns)
MEASURE(threads, rank->threads)
MEASURE(peak_memory, rank->peak_resident_bytes)
MEASURE(compute, totals->compute_ns)
MEASURE(waiting, totals->wait_ns)
MEASURE(messages, totals->messages_sent)
MEASURE(bytes, totals->bytes_sent)
MEASURE(length, totals->messages_sent ? totals->bytes_sent / totals->messages_sent : 0)
MEASURE(reductions, totals->reductions)
MEASURE(bytes_read, rank->bytes_read)
MEASURE(bytes_written, rank->bytes_written)

static bool is_uncounted(const Report *report, Measure *measure) {
    return (measure == bytes_read || measure == bytes_written) &&
           !(report->profile->flags & IMAGE_FILE_BYTES);
}

static const char *plural(size_t count) { return count == 1 ? "" : "s"; }

/* MPMD jobs have several. */
static void print_commands(const Report *report) {
    enum { BRIEF_COMMANDS = 2, FULL_COMMANDS = 32, LABEL_WIDTH = 10 };
    Index seen = {0};
    VEC_EACH (rank, report->profile->ranks) {
        size_t shown = index_count(&seen);
        if (shown == (report->full ? FULL_COMMANDS : BRIEF_COMMANDS))
            break;
        const char *key = report->full ? rank->command : rank->program;
        if (rank->state == RANK_MISSING || index_add(&seen, &key, sizeof key) < shown)
            continue;
        Brief label = brief("%-*s", LABEL_WIDTH, shown ? "" : "Command");
        if (report->full) {
            page_paragraph(report->out, label.text, "%s", rank->command);
            continue;
        }
        fputs(label.text, report->out);
        put_shortened(report->out, rank->command, PAGE_WIDTH - LABEL_WIDTH, KEEP_BOTH);
        fputc('\n', report->out);
    }
    index_free(&seen);
}

static const char *owner_phrase(Profile *profile) {
    static const char *const words[BATCH_FACT_COUNT] = {"user", "account", "partition", "job",
                                                        "name"};
    const char *phrase = "";
    for (BatchFact fact = 0; fact < BATCH_FACT_COUNT; fact++) {
        const char *value = profile_batch_fact(profile, fact);
        if (value)
            phrase = profile_format(profile, "%s%s %s %.60s", phrase, *phrase ? "," : ";",
                                    words[fact], value);
    }
    return phrase;
}

static void print_machine(const Report *report) {
    const Profile *profile = report->profile;
    const char *library = profile->mpi_library;
    int length = (int)strcspn(library, report->full ? "\n" : ",\n");
    bool has_all = report->summary->run.ranks == profile->ranks.count;
    page_paragraph(report->out, "Job       ", "%zu rank%s on %s%zu node%s, started %s%s%.*s%s",
                   profile->ranks.count, plural(profile->ranks.count), has_all ? "" : "at least ",
                   profile->nodes.count, plural(profile->nodes.count),
                   utc_time(over_ranks(report, start).least, true).text, length ? ", " : "", length,
                   library, owner_phrase(report->profile));
}

static void print_time(const Report *report) {
    const Summary *summary = report->summary;
    Spread inits = over_ranks(report, init);
    Brief parts = brief(" (MPI_Init %s, run %s)", human_time(spread_mean(&inits)).text,
                        human_time(spread_mean(&summary->run)).text);
    page_paragraph(report->out, "Time      ", "%s wall%s; %s CPU; peak memory %s (rank %d)",
                   human_time((double)over_ranks(report, wall).most).text,
                   report->profile->absent & ABSENT_INIT ? "" : parts.text,
                   human_time(over_ranks(report, cpu).sum).text,
                   human_bytes((double)over_ranks(report, peak_memory).most).text,
                   over_ranks(report, peak_memory).most_rank);
    Brief in_mpi = human_percent(over_ranks(report, mpi).sum, summary->run.sum);
    if (report->profile->absent & ABSENT_WAITING) {
        page_paragraph(report->out, "In MPI    ", "%s of the run", in_mpi.text);
        return;
    }
    double transfer_ns = over_ranks(report, transfer).sum;
    /* The two parts come to more than the whole if ranks wait in loops of polls. */
    double beyond_ns = (double)summary->total.wait_ns + transfer_ns - over_ranks(report, mpi).sum;
    page_paragraph(
        report->out, "In MPI    ",
        "%s of the run: an estimated %s is waiting for other ranks%s, and %s is transfer",
        in_mpi.text, run_share(report, summary->total.wait_ns).text,
        beyond_ns > summary->run.sum / 1000 ? " (also between polls)" : "",
        human_percent(transfer_ns, summary->run.sum).text);
    const char *caveat = waiting_caveat(report->profile);
    if (caveat)
        page_paragraph(report->out, "          ", "%s", caveat);
}

static void print_balance(const Report *report) {
    const Summary *summary = report->summary;
    const Efficiency *efficiency = &summary->efficiency;
    if (summary->ages_differ) {
        page_paragraph(report->out, "Balance   ",
                       "unknown, since the ranks' ages differ: the figures of rank %d cover %s, "
                       "and those of rank %d cover %s",
                       summary->age.least_rank, human_time((double)summary->age.least).text,
                       summary->age.most_rank, human_time((double)summary->age.most).text);
        return;
    }
    page_paragraph(report->out, "Balance   ",
                   "%sparallel efficiency %.0f%% = load balance %.0f%% x communication efficiency "
                   "%.0f%%",
                   has_teams(&summary->teams) ? "MPI's " : "", 100 * efficiency->parallel,
                   100 * efficiency->load_balance, 100 * efficiency->communication);
    if (report->profile->nodes.count > 1)
        page_paragraph(report->out, "          ",
                       "load balance is %.0f%% between nodes x %.0f%% within them",
                       100 * efficiency->between_nodes, 100 * efficiency->within_nodes);
    const Spread *role = &summary->roles.items[0].compute;
    if (role->ranks < 2)
        return;
    page_paragraph(
        report->out, "          ", "%s computes %s more than the average; total imbalance %s",
        brief("%srank %d", summary->roles.count > 1 ? "in group 1, " : "", role->most_rank).text,
        human_percent(spread_excess(role), spread_mean(role)).text,
        human_time(summary->imbalance_ns).text);
}

static void print_traffic(const Report *report) {
    const Summary *summary = report->summary;
    if (report->profile->absent & ABSENT_PARTNERS ||
        (!report->full && report->profile->nodes.count < 2))
        return;
    page_paragraph(report->out, "Traffic   ",
                   "%s within nodes, %s between nodes, %s with no single partner",
                   human_bytes((double)summary->within_nodes.bytes).text,
                   human_bytes((double)summary->between_nodes.bytes).text,
                   human_bytes((double)summary->unplaced.bytes).text);
    if (report->full)
        page_paragraph(report->out, "          ", "in %s, %s and %s messages",
                       grouped_digits(summary->within_nodes.messages).text,
                       grouped_digits(summary->between_nodes.messages).text,
                       grouped_digits(summary->unplaced.messages).text);
}

void print_job(const Report *report) {
    print_commands(report);
    print_machine(report);
    print_binding(report);
    if (!report->summary->roles.count)
        return;
    print_time(report);
    print_outside(report);
    print_file_totals(report);
    print_balance(report);
    print_teams(report);
    print_traffic(report);
}

typedef struct {
    const char *name;
    Measure *measure;
    Brief (*write)(double value);
    unsigned needs;
    bool in_brief;
} RankFigure;

static void add_quantity(const Report *report, Grid *grid, const RankFigure *figure) {
    if (report->profile->absent & figure->needs) {
        GRID_ADD(grid, figure->name, ABSENT, "", ABSENT, "", ABSENT, ABSENT, ABSENT);
        return;
    }
    Spread spread = over_ranks(report, figure->measure);
    double mean = spread_mean(&spread), total = spread.sum;
    if (is_tight(report) &&
        (!spread.most || (figure->measure == wall && (double)spread.least > 0.9 * mean)))
        return;
    if (figure->measure == length) {
        total = over_ranks(report, bytes).sum;
        mean = ratio(total, over_ranks(report, messages).sum);
    }
    GRID_ADD(grid, figure->name, figure->write((double)spread.most).text,
             brief("%d", spread.most_rank).text, figure->write((double)spread.least).text,
             brief("%d", spread.least_rank).text,
             factor((double)spread.most, (double)spread.least).text, figure->write(mean).text,
             figure->write(total).text);
}

void print_over_ranks(const Report *report) {
    static const RankFigure figures[] = {
        {"Wall time", wall, human_time, 0, true},
        {"MPI_Init", init, human_time, ABSENT_INIT, false},
        {"Compute time", compute, human_time, 0, true},
        {"MPI time", mpi, human_time, 0, true},
        {"Waiting", waiting, human_time, ABSENT_WAITING, false},
        {"CPU time", cpu, human_time, 0, false},
        {"Peak memory", peak_memory, human_bytes, 0, false},
        {"Messages sent", messages, human_count, ABSENT_SIZES, true},
        {"Message length", length, human_bytes, ABSENT_SIZES, true},
        {"Reductions", reductions, human_count, 0, true},
        {"Bytes read", bytes_read, human_bytes, 0, false},
        {"Bytes written", bytes_written, human_bytes, 0, false},
    };
    if (!report->summary->roles.count)
        return;
    Grid grid = grid_new("<Over ranks|Max|on rank|Min|on rank|Max/min|Average|Total");
    for (size_t i = 0; i < sizeof figures / sizeof *figures; i++)
        if ((figures[i].in_brief || report->full) && !is_uncounted(report, figures[i].measure))
            add_quantity(report, &grid, &figures[i]);
    grid_print(&grid, report->out, NULL);
}

void put_over_ranks(const Report *report, Json *json) {
    static const struct {
        const char *key;
        Measure *measure;
        Unit unit;
        unsigned needs;
    } figures[] = {
        {"wall_s", wall, UNIT_NS, 0},
        {"init_s", init, UNIT_NS, ABSENT_INIT},
        {"run_s", run, UNIT_NS, 0},
        {"compute_s", compute, UNIT_NS, 0},
        {"mpi_s", mpi, UNIT_NS, 0},
        {"wait_s", waiting, UNIT_NS, ABSENT_WAITING},
        {"transfer_s", transfer, UNIT_NS, ABSENT_WAITING},
        {"paused_s", paused, UNIT_NS, 0},
        {"cpu_s", cpu, UNIT_NS, 0},
        {"overhead_s", cost, UNIT_NS, ABSENT_COST},
        {"peak_memory_bytes", peak_memory, UNIT_BYTES, 0},
        {"messages_sent", messages, UNIT_COUNT, ABSENT_SIZES},
        {"bytes_sent", bytes, UNIT_BYTES, ABSENT_SIZES},
        {"reductions", reductions, UNIT_COUNT, 0},
        {"bytes_read", bytes_read, UNIT_BYTES, 0},
        {"bytes_written", bytes_written, UNIT_BYTES, 0},
    };
    for (size_t i = 0; i < sizeof figures / sizeof *figures; i++) {
        Spread spread = over_ranks(report, figures[i].measure);
        Unit unit = figures[i].unit;
        json_break(json);
        if (!spread.ranks || report->profile->absent & figures[i].needs ||
            is_uncounted(report, figures[i].measure)) {
            json_put(json, figures[i].key, (Figure){0});
            continue;
        }
        json_open(json, figures[i].key, '{');
        json_put(json, "total", as_whole(unit, whole_number(spread.sum)));
        json_put(json, "mean", as_real(unit, spread_mean(&spread)));
        json_put(json, "min", as_whole(unit, spread.least));
        json_put(json, "min_rank", as_id((Id)spread.least_rank));
        json_put(json, "max", as_whole(unit, spread.most));
        json_put(json, "max_rank", as_id((Id)spread.most_rank));
        json_close(json, '}');
    }
    json_break(json);
    json_put(json, "wait_error_s",
             known_if(!(report->profile->absent & ABSENT_WAITING),
                      as_time(waiting_error_ns(report->profile))));
}

static void print_own_notes(const Report *report, const char *label) {
    const Summary *summary = report->summary;
    FILE *out = report->out;
    if (report->profile->flags & IMAGE_SYNCHRONISED)
        page_paragraph(out, label,
                       "MPIPROF_SYNC was on: a barrier before each blocking collective measured "
                       "its waiting, and may have slowed the run.");
    if (summary->overflow_calls)
        page_paragraph(out, label,
                       "%s calls came past the cap on memory (MPIPROF_MEMORY). They are in all "
                       "totals, under the site (overflow).",
                       grouped_digits(summary->overflow_calls).text);
    Spread pauses = over_ranks(report, paused);
    if (pauses.most)
        page_paragraph(out, label,
                       "MPI_Pcontrol paused recording for %s on the average rank and %s on rank "
                       "%d. Only wall time, CPU time and memory include that.",
                       human_time(spread_mean(&pauses)).text, human_time((double)pauses.most).text,
                       pauses.most_rank);
    if (over_ranks(report, threads).most > 1)
        page_paragraph(
            out, label,
            "Up to %u threads of a rank called MPI. Times here count threads that are in MPI "
            "side by side once, and leave out those that only listen; `mpiprof table "
            "--by thread` has each one's.",
            (unsigned)over_ranks(report, threads).most);
    if (report->profile->absent & ~ABSENT_THREADS)
        page_paragraph(out, label, "%s wrote this log. What it does not record shows as %s.",
                       report->profile->producer, ABSENT);
}

void print_notes(const Report *report) {
    enum { BRIEF_NOTES = 6 };
    static const char label[] = "Note      ";
    const Profile *profile = report->profile;
    fputc('\n', report->out);
    print_own_notes(report, label);
    for (size_t i = 0; i < profile->notes.count; i++) {
        if (!report->full && i == BRIEF_NOTES) {
            page_paragraph(report->out, label, "The full report has %zu more.",
                           profile->notes.count - i);
            break;
        }
        page_paragraph(report->out, label, "%s", profile->notes.items[i]);
    }
    Spread costs = over_ranks(report, cost);
    double share = ratio(costs.sum, over_ranks(report, wall).sum);
    if (!(profile->absent & ABSENT_COST))
        page_paragraph(report->out, "Overhead  ",
                       "profiling cost an estimated %s per rank, %.2f%% of wall time",
                       human_time(spread_mean(&costs)).text, 100 * share);
}
