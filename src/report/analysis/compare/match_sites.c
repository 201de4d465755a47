/* The calls that one function makes to one MPI function form a family. Within it, sites match
 *   1. by place, if one run has all the places of the others: the same source;
 *   2. else by order, if the runs have equally many: code above them was edited;
 *   3. else not at all, and the family is shown as one: calls were added or removed. */
#include "report/analysis/compare/match_sites.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    Id family;
    size_t run;
    const CallSite *call_site;
    const Site *site;
    const Leaf *function;
    Id item; /* once matched */
} Member;

typedef struct {
    const Member *first;
    size_t count;
} Members;

/* Lines and addresses both come out in the order of the code. */
static int compare_places(const Member *a, const Member *b) {
    const char *left = a->site->place, *right = b->site->place;
    if (a->site->line && b->site->line)
        return strverscmp(left, right);
    if (a->site->line || b->site->line)
        return a->site->line ? -1 : 1;
    if (strlen(left) != strlen(right))
        return strlen(left) < strlen(right) ? -1 : 1;
    return strcmp(left, right);
}

static int by_family_run_place(const void *left, const void *right) {
    const Member *a = left, *b = right;
    if (a->family != b->family)
        return a->family < b->family ? -1 : 1;
    if (a->run != b->run)
        return a->run < b->run ? -1 : 1;
    return compare_places(a, b);
}

static void add_member(const Comparison *comparison, Member *member, Item *item) {
    member->item = (Id)(item - comparison->items[BY_SITE].items);
    const Run *run = &comparison->runs[member->run];
    const CallSite *call_site = member->call_site;
    Amounts *amounts = &item->runs[member->run];
    item->is_start_up = member->function->kind == KIND_INIT;
    item->is_commonplace = member->function->kind <= KIND_FINALIZE;
    /* Between failed polls a rank waits too. */
    Cell calls = call_site->row.sum.total;
    calls.time_ns += less_by(calls.compute_ns, whole_number(call_site->compute.sum));
    comparison_add_calls(comparison, member->run, &calls, amounts);
    amounts->ns[TIME_COMPUTE] += mean_of(run, call_site->compute.sum);
    double most_ns = run->summary->ages_differ ? 0 : (double)call_site->compute.most;
    if (most_ns > amounts->most_compute_ns) {
        amounts->most_compute_ns = most_ns;
        amounts->most_compute_rank = call_site->compute.most_rank;
    }
}

/* Adds an item for each of `named`, and gives the first. */
static Item *add_items(Comparison *comparison, Members named) {
    size_t first = comparison->items[BY_SITE].count;
    for (const Member *member = named.first; member < named.first + named.count; member++)
        comparison_add_item(comparison, BY_SITE,
                            format_text("%s in %s", member->function->name, member->site->label));
    return comparison->items[BY_SITE].items + first;
}

static Members members_of_run(const Member *first, const Member *end) {
    Members run = {first, 1};
    while (first + run.count < end && first[run.count].run == first->run)
        run.count++;
    return run;
}

static int by_place(const void *left, const void *right) { return compare_places(left, right); }

static const Member *at_same_place(const Member *member, Members others) {
    return bsearch(member, others.first, others.count, sizeof *member, by_place);
}

static void add_as_one(Comparison *comparison, Member *first, const Member *end) {
    const char *caller = *first->site->function ? first->site->function : "unnamed code";
    Item *item = comparison_add_item(
        comparison, BY_SITE,
        format_text("%s in %.*s (all sites)", first->function->name, plain_length(caller), caller));
    for (Member *member = first; member < end; member++)
        add_member(comparison, member, item);
}

static void match_family(Comparison *comparison, Member *first, const Member *end) {
    Members fullest = members_of_run(first, end);
    bool equally_many = true, same_places = true;
    for (Members run = fullest; run.first + run.count < end;) {
        run = members_of_run(run.first + run.count, end);
        equally_many &= run.count == fullest.count;
        if (run.count >= fullest.count)
            fullest = run;
    }
    for (const Member *member = first; member < end; member++)
        same_places &= at_same_place(member, fullest) != NULL;
    if (!same_places && !equally_many) {
        add_as_one(comparison, first, end);
        return;
    }
    Item *items = add_items(comparison, fullest);
    for (Member *member = first; member < end; member++) {
        size_t position = equally_many ? (size_t)(member - first) % fullest.count
                                       : (size_t)(at_same_place(member, fullest) - fullest.first);
        add_member(comparison, member, &items[position]);
    }
}

static void link_to_previous_sites(Comparison *comparison, Members all, size_t run) {
    Id *items =
        allocate(comparison->runs[run].summary->call_sites.count, sizeof *items); /* by call site */
    for (size_t i = 0; i < all.count; i++)
        if (all.first[i].run == run)
            items[all.first[i].call_site - comparison->runs[run].summary->call_sites.items] =
                all.first[i].item;
    for (size_t i = 0; i < all.count; i++) {
        const Member *member = &all.first[i];
        Id from = member->call_site->compute_from;
        if (member->run == run)
            comparison->items[BY_SITE].items[member->item].runs[run].follows =
                from == NO_ID ? NO_ID : items[from];
    }
    free(items);
}

static void add_compute(Amounts *amounts, double ns) {
    amounts->ns[TIME_COMPUTE] += ns;
    amounts->most_compute_ns = fmax(0, amounts->most_compute_ns + ns);
}

static bool is_only_in(const Item *item, size_t run) {
    return item->runs[run].calls > 0 && item->runs[!run].calls <= 0;
}

/* What a site of both runs has lost in `run`, if it follows a site of that run alone. */
static double lost_ns(const Items *sites, const Item *item, size_t run) {
    const Amounts *here = &item->runs[run], *there = &item->runs[!run];
    if (here->calls <= 0 || here->follows == NO_ID ||
        !is_only_in(&sites->items[here->follows], run))
        return 0;
    return fmax(0, there->ns[TIME_COMPUTE] - here->ns[TIME_COMPUTE]);
}

/* A site's compute is the time since the previous MPI call, so a call that only one of two runs
 * makes takes compute from the site after it, though none was added. This gives it back. */
static void return_moved_compute(Items *sites, size_t run) {
    double taken = 0, lost = 0;
    VEC_EACH (item, *sites) {
        taken += is_only_in(item, run) ? item->runs[run].ns[TIME_COMPUTE] : 0;
        lost += lost_ns(sites, item, run);
    }
    double moved = fmin(taken, lost);
    VEC_EACH (item, *sites) {
        Amounts *amounts = &item->runs[run];
        add_compute(amounts, is_only_in(item, run)
                                 ? -amounts->ns[TIME_COMPUTE] * ratio(moved, taken)
                                 : lost_ns(sites, item, run) * ratio(moved, lost));
    }
}

void comparison_match_sites(Comparison *comparison) {
    VEC(Member) members = {0};
    Index families = {0};
    for (size_t run = 0; run < comparison->run_count; run++) {
        const Summary *summary = comparison->runs[run].summary;
        for (Id id = 0; id < summary->call_sites.count; id++) {
            Member member = {NO_ID,
                             run,
                             &summary->call_sites.items[id],
                             site_at(summary, id),
                             function_at(summary, id),
                             NO_ID};
            if (!member.call_site->row.sum.time.ranks)
                continue;
            const char *caller = member.site->function;
            char *name =
                format_text("%s %.*s", member.function->name, plain_length(caller), caller);
            member.family = index_add(&families, name, strlen(name));
            *VEC_ADD(members) = member;
            free(name);
        }
    }
    index_free(&families);
    if (members.count)
        qsort(members.items, members.count, sizeof(Member), by_family_run_place);
    for (size_t first = 0, end = 0; first < members.count; first = end) {
        while (end < members.count && members.items[end].family == members.items[first].family)
            end++;
        match_family(comparison, members.items + first, members.items + end);
    }
    const Run *runs = comparison->runs;
    bool same_size =
        comparison->run_count == 2 && runs[0].summary->ranks.count == runs[1].summary->ranks.count;
    for (size_t run = 0; same_size && run < 2; run++) {
        link_to_previous_sites(comparison, (Members){members.items, members.count}, run);
        return_moved_compute(&comparison->items[BY_SITE], run);
    }
    free(members.items);
}
