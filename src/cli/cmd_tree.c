/* mpiprof tree: MPI time by call path. */
#include "cli/cli.h"
#include "report/analysis/tree.h"
#include "report/model/scan.h"

#include <stdlib.h>

enum { DEEPEST_INDENT = 200 };

static Grid start_text(const Tree *tree, TreeDirection direction) {
    size_t ranks = tree->ranks.count;
    printf("MPI time after MPI_Init: %s per rank, over %zu rank%s. Waiting is an estimate.\n\n",
           human_time(ratio(tree->time_ns, ranks)).text, ranks, ranks == 1 ? "" : "s");
#define LAYOUT(order)                                                                              \
    " Share=share|    Mean=mean_rank_s|    Excl=mean_exclusive_s| Waiting=mean_wait_s|"            \
    "     Min=min_rank_s|   on=min_rank|     Max=max_rank_s|   on=max_rank| Calls=calls|"          \
    "< Function, above " order "=function"
    Grid grid =
        grid_start(stdout, FORMAT_TEXT,
                   direction == TREE_TOP_DOWN ? LAYOUT("what it calls") : LAYOUT("its callers"));
    grid.gap = 1;
    return grid;
}

static void add_node(Grid *grid, Profile *profile, const Tree *tree, const TreeNode *node) {
    double ranks = tree->ranks.count, exclusive_ns = node->exclusive_ns;
    grid_set_sum(grid, profile, node->sum);
    grid_set(grid, "function", as_indented(node->name, node->depth + 1, DEEPEST_INDENT));
    grid_set(grid, "depth", as_count(node->depth));
    grid_set(grid, "share", as_percent(node->sum.time.sum, tree->time_ns));
    grid_set(grid, "exclusive_s", as_time(exclusive_ns));
    grid_set(grid, "mean_exclusive_s", dash_unless(exclusive_ns, as_time(exclusive_ns / ranks)));
    grid_set(
        grid, "mean_wait_s",
        known_if(!(profile->absent & ABSENT_WAITING), as_time(node->sum.total.wait_ns / ranks)));
    grid_end_row(grid);
}

/* Returns the number of branches that were too light. */
static size_t add_nodes(Grid *grid, Profile *profile, const Tree *tree, uint64_t depth,
                        double least_ns) {
    size_t hidden = 0;
    for (const Id *id = tree->order; id < tree->order + tree->nodes.count; id++) {
        const TreeNode *node = &tree->nodes.items[*id];
        Id parent = tree->parents.items[*id];
        if ((depth && node->depth >= depth) || !(node->sum.total.calls || node->sum.time.sum))
            continue;
        if (node->sum.time.sum >= least_ns)
            add_node(grid, profile, tree, node);
        else
            hidden += parent == NO_ID || tree->nodes.items[parent].sum.time.sum >= least_ns;
    }
    return hidden;
}

static int run(const Arguments *arguments) {
    Format format = option_format(arguments);
    TreeDirection direction = option_text(arguments, "bottom-up") ? TREE_BOTTOM_UP : TREE_TOP_DOWN;
    uint64_t depth = option_count(arguments, "depth", 0);
    double least_percent = option_real(arguments, "threshold", format == FORMAT_TEXT ? 0.5 : 0);
    Profile *profile = cli_open(arguments->operands[0]);
    Tree tree = tree_new(profile, direction);
    cli_check(profile, profile_scan(profile, tree_add_rank, &tree));
    tree_finish(&tree);
    cli_warn_if_partial(profile);
    if (profile->absent & ABSENT_PATHS)
        cli_warn("%s does not record call paths", profile->producer);
    Grid grid = format == FORMAT_TEXT
                    ? start_text(&tree, direction)
                    : grid_start(stdout, format,
                                 "function|depth|calls|time_s|exclusive_s|wait_s|min_rank_s|"
                                 "min_rank|mean_rank_s|max_rank_s|max_rank");
    size_t hidden = add_nodes(&grid, profile, &tree, depth, tree.time_ns * least_percent / 100);
    grid_end(&grid);
    if (hidden && format == FORMAT_TEXT)
        printf("... and %s branch%s under %g%%; --threshold 0 shows all\n",
               grouped_digits(hidden).text, hidden == 1 ? "" : "es", least_percent);
    tree_free(&tree);
    profile_free(profile);
    return EXIT_SUCCESS;
}

const Command command_tree = {
    .name = "tree",
    .usage = "FILE [OPTION]...",
    .summary = "show MPI time by call path, top-down or bottom-up",
    .details = "Mean, Min and Max are a rank's MPI time at or below a function. Excl is the part\n"
               "of the mean in MPI calls that the function makes itself.\n",
    .options =
        (const Option[]){
            {"bottom-up", NULL, "start from the MPI functions, and show their callers", 0},
            {"depth", "N", "only the first N levels (default all)", 0},
            {"threshold", "PERCENT", "hide branches with less of the MPI time (0.5 in text)", 0},
            FORMAT_OPTION,
            {0}},
    .least_operands = 1,
    .most_operands = 1,
    .run = run,
};
