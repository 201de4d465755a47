/* The tables of regions. */
#include "report/views/print/regions.h"
#include "report/views/banner/sections.h"

enum { BRIEF_REGIONS = 6 };

#define MPI_WITHIN "|MPI in it=mpi_within|Waiting in it=wait_within"

/* The time of the last region that makes the brief report. A child never outweighs its parent. */
static double brief_threshold(const RegionRows *rows) {
    double top[BRIEF_REGIONS] = {0};
    VEC_EACH (row, *rows) {
        double ns = row->inclusive.sum;
        for (int i = 0; i < BRIEF_REGIONS; i++) {
            double displaced = top[i] < ns ? top[i] : ns;
            top[i] = top[i] < ns ? ns : top[i];
            ns = displaced;
        }
    }
    return top[BRIEF_REGIONS - 1];
}

void print_top_regions(const Report *report) {
    const RegionRows *rows = &report->summary->regions.tree;
    double threshold = brief_threshold(rows);
    size_t shown = 0;
    Grid grid =
        grid_new("<Region=name|Entries=entries|Time/rank=per_rank_s|Of run=inclusive_percent|"
                 "UNBAL=unbal_percent" MPI_WITHIN "|Sent=bytes_sent");
    VEC_EACH (row, *rows)
        if (row->inclusive.sum >= threshold && shown++ < BRIEF_REGIONS)
            grid_add_region(&grid, report->summary, row);
    grid_print(&grid, report->out, NULL);
}

static bool has_traffic(const RegionRow *row) { return row->mpi.messages_sent || row->reductions; }

static bool has_resources(const RegionRow *row) {
    return row->totals.cpu_ns || row->totals.peak_growth_bytes || row->totals.flops;
}

void print_regions(const Report *report) {
    static const struct {
        const char *title, *layout;
        bool (*wanted)(const RegionRow *row);
    } tables[] = {
        {"Regions: time per rank",
         "<Region=name|Entries=entries|Inclusive=mean_rank_s|Of run=inclusive_percent|"
         "Exclusive=mean_exclusive_s|Of run=exclusive_percent" MPI_WITHIN,
         NULL},
        {"Regions: one entry",
         "<Region=name|Mean=mean_entry_s|Std dev=stddev_entry_s|Shortest=shortest_entry_s|"
         "Longest=longest_entry_s|Misnested=misnested",
         NULL},
        {"Regions: time over ranks",
         "<Region=name|Ranks=ranks|Min=min_rank_s|on=min_rank|Mean=mean_rank_s|Max=max_rank_s|"
         "on=max_rank|Max/min=max_over_min|UNBAL=unbal_percent",
         NULL},
        {"Regions: messages sent",
         "<Region=name|Messages=messages_sent|Of all=messages_sent_percent|Length=mean_length|"
         "Bytes=bytes_sent|Of all=bytes_sent_percent|Bandwidth=bytes_per_s|Reduct=reductions|"
         "Of all=reductions_percent",
         has_traffic},
        {"Regions: processor and memory",
         "<Region=name|CPU/rank=mean_cpu_s|Peak "
         "growth=peak_growth_bytes|Flop=flops|Flop/s=flops_per_s",
         has_resources},
    };
    for (size_t i = 0; i < sizeof tables / sizeof *tables; i++) {
        Grid grid = grid_new(tables[i].layout);
        VEC_EACH (row, report->summary->regions.tree)
            if (!tables[i].wanted || tables[i].wanted(row))
                grid_add_region(&grid, report->summary, row);
        grid_print(&grid, report->out, tables[i].title);
    }
}
