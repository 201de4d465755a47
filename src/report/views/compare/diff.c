#include "base/text.h"
#include "report/views/compare/caveats.h"
#include "report/views/compare/counters.h"
#include "report/views/compare/lists.h"
#include "report/views/compare/reports.h"
#include "report/views/compare/teams.h"

#include <math.h>
#include <stdlib.h>

/* A change in time is of weight if it passes all three; start-up varies far more than the rest. */
#define LEAST_SHARE_OF_RUN 0.02
#define LEAST_SHARE_OF_ITSELF 0.05
#define LEAST_NS 20e6
#define LEAST_START_UP_NS 1e9
/* Counts repeat exactly, so a far smaller change in them means something. */
#define LEAST_SHARE_OF_COUNT 0.005

static double time_change(const Item *item, TimeKinds kinds) {
    return amounts_ns(&item->runs[1], kinds) - amounts_ns(&item->runs[0], kinds);
}

/* 0 where chance can explain it. One rank has fewer samples than all, so it needs more. */
static double slowest_change(List list, const Item *item) {
    const Amounts *a = &item->runs[0], *b = &item->runs[1];
    double change = b->most_compute_ns - a->most_compute_ns;
    bool is_clear = fabs(change) > BEYOND_CHANCE * sqrt(a->most_variance + b->most_variance);
    return list.kinds & OUTSIDE_MPI && is_clear ? change : 0;
}

static double margin_of(const Item *item, TimeKinds kinds) {
    return amounts_margin(&item->runs[0], 1, &item->runs[1], kinds);
}

/* Work added on one rank is small as a mean, and shows as the others' waiting, perhaps elsewhere.
 * Weighing it as that rank feels it puts the cause ahead of its effect. */
static Items *sort_by_change(Comparison *comparison, List list) {
    Items *items = &comparison->items[list.grouping];
    VEC_EACH (item, *items)
        item->weight = fmax(fabs(time_change(item, list.kinds)), fabs(slowest_change(list, item)));
    items_sort(items);
    return items;
}

static bool is_large(const Comparison *comparison, List list, const Item *item) {
    return item->weight >= (item->is_start_up ? LEAST_START_UP_NS : LEAST_NS) &&
           item->weight >= LEAST_SHARE_OF_RUN * comparison->runs[0].ns &&
           item->weight >= LEAST_SHARE_OF_ITSELF * amounts_ns(&item->runs[0], list.kinds);
}

static bool is_of_weight(const Comparison *comparison, List list, const Item *item) {
    return is_large(comparison, list, item) &&
           (fabs(time_change(item, list.kinds)) > margin_of(item, list.kinds) ||
            slowest_change(list, item) != 0);
}

static bool count_changed(double before, double after) {
    return fabs(after - before) > LEAST_SHARE_OF_COUNT * before;
}

static void put_total(FILE *out, const char *name, Brief (*human)(double), double before,
                      double after, double doubt) {
    bool is_unclear = fabs(after - before) <= doubt && doubt > LEAST_SHARE_OF_RUN * before;
    fprintf(out, "%-22s %10s %10s %9s\n", name, human(before).text, human(after).text,
            is_unclear ? "unclear" : relative_change(before, after).text);
}

static Brief mean_count(double count) { return human_count(count < 10 ? count : round(count)); }

static void put_runs(const Comparison *comparison, FILE *out) {
    for (size_t run = 0; run < 2; run++) {
        const Profile *profile = comparison->runs[run].summary->profile;
        fprintf(out, "%c: ", "AB"[run]);
        put_terminal(out, profile->location);
        fprintf(out, " (%zu rank%s%s)\n", profile->ranks.count,
                profile->ranks.count == 1 ? "" : "s",
                profile_is_partial(profile) ? "; PARTIAL" : "");
    }
}

static void put_file_bytes(const Comparison *comparison, FILE *out) {
    double read[2] = {0}, written[2] = {0};
    for (size_t i = 0; i < 2; i++) {
        const Run *run = &comparison->runs[i];
        if (!(run->summary->profile->flags & IMAGE_FILE_BYTES))
            return;
        VEC_EACH (rank, run->summary->profile->ranks) {
            read[i] += mean_of(run, (double)rank->bytes_read);
            written[i] += mean_of(run, (double)rank->bytes_written);
        }
    }
    if (read[0] || read[1])
        put_total(out, "  bytes read", human_bytes, read[0], read[1], 0);
    if (written[0] || written[1])
        put_total(out, "  bytes written", human_bytes, written[0], written[1], 0);
}

static void put_totals(const Comparison *comparison, FILE *out) {
    const Run *a = &comparison->runs[0], *b = &comparison->runs[1];
    bool has_waiting = !(comparison->absent & ABSENT_WAITING);
    const char *names[TIME_KINDS] = {"  compute", has_waiting ? "  transfer" : "  MPI",
                                     "  waiting (estimated)"};
    fprintf(out, "\n%-22s %10s %10s %9s\n", "", "A", "B", "change");
    put_total(out, comparison->is_corrected ? "run time, estimated" : "run time", human_time, a->ns,
              b->ns, a->doubt_ns + b->doubt_ns);
    if (comparison->is_corrected)
        fprintf(out, "%-22s %10s %10s\n", "  with the queueing", human_time(measured_ns(a)).text,
                human_time(measured_ns(b)).text);
    fputs("per rank:\n", out);
    for (TimeKind kind = 0; kind < (has_waiting ? TIME_KINDS : TIME_WAIT); kind++)
        put_total(out, names[kind], human_time, a->whole.ns[kind], b->whole.ns[kind],
                  amounts_margin(&a->whole, 1, &b->whole, 1 << kind));
    put_total(out, "  messages sent", mean_count, a->whole.messages, b->whole.messages, 0);
    put_total(out, "  bytes sent", human_bytes, a->whole.bytes, b->whole.bytes, 0);
    put_file_bytes(comparison, out);
}

static bool has_kind(const Comparison *comparison, TimeKinds kinds, TimeKind kind) {
    return kinds >> kind & 1 && (kind == TIME_COMPUTE || !(comparison->absent & ABSENT_WAITING));
}

static Grid start_list(List list, FILE *out) {
    static const char *const details[GROUPING_COUNT] = {
        [BY_SITE] = ": time in the call and on the way to it",
        [BY_FUNCTION] = "",
        [BY_REGION] = ", without their children",
        [BY_ROUTINE] = ", sampled, with the library code that they call",
        [BY_FILE] = ", sampled; this time is in the routines too"};
    const char *detail = list.grouping != BY_SITE || list.kinds == ALL_TIME ? details[list.grouping]
                         : list.kinds == INSIDE_MPI                         ? ": time in the call"
                                                    : ", measured, by the call that ends them";
    fprintf(out, "\n%s%s (mean per rank)\n", list.name, detail);
    return list_start(out, list,
                      is_sampled(list.grouping)   ? "change|A|B|noise"
                      : list.kinds == OUTSIDE_MPI ? "change|A|B"
                      : list.kinds == INSIDE_MPI  ? "change|A|B|transfer|waiting"
                                                  : "change|A|B|compute|transfer|waiting");
}

/* A line under the label of the last row. Frees the remark. */
static void add_remark(Grid *grid, char *remark) {
    for (size_t i = 1; i < grid->columns.count; i++)
        GRID_ADD(grid, "");
    GRID_ADD(grid, remark);
    free(remark);
}

static void add_item(const Comparison *comparison, List list, const Item *item, Grid *grid) {
    const Amounts *a = &item->runs[0], *b = &item->runs[1];
    GRID_PUT(grid, as_text(signed_time(time_change(item, list.kinds)).text), list_time(list, a),
             list_time(list, b));
    if (is_sampled(list.grouping))
        GRID_PUT(grid, as_time(margin_of(item, list.kinds)));
    for (TimeKind kind = 0; list.kinds != OUTSIDE_MPI && kind < TIME_KINDS; kind++)
        if (list.kinds >> kind & 1)
            GRID_PUT(grid, dash_unless(has_kind(comparison, list.kinds, kind),
                                       as_text(signed_time(time_change(item, 1 << kind)).text)));
    list_add_label(grid, list, item);

    double slowest = slowest_change(list, item), mean = time_change(item, OUTSIDE_MPI);
    if (fabs(slowest) > 1.5 * fabs(mean) && fabs(slowest) > item->weight / 2)
        add_remark(grid,
                   format_text("  compute %s on the slowest rank (%d)", signed_time(slowest).text,
                               (slowest > 0 ? b : a)->most_compute_rank));
    if (count_changed(a->calls, b->calls))
        add_remark(grid, format_text("  %s per rank: %s -> %s",
                                     list.grouping == BY_REGION ? "entries" : "calls",
                                     mean_count(a->calls).text, mean_count(b->calls).text));
}

static void end_list(Grid *grid, size_t listed, size_t top, FILE *out) {
    if (listed)
        grid_end(grid);
    if (listed > top)
        fprintf(out, "  ... and %zu more; raise --top to see them\n", listed - top);
}

/* The sum of the changes of weight in a list. */
static double weigh(Comparison *comparison, List list) {
    double sum = 0;
    const Items *items = sort_by_change(comparison, list);
    VEC_EACH (item, *items)
        sum += is_of_weight(comparison, list, item) ? item->weight : 0;
    return sum;
}

static size_t put_changes(Comparison *comparison, List list, size_t top, bool all, FILE *out) {
    Grid grid = {0};
    size_t listed = 0;
    const Items *items = sort_by_change(comparison, list);
    VEC_EACH (item, *items) {
        if (!all && !is_of_weight(comparison, list, item))
            continue;
        if (!listed)
            grid = start_list(list, out);
        if (listed++ < top)
            add_item(comparison, list, item, &grid);
    }
    end_list(&grid, listed, top, out);
    return listed;
}

static size_t put_compute(Comparison *comparison, size_t top, bool all, FILE *out) {
    List routines = list_by(comparison, BY_ROUTINE);
    size_t listed = put_changes(comparison, routines, top, all, out);
    bool is_explained = weigh(comparison, routines) >= weigh(comparison, stretches) / 2;
    if (!is_explained)
        fputs("\nThe samples do not show in which routines all the compute changed. A longer run, "
              "or\n"
              "a higher MPIPROF_SAMPLE, gives more of them.\n",
              out);
    return listed + (all || !is_explained ? put_changes(comparison, stretches, top, all, out) : 0);
}

static void put_traffic(Comparison *comparison, size_t top, FILE *out) {
    List list = list_by(comparison, comparison->absent & ABSENT_PATHS ? BY_FUNCTION : BY_SITE);
    Items *items = &comparison->items[list.grouping];
    VEC_EACH (item, *items)
        item->weight = fabs(item->runs[1].bytes - item->runs[0].bytes);
    items_sort(items);
    Grid grid = {0};
    size_t listed = 0;
    VEC_EACH (item, *items) {
        const Amounts *a = &item->runs[0], *b = &item->runs[1];
        if (!count_changed(a->bytes, b->bytes) && !count_changed(a->messages, b->messages))
            continue;
        if (!listed) {
            fputs("\nChanged traffic (mean per rank)\n", out);
            grid = list_start(out, list, "bytes A|bytes B|messages A|messages B");
        }
        if (listed++ >= top)
            continue;
        GRID_ADD(&grid, human_bytes(round(a->bytes)).text, human_bytes(round(b->bytes)).text,
                 mean_count(a->messages).text, mean_count(b->messages).text, item->label);
    }
    end_list(&grid, listed, top, out);
}

void diff_print(Comparison *comparison, size_t top, bool all, FILE *out) {
    put_runs(comparison, out);
    put_caveats(out, comparison, false);
    put_totals(comparison, out);
    double least_ns = fmax(LEAST_NS, LEAST_SHARE_OF_RUN * comparison->runs[0].ns);
    size_t listed = put_team_changes(comparison, least_ns, top, out);
    listed += comparison->has_routines ? put_compute(comparison, top, all, out) : 0;
    listed += put_changes(comparison, list_by(comparison, BY_FILE), top, all, out);
    for (Grouping grouping = 0; grouping < BY_ROUTINE; grouping++)
        listed += put_changes(comparison, list_by(comparison, grouping), top, all, out);
    if (!listed)
        fprintf(out, "\nNo change of weight in any %ssite, function or region (under %s%s).\n",
                comparison->has_routines ? "routine, " : "", human_time(least_ns).text,
                comparison->has_routines || comparison->is_corrected ? ", or within noise" : "");
    put_traffic(comparison, top, out);
    put_counter_changes(comparison, top, out);
    if (comparison->absent & ABSENT_PATHS)
        fputs("\nSites are not compared: a profile does not record them.\n", out);
}

static void add_csv_row(const Comparison *comparison, List list, const Item *item, Grid *grid) {
    static const char *const names[GROUPING_COUNT] = {"site", "function", "region", "routine",
                                                      "file"};
    TimeKinds kinds = list.grouping == BY_SITE ? ALL_TIME : list.kinds;
    const Amounts *a = &item->runs[0], *b = &item->runs[1];
    GRID_PUT(grid, as_text(names[list.grouping]), as_text(item->label),
             as_count(is_of_weight(comparison, list, item)), as_time(time_change(item, kinds)));
    for (const Amounts *run = a; run <= b; run++) {
        GRID_PUT(grid, as_time(amounts_ns(run, kinds)));
        for (TimeKind kind = 0; kind < TIME_KINDS; kind++)
            GRID_PUT(grid, known_if(has_kind(comparison, kinds, kind), as_time(run->ns[kind])));
        const double means[] = {run->calls, run->messages, run->bytes};
        for (size_t i = 0; i < sizeof means / sizeof *means; i++)
            GRID_PUT(grid,
                     known_if(!is_sampled(list.grouping), as_text(brief("%.15g", means[i]).text)));
    }
    GRID_PUT(grid, as_time(margin_of(item, kinds)), as_time(a->queued_ns), as_time(b->queued_ns),
             known_if(is_sampled(list.grouping), as_count(whole_number(a->samples))),
             known_if(is_sampled(list.grouping), as_count(whole_number(b->samples))));
}

#define RUN_COLUMNS(run)                                                                           \
    "|time_s_" run "|compute_s_" run "|transfer_s_" run "|wait_s_" run "|calls_" run               \
    "|messages_sent_" run "|bytes_sent_" run

void diff_print_csv(Comparison *comparison, FILE *out) {
    static const char layout[] = "by|name|of_weight|change_s" RUN_COLUMNS("a")
        RUN_COLUMNS("b") "|noise_s|queued_s_a|queued_s_b|samples_a|samples_b";
    bool has_counters = share_counters(comparison);
    Grid grid = grid_start(out, FORMAT_CSV,
                           profile_format(comparison->runs->summary->profile, "%s%s", layout,
                                          has_counters ? "|counter|count_a|count_b" : ""));
    for (Grouping grouping = 0; grouping < GROUPING_COUNT; grouping++) {
        List list = list_by(comparison, grouping);
        const Items *items = sort_by_change(comparison, list);
        VEC_EACH (item, *items) {
            add_csv_row(comparison, list, item, &grid);
            if (has_counters)
                GRID_PUT(&grid, (Figure){0}, (Figure){0}, (Figure){0});
        }
    }
    add_counter_changes(comparison, &grid);
    grid_end(&grid);
}
