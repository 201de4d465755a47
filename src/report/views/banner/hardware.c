/* The sections on the cores and their counters. */
#include "report/analysis/findings/unused_cores.h"
#include "report/views/banner/sections.h"
#include "report/views/print/binding.h"
#include "report/views/print/counters.h"
#include "report/views/print/regions.h"

#include <stdlib.h>

/* The last node of a job is often a kind by itself. */
void print_binding(const Report *report) {
    const Binding *binding = &report->summary->binding;
    if (!binding->kinds.count || !node_kind_is_known(binding->kinds.items))
        return;
    size_t others = 0;
    VEC_EACH (kind, binding->kinds)
        others += kind == binding->kinds.items ? 0 : kind->nodes;
    const char *way = way_to_fill(report->summary, binding->kinds.items);
    page_paragraph(
        report->out, "Binding   ", "%s%s%s%s",
        describe_node_kind(report->profile, binding->kinds.items), way ? ", so " : "", way ?: "",
        others ? brief("; %zu more %s", others, others == 1 ? "node differs" : "nodes differ").text
               : "");
}

void print_node_kinds(const Report *report) {
    const Binding *binding = &report->summary->binding;
    if (!binding->kinds.count || !binding->kinds.items[0].shape.most_cores)
        return;
    Grid grid = grid_new("Nodes=nodes|>Such as=first_node|Ranks=ranks|Threads=rank_threads|"
                         "Bound to=rank_cores|Used=used_cores|Given=given_cores|"
                         "Cores=node_cores|CPUs=node_cpus|<=remark");
    grid_add_node_kinds(&grid, report->profile, binding);
    grid_print(&grid, report->out,
               "Binding: the threads and cores of a rank, and the cores of its node");
}

static bool some_ranks_lack_counters(const Summary *summary) {
    for (size_t i = 0; i < summary->profile->counters.count; i++)
        if (summary->counters.over_ranks[i].ranks < summary->run.ranks)
            return true;
    return false;
}

void print_counters(const Report *report) {
    const Counters *counters = &report->summary->counters;
    if (!report->profile->counters.count)
        return;
    const char *caveat = counters_caveat(counters);
    Grid grid = grid_new(profile_format(
        report->profile,
        "<Counter=counter|%s|Per rank=mean|Max=max|on=max_rank|Min=min|on=min_rank%s%s",
        counts_include_mpi(report->profile) ? "Total=total"
                                            : "In MPI=in_mpi|Outside MPI=outside_mpi",
        caveat ? "|Counted=counted_percent" : "",
        some_ranks_lack_counters(report->summary) ? "|Ranks=ranks" : ""));
    grid_add_counters(&grid, report->profile, counters);
    grid_print(&grid, report->out, report->full ? "Counters" : NULL);
    if (caveat)
        page_paragraph(report->out, "", "%s", caveat);
}

/* The columns are dealt to as many tables as they need to fit the page. */
void print_region_counters(const Report *report) {
    enum { ROOM = PAGE_WIDTH - 30, NARROWEST = 7 };
    const Counters *counters = &report->summary->counters;
    CounterColumns all = region_counter_columns(report->profile, SHOWS_OUTSIDE), some = all;
    for (size_t first = 0; first < all.all.count; first += some.all.count) {
        some.all.items = all.all.items + first;
        some.all.count = 0;
        for (size_t width = 0; first + some.all.count < all.all.count; some.all.count++) {
            size_t name_width = text_width(some.all.items[some.all.count].name);
            width += 2 + (name_width > NARROWEST ? name_width : NARROWEST);
            if (width > ROOM && some.all.count)
                break;
        }
        Grid grid = grid_new(profile_format(report->profile, "<Region%s", counter_layout(&some)));
        VEC_EACH (row, report->summary->regions.tree) {
            grid_set(&grid, "Region", region_row_name(report->profile, row));
            grid_set_counters(&grid, &some,
                              counters_row(counters, counters->inclusive, row->region));
            grid_end_row(&grid);
        }
        grid_print(&grid, report->out,
                   counts_include_mpi(report->profile) ? "Regions: counters"
                                                       : "Regions: counters outside MPI");
    }
    free(all.all.items);
}

void put_hardware(const Report *report, Json *json) {
    json_break(json);
    Grid grid = grid_within(json, "binding", NODE_KIND_FIELDS);
    grid_add_node_kinds(&grid, report->profile, &report->summary->binding);
    grid_end(&grid);
    grid = grid_within(json, "counters", COUNTER_FIELDS);
    json->needs_line = false;
    grid_add_counters(&grid, report->profile, &report->summary->counters);
    grid_end(&grid);
}
