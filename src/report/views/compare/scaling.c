#include "base/text.h"
#include "report/views/compare/caveats.h"
#include "report/views/compare/lists.h"
#include "report/views/compare/reports.h"

#include <math.h>

/* Smaller losses, as a share of the largest run, are not listed. */
#define LEAST_SHARE_OF_RUN 0.01
/* A step from one rank count to the next scales if it is this close to ideal. */
#define LEAST_STEP_EFFICIENCY 0.8
/* A time that queueing leaves in more doubt than this gives no figure. */
#define MOST_DOUBT 0.15

typedef struct {
    Comparison *comparison;
    bool weak;
    size_t last; /* run */
    FILE *out;
} Scaling;

static size_t ranks_of(const Scaling *scaling, size_t run) {
    return scaling->comparison->runs[run].summary->profile->ranks.count;
}

/* What a time in run `from` would come to in run `to` if it scaled perfectly. */
static double ideal_ns(const Scaling *scaling, double ns, size_t from, size_t to) {
    return scaling->weak ? ns
                         : ns * (double)ranks_of(scaling, from) / (double)ranks_of(scaling, to);
}

/* A figure from a run without its queueing is an estimate. */
static void add_figure(Grid *grid, Brief value, bool is_estimate, bool is_given) {
    GRID_ADD(grid, is_given ? brief("%s%s", is_estimate ? "~" : "", value.text).text : "n/a");
}

static bool has_time(const Run *run) { return run->doubt_ns <= MOST_DOUBT * run->ns; }

static bool has_compute(const Run *run) {
    return run->whole.doubt_ns[TIME_COMPUTE] <= MOST_DOUBT * run->whole.ns[TIME_COMPUTE];
}

static void add_run(const Scaling *scaling, size_t number, Grid *grid) {
    const Run *first = scaling->comparison->runs, *run = first + number;
    Profile *profile = run->summary->profile;
    double ideal = ideal_ns(scaling, 1, 0, number);
    double work =
        scaling->weak ? (double)ranks_of(scaling, number) / (double)ranks_of(scaling, 0) : 1;
    bool is_estimate = run->is_corrected || first->is_corrected;
    bool has_speed = has_time(run) && has_time(first);
    GRID_PUT(grid, as_whole(UNIT_RANK, profile->ranks.count),
             as_whole(UNIT_RANK, profile->nodes.count));
    GRID_PUT(grid, as_time(measured_ns(run)));
    add_figure(grid, brief("%.2f", work * ratio(first->ns, run->ns)), is_estimate, has_speed);
    add_figure(grid, human_percent(ideal * first->ns, run->ns), is_estimate, has_speed);
    add_figure(grid,
               human_percent(ideal * first->whole.ns[TIME_COMPUTE], run->whole.ns[TIME_COMPUTE]),
               is_estimate, has_compute(run) && has_compute(first));
    add_figure(grid, human_percent(run->load_balance, 1), run->is_corrected,
               has_compute(run) && !isnan(run->load_balance));
    add_figure(grid, human_percent(run->communication, 1), run->is_corrected,
               has_time(run) && !isnan(run->communication));
    GRID_ADD(grid, profile_format(profile, "%s%s", profile->location,
                                  profile_is_partial(profile) ? " (PARTIAL)" : ""));
}

static double loss_ns(const Scaling *scaling, const Item *item, TimeKind kind) {
    /* A run that never gets to a site did the compute before it on the way to some other one. */
    size_t base = 0;
    while (kind == TIME_COMPUTE && item->runs[scaling->last].calls > 0 &&
           item->runs[base].calls <= 0)
        base++;
    return item->runs[scaling->last].ns[kind] -
           ideal_ns(scaling, item->runs[base].ns[kind], base, scaling->last);
}

static double margin_ns(const Scaling *scaling, List list, const Item *item, size_t from,
                        size_t to) {
    return amounts_margin(&item->runs[from], ideal_ns(scaling, 1, from, to), &item->runs[to],
                          list.kinds);
}

static const char *main_loss(const Scaling *scaling, List list, const Item *item) {
    static const char *const names[TIME_KINDS] = {"compute", "transfer", "waiting"};
    TimeKind most = list.kinds & OUTSIDE_MPI ? TIME_COMPUTE : TIME_TRANSFER;
    for (TimeKind kind = most; list.kinds & INSIDE_MPI && kind < TIME_KINDS; kind++)
        if (loss_ns(scaling, item, kind) > loss_ns(scaling, item, most))
            most = kind;
    return most == TIME_TRANSFER && scaling->comparison->absent & ABSENT_WAITING ? "MPI"
                                                                                 : names[most];
}

/* The most ranks up to which no step is shown not to scale. */
static Brief scales_to(const Scaling *scaling, List list, const Item *item) {
    size_t run = 0;
    for (; run < scaling->last; run++) {
        double ideal = ideal_ns(scaling, amounts_ns(&item->runs[run], list.kinds), run, run + 1);
        double ns = amounts_ns(&item->runs[run + 1], list.kinds);
        if (ideal < LEAST_STEP_EFFICIENCY * ns &&
            ns - ideal > margin_ns(scaling, list, item, run, run + 1))
            break;
    }
    return run ? brief("%zu", ranks_of(scaling, run)) : brief("-");
}

static Grid start_list(const Scaling *scaling, List list) {
    fprintf(scaling->out,
            "\n%s that stop scaling%s: time lost at %zu ranks, and mean time per rank\n", list.name,
            is_sampled(list.grouping) ? " (sampled)" : "", ranks_of(scaling, scaling->last));
    const char *figures =
        is_sampled(list.grouping) ? "lost|noise|scales to" : "lost|mostly|scales to";
    for (size_t run = 0; run <= scaling->last; run++)
        figures = profile_format(scaling->comparison->runs->summary->profile, "%s|at %zu", figures,
                                 ranks_of(scaling, run));
    return list_start(scaling->out, list, figures);
}

/* Sorts the items by their losses, of which small and doubtful ones count as 0. Gives their sum. */
static double sort_by_loss(const Scaling *scaling, List list) {
    Items *items = &scaling->comparison->items[list.grouping];
    double least_ns = LEAST_SHARE_OF_RUN * scaling->comparison->runs[scaling->last].ns, sum = 0;
    VEC_EACH (item, *items) {
        double loss = 0;
        for (TimeKind kind = 0; kind < TIME_KINDS && !item->is_start_up; kind++)
            loss += list.kinds >> kind & 1 ? loss_ns(scaling, item, kind) : 0;
        item->weight =
            loss > fmax(least_ns, margin_ns(scaling, list, item, 0, scaling->last)) ? loss : 0;
        sum += item->weight;
    }
    items_sort(items);
    return sum;
}

static size_t put_losses(const Scaling *scaling, List list, size_t top) {
    sort_by_loss(scaling, list);
    Grid grid = {0};
    size_t listed = 0;
    VEC_EACH (item, scaling->comparison->items[list.grouping]) {
        if (item->weight <= 0 || listed == top)
            break;
        if (!listed++)
            grid = start_list(scaling, list);
        GRID_PUT(&grid, as_time(item->weight),
                 list.grouping == BY_ROUTINE
                     ? as_time(margin_ns(scaling, list, item, 0, scaling->last))
                     : as_text(main_loss(scaling, list, item)),
                 as_text(scales_to(scaling, list, item).text));
        for (size_t run = 0; run <= scaling->last; run++)
            GRID_PUT(&grid, list_time(list, &item->runs[run]));
        list_add_label(&grid, list, item);
    }
    if (listed)
        grid_end(&grid);
    return listed;
}

void scaling_print(Comparison *comparison, bool weak, size_t top, FILE *out) {
    Scaling scaling = {comparison, weak, comparison->run_count - 1, out};
    fprintf(out, "%s, against the run on %zu rank%s\n",
            weak ? "Weak scaling (the same work for each rank)"
                 : "Strong scaling (the same work in all)",
            ranks_of(&scaling, 0), ranks_of(&scaling, 0) == 1 ? "" : "s");
    put_caveats(out, comparison, true);
    fputc('\n', out);
    Grid grid =
        grid_start(out, FORMAT_TEXT,
                   "  ranks|nodes|run time|speed-up|efficiency|compute|balance|communication|<");
    for (size_t run = 0; run < comparison->run_count; run++)
        add_run(&scaling, run, &grid);
    grid_end(&grid);

    List routines = list_by(comparison, BY_ROUTINE);
    size_t listed = put_losses(&scaling, routines, top);
    if (comparison->has_routines &&
        sort_by_loss(&scaling, routines) < sort_by_loss(&scaling, stretches) / 2)
        listed += put_losses(&scaling, stretches, top);
    listed += put_losses(
        &scaling, list_by(comparison, comparison->absent & ABSENT_PATHS ? BY_FUNCTION : BY_SITE),
        top);
    listed += put_losses(&scaling, list_by(comparison, BY_REGION), top);
    if (!listed && top)
        fprintf(out, "\nNothing %s as much as %.0f%% of the largest run.\n",
                comparison->is_corrected ? "is shown to lose" : "loses", 100 * LEAST_SHARE_OF_RUN);
}
