#include "base/text.h"
#include "report/views/compare/reports.h"

#include <math.h>

/* Smaller losses, as a share of the largest run, are not listed. */
#define LEAST_SHARE_OF_RUN 0.01
/* A step from one rank count to the next scales if it is this close to ideal. */
#define LEAST_STEP_EFFICIENCY 0.8

typedef struct {
    Comparison *comparison;
    bool weak;
    size_t last; /* run */
    FILE *out;
} Scaling;

static size_t ranks_of(const Scaling *scaling, size_t run) {
    return scaling->comparison->runs[run]->profile->ranks.count;
}

/* What a time in run `from` would come to in run `to` if it scaled perfectly. */
static double ideal_ns(const Scaling *scaling, double ns, size_t from, size_t to) {
    return scaling->weak ? ns
                         : ns * (double)ranks_of(scaling, from) / (double)ranks_of(scaling, to);
}

static void put_run(const Scaling *scaling, size_t run) {
    const Comparison *comparison = scaling->comparison;
    const Summary *summary = comparison->runs[run];
    double first_ns = run_time_ns(comparison->runs[0]), ns = run_time_ns(summary);
    double first_compute_ns = comparison->whole[0].ns[PART_COMPUTE];
    double work = scaling->weak ? (double)ranks_of(scaling, run) / (double)ranks_of(scaling, 0) : 1;
    fprintf(scaling->out, "%7zu%7zu%10s%10.2f%12s%10s%10s%15s  ", ranks_of(scaling, run),
            summary->profile->nodes.count, human_time(ns).text, work * ratio(first_ns, ns),
            human_percent(ideal_ns(scaling, first_ns, 0, run), ns).text,
            human_percent(ideal_ns(scaling, first_compute_ns, 0, run),
                          comparison->whole[run].ns[PART_COMPUTE])
                .text,
            human_percent(summary->efficiency.load_balance, 1).text,
            human_percent(summary->efficiency.communication, 1).text);
    put_terminal(scaling->out, summary->profile->location);
    fputs(profile_is_partial(summary->profile) ? " (PARTIAL)\n" : "\n", scaling->out);
}

static double loss_ns(const Scaling *scaling, const Item *item, Part part) {
    /* A run that never gets to a site did the compute before it on the way to some other one. */
    size_t base = 0;
    while (part == PART_COMPUTE && base < scaling->last && item->runs[base].calls <= 0)
        base++;
    return item->runs[scaling->last].ns[part] -
           ideal_ns(scaling, item->runs[base].ns[part], base, scaling->last);
}

static const char *main_loss(const Scaling *scaling, const Item *item) {
    static const char *const names[PART_COUNT] = {"compute", "transfer", "waiting"};
    Part most = 0;
    for (Part part = 1; part < PART_COUNT; part++)
        if (loss_ns(scaling, item, part) > loss_ns(scaling, item, most))
            most = part;
    return most == PART_TRANSFER && scaling->comparison->absent & ABSENT_WAITING ? "MPI"
                                                                                 : names[most];
}

/* The most ranks up to which every step scales. */
static Brief scales_to(const Scaling *scaling, const Item *item) {
    size_t run = 0;
    while (run < scaling->last && ideal_ns(scaling, amounts_ns(&item->runs[run]), run, run + 1) >=
                                      LEAST_STEP_EFFICIENCY * amounts_ns(&item->runs[run + 1]))
        run++;
    return run ? brief("%zu", ranks_of(scaling, run)) : brief("-");
}

static void put_heading(const Scaling *scaling, const char *what) {
    fprintf(scaling->out,
            "\n%s that stop scaling: time lost at %zu ranks, and mean time per rank\n", what,
            ranks_of(scaling, scaling->last));
    fprintf(scaling->out, "%10s%10s%11s", "lost", "mostly", "scales to");
    for (size_t run = 0; run <= scaling->last; run++)
        fprintf(scaling->out, "%10s", brief("at %zu", ranks_of(scaling, run)).text);
    fputc('\n', scaling->out);
}

static size_t put_losses(const Scaling *scaling, Grouping grouping, const char *what, size_t top) {
    Items *items = &scaling->comparison->items[grouping];
    VEC_EACH (item, *items) {
        item->weight = 0;
        for (Part part = 0; part < PART_COUNT && !item->is_start_up; part++)
            item->weight += loss_ns(scaling, item, part);
    }
    items_sort(items);
    double least_ns = LEAST_SHARE_OF_RUN * run_time_ns(scaling->comparison->runs[scaling->last]);
    size_t listed = 0;
    VEC_EACH (item, *items) {
        if (item->weight <= least_ns || listed == top)
            break;
        if (!listed++)
            put_heading(scaling, what);
        fprintf(scaling->out, "%10s%10s%11s", human_time(item->weight).text,
                main_loss(scaling, item), scales_to(scaling, item).text);
        for (const Amounts *run = item->runs; run <= item->runs + scaling->last; run++)
            fprintf(scaling->out, "%10s", run->calls > 0 ? human_time(amounts_ns(run)).text : "-");
        put_item_label(scaling->out, grouping, item);
    }
    return listed;
}

void scaling_print(Comparison *comparison, bool weak, size_t top, FILE *out) {
    Scaling scaling = {comparison, weak, comparison->run_count - 1, out};
    fprintf(out, "%s, against the run on %zu rank%s\n\n",
            weak ? "Weak scaling (the same work for each rank)"
                 : "Strong scaling (the same work in all)",
            ranks_of(&scaling, 0), ranks_of(&scaling, 0) == 1 ? "" : "s");
    fprintf(out, "%7s%7s%10s%10s%12s%10s%10s%15s\n", "ranks", "nodes", "run time", "speed-up",
            "efficiency", "compute", "balance", "communication");
    for (size_t run = 0; run < comparison->run_count; run++)
        put_run(&scaling, run);

    size_t listed = comparison->absent & ABSENT_PATHS
                        ? put_losses(&scaling, BY_FUNCTION, "MPI functions", top)
                        : put_losses(&scaling, BY_SITE, "Sites", top);
    listed += put_losses(&scaling, BY_REGION, "Regions", top);
    if (!listed && top)
        fprintf(out, "\nNothing loses as much as %.0f%% of the largest run.\n",
                100 * LEAST_SHARE_OF_RUN);
}
