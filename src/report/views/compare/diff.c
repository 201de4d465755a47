#include "base/text.h"
#include "report/views/compare/reports.h"

#include <math.h>

/* A change in time is of weight if it passes all three; start-up varies far more than the rest. */
#define LEAST_SHARE_OF_RUN 0.02
#define LEAST_SHARE_OF_ITSELF 0.05
#define LEAST_NS 20e6
#define LEAST_START_UP_NS 1e9
/* Counts repeat exactly, so a far smaller change in them means something. */
#define LEAST_SHARE_OF_COUNT 0.005

static const char *const headings[GROUPING_COUNT] = {
    [BY_SITE] = "Sites: time in the call and on the way to it",
    [BY_FUNCTION] = "MPI functions",
    [BY_REGION] = "Regions, without their children"};

static Brief signed_time(double ns) {
    return brief("%s%s", ns >= 0.5 ? "+" : "", human_time(fabs(ns) < 0.5 ? 0 : ns).text);
}

static Brief relative_change(double before, double after) {
    if (before == after)
        return brief("none");
    if (before > 0 && after > 10 * before)
        return brief("x %.0f", after / before);
    if (before > 0)
        return brief("%+.1f%%", 100 * (after - before) / before);
    return brief("new");
}

static double time_change(const Item *item) {
    return amounts_ns(&item->runs[1]) - amounts_ns(&item->runs[0]);
}

static double slowest_change(const Item *item) {
    return item->runs[1].most_compute_ns - item->runs[0].most_compute_ns;
}

/* Work added on one rank is small as a mean, and shows as the others' waiting, perhaps elsewhere.
 * Weighing it as that rank feels it puts the cause ahead of its effect. */
static void sort_by_change(Items *items) {
    VEC_EACH (item, *items)
        item->weight = fmax(fabs(time_change(item)), fabs(slowest_change(item)));
    items_sort(items);
}

static bool is_of_weight(const Comparison *comparison, const Item *item) {
    return item->weight >= (item->is_start_up ? LEAST_START_UP_NS : LEAST_NS) &&
           item->weight >= LEAST_SHARE_OF_RUN * run_time_ns(comparison->runs[0]) &&
           item->weight >= LEAST_SHARE_OF_ITSELF * amounts_ns(&item->runs[0]);
}

static bool count_changed(double before, double after) {
    return fabs(after - before) > LEAST_SHARE_OF_COUNT * before;
}

static void put_total(FILE *out, const char *name, Brief (*human)(double), double before,
                      double after) {
    fprintf(out, "%-22s %10s %10s %9s\n", name, human(before).text, human(after).text,
            relative_change(before, after).text);
}

static Brief mean_count(double count) { return human_count(count < 10 ? count : round(count)); }

static void put_totals(const Comparison *comparison, FILE *out) {
    for (size_t run = 0; run < 2; run++) {
        const Profile *profile = comparison->runs[run]->profile;
        fprintf(out, "%c: ", "AB"[run]);
        put_terminal(out, profile->location);
        fprintf(out, " (%zu rank%s%s)\n", profile->ranks.count,
                profile->ranks.count == 1 ? "" : "s",
                profile_is_partial(profile) ? "; PARTIAL" : "");
    }
    const Amounts *a = &comparison->whole[0], *b = &comparison->whole[1];
    bool has_waiting = !(comparison->absent & ABSENT_WAITING);
    fprintf(out, "\n%-22s %10s %10s %9s\n", "", "A", "B", "change");
    put_total(out, "run time", human_time, run_time_ns(comparison->runs[0]),
              run_time_ns(comparison->runs[1]));
    fputs("per rank:\n", out);
    put_total(out, "  compute", human_time, a->ns[PART_COMPUTE], b->ns[PART_COMPUTE]);
    put_total(out, has_waiting ? "  transfer" : "  MPI", human_time, a->ns[PART_TRANSFER],
              b->ns[PART_TRANSFER]);
    if (has_waiting)
        put_total(out, "  waiting (estimated)", human_time, a->ns[PART_WAIT], b->ns[PART_WAIT]);
    put_total(out, "  messages sent", mean_count, a->messages, b->messages);
    put_total(out, "  bytes sent", human_bytes, a->bytes, b->bytes);
}

static bool has_part(const Comparison *comparison, Grouping grouping, Part part) {
    if (part == PART_COMPUTE)
        return grouping != BY_FUNCTION;
    return !(comparison->absent & ABSENT_WAITING);
}

static void put_item(const Comparison *comparison, Grouping grouping, const Item *item, FILE *out) {
    enum { LABEL_COLUMN = 62 };
    const Amounts *a = &item->runs[0], *b = &item->runs[1];
    fprintf(out, "%10s%10s%10s", signed_time(time_change(item)).text,
            a->calls > 0 ? human_time(amounts_ns(a)).text : "-",
            b->calls > 0 ? human_time(amounts_ns(b)).text : "-");
    for (Part part = 0; part < PART_COUNT; part++)
        fprintf(out, "%10s",
                has_part(comparison, grouping, part) ? signed_time(b->ns[part] - a->ns[part]).text
                                                     : "-");
    put_item_label(out, grouping, item);

    double slowest = slowest_change(item), mean = b->ns[PART_COMPUTE] - a->ns[PART_COMPUTE];
    if (fabs(slowest) > 1.5 * fabs(mean) && fabs(slowest) > item->weight / 2)
        fprintf(out, "%*s  compute %s on the slowest rank (%d)\n", LABEL_COLUMN, "",
                signed_time(slowest).text, (slowest > 0 ? b : a)->most_compute_rank);
    if (count_changed(a->calls, b->calls))
        fprintf(out, "%*s  %s per rank: %s -> %s\n", LABEL_COLUMN, "",
                grouping == BY_REGION ? "entries" : "calls", mean_count(a->calls).text,
                mean_count(b->calls).text);
}

static void put_left_out(size_t listed, size_t top, FILE *out) {
    if (listed > top)
        fprintf(out, "  ... and %zu more; raise --top to see them\n", listed - top);
}

static size_t put_changes(Comparison *comparison, Grouping grouping, size_t top, bool all,
                          FILE *out) {
    size_t listed = 0;
    sort_by_change(&comparison->items[grouping]);
    VEC_EACH (item, comparison->items[grouping]) {
        if (!all && !is_of_weight(comparison, item))
            continue;
        if (!listed)
            fprintf(out, "\n%s (mean per rank)\n%10s%10s%10s%10s%10s%10s\n", headings[grouping],
                    "change", "A", "B", "compute", "transfer", "waiting");
        if (listed++ < top)
            put_item(comparison, grouping, item, out);
    }
    put_left_out(listed, top, out);
    return listed;
}

static void put_traffic(Comparison *comparison, size_t top, FILE *out) {
    Items *items = &comparison->items[comparison->absent & ABSENT_PATHS ? BY_FUNCTION : BY_SITE];
    VEC_EACH (item, *items)
        item->weight = fabs(item->runs[1].bytes - item->runs[0].bytes);
    items_sort(items);
    size_t listed = 0;
    VEC_EACH (item, *items) {
        const Amounts *a = &item->runs[0], *b = &item->runs[1];
        if (!count_changed(a->bytes, b->bytes) && !count_changed(a->messages, b->messages))
            continue;
        if (!listed)
            fprintf(out, "\nChanged traffic (mean per rank)\n%12s%12s%12s%12s\n", "bytes A",
                    "bytes B", "messages A", "messages B");
        if (listed++ >= top)
            continue;
        fprintf(out, "%12s%12s%12s%12s", human_bytes(round(a->bytes)).text,
                human_bytes(round(b->bytes)).text, mean_count(a->messages).text,
                mean_count(b->messages).text);
        put_item_label(out, BY_SITE, item);
    }
    put_left_out(listed, top, out);
}

void diff_print(Comparison *comparison, size_t top, bool all, FILE *out) {
    put_totals(comparison, out);
    size_t listed = 0;
    for (Grouping grouping = 0; grouping < GROUPING_COUNT; grouping++)
        listed += put_changes(comparison, grouping, top, all, out);
    if (!listed)
        fprintf(
            out, "\nNo change of weight in any site, function or region (under %s).\n",
            human_time(fmax(LEAST_NS, LEAST_SHARE_OF_RUN * run_time_ns(comparison->runs[0]))).text);
    put_traffic(comparison, top, out);
    if (comparison->absent & ABSENT_PATHS)
        fputs("\nSites are not compared: a profile does not record them.\n", out);
}

void diff_print_csv(Comparison *comparison, FILE *out) {
    static const char *const names[GROUPING_COUNT] = {"site", "function", "region"};
    fputs("by,name,of_weight,change_s", out);
    for (const char *run = "ab"; *run; run++)
        fprintf(out,
                ",time_s_%1$c,compute_s_%1$c,transfer_s_%1$c,wait_s_%1$c,calls_%1$c,"
                "messages_sent_%1$c,bytes_sent_%1$c",
                *run);
    fputc('\n', out);
    for (Grouping grouping = 0; grouping < GROUPING_COUNT; grouping++) {
        sort_by_change(&comparison->items[grouping]);
        VEC_EACH (item, comparison->items[grouping]) {
            fprintf(out, "%s,", names[grouping]);
            put_csv(out, item->label);
            fprintf(out, ",%d,%.9f", is_of_weight(comparison, item), time_change(item) / 1e9);
            for (const Amounts *run = item->runs; run < item->runs + 2; run++) {
                fprintf(out, ",%.9f", amounts_ns(run) / 1e9);
                for (Part part = 0; part < PART_COUNT; part++)
                    fprintf(out, has_part(comparison, grouping, part) ? ",%.9f" : ",",
                            run->ns[part] / 1e9);
                fprintf(out, ",%.15g,%.15g,%.15g", run->calls, run->messages, run->bytes);
            }
            fputc('\n', out);
        }
    }
}
