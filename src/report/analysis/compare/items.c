#include "report/analysis/compare/items.h"

#include "report/model/waiting.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static double sum_of(const double *by_kind, TimeKinds kinds) {
    double sum = 0;
    for (TimeKind kind = 0; kind < TIME_KINDS; kind++)
        sum += kinds >> kind & 1 ? by_kind[kind] : 0;
    return sum;
}

double amounts_ns(const Amounts *amounts, TimeKinds kinds) { return sum_of(amounts->ns, kinds); }

double amounts_margin(const Amounts *before, double scale, const Amounts *after, TimeKinds kinds) {
    return BEYOND_CHANCE * sqrt(scale * scale * before->variance + after->variance) +
           scale * sum_of(before->doubt_ns, kinds) + sum_of(after->doubt_ns, kinds);
}

static int by_falling_weight(const void *left, const void *right) {
    const Item *a = left, *b = right;
    if (a->weight != b->weight)
        return a->weight > b->weight ? -1 : 1;
    return strcmp(a->label, b->label);
}

void items_sort(Items *items) {
    if (items->count)
        qsort(items->items, items->count, sizeof(Item), by_falling_weight);
}

Item *comparison_add_item(Comparison *comparison, Grouping grouping, char *label) {
    Item *item = VEC_ADD(comparison->items[grouping]);
    item->label = label;
    item->runs = allocate(comparison->run_count, sizeof *item->runs);
    return item;
}

void comparison_add_calls(const Comparison *comparison, size_t number, const Cell *calls,
                          Amounts *to) {
    const Run *run = &comparison->runs[number];
    uint64_t wait_ns = calls->wait_ns < calls->time_ns ? calls->wait_ns : calls->time_ns;
    to->ns[TIME_TRANSFER] += mean_of(run, (double)cell_transfer_ns(calls));
    to->ns[comparison->absent & ABSENT_WAITING ? TIME_TRANSFER : TIME_WAIT] +=
        mean_of(run, (double)wait_ns);
    to->calls += mean_of(run, (double)calls->calls);
    to->messages += mean_of(run, (double)calls->messages_sent);
    to->bytes += mean_of(run, (double)calls->bytes_sent);
}

int plain_length(const char *name) {
    static const char *const marks[] = {" [clone ", ".constprop.", ".isra.",     ".part.",
                                        ".cold",    ".llvm.",      ".lto_priv.", "._omp_fn."};
    size_t length = strlen(name);
    for (size_t i = 0; i < sizeof marks / sizeof *marks; i++) {
        const char *mark = memmem(name, length, marks[i], strlen(marks[i]));
        if (mark)
            length = (size_t)(mark - name);
    }
    return (int)length;
}
