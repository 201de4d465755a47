/* mpiprof tree: time by call path. */
#include "cli/cli.h"
#include "report/analysis/tree.h"
#include "report/model/scan.h"
#include "report/model/waiting.h"

#include <stdlib.h>

enum { DEEPEST_INDENT = 200 };

#define FOR_SCRIPTS                                                                                \
    "function|depth|calls|time_s|exclusive_s|wait_s|min_rank_s|min_rank|mean_rank_s|max_rank_s|"   \
    "max_rank"

/* The figures of MAPL's profiler. */
#define WITH_SPREADS                                                                               \
    "Share=share|     Incl=mean_rank_s|     Min=min_rank_s|on=min_rank|     "                      \
    "Max=max_rank_s|on=max_rank|"                                                                  \
    "      Excl=mean_exclusive_s|     Min=min_exclusive_s|on=min_exclusive_rank|     "             \
    "Max=max_exclusive_s|"                                                                         \
    "on=max_exclusive_rank|"

static const char *const text_layouts[] = {
    [OF_CALLS] =
        " Share=share|    Mean=mean_rank_s|    Excl=mean_exclusive_s| Waiting=mean_wait_s|"
        "     Min=min_rank_s|   on=min_rank|     Max=max_rank_s|   on=max_rank| Calls=calls",
    [OF_SAMPLES] = WITH_SPREADS " Samples=samples",
    [OF_BOTH] = WITH_SPREADS " Waiting=mean_wait_s|Calls=calls"};

static void print_heading(Profile *profile, const Tree *tree) {
    static const char *const titles[] = {
        [OF_CALLS] = "MPI time", [OF_SAMPLES] = "Time outside MPI", [OF_BOTH] = "The run"};
    size_t ranks = tree->ranks.count;
    printf("%s after MPI_Init: %s per rank, over %zu rank%s.%s\n", titles[tree->subject],
           human_time(ratio(tree->total.time_ns, ranks)).text, ranks, ranks == 1 ? "" : "s",
           tree->subject & OF_CALLS ? " Waiting is an estimate." : "");
    if (tree->subject & OF_CALLS && waiting_caveat(profile))
        puts(waiting_caveat(profile));
    if (tree->subject & OF_SAMPLES)
        printf("Rows marked ~ hold time outside MPI, which is estimated from %s sample%s in all.\n"
               "Incl and Excl are means over the ranks, each followed by its least and its most.\n",
               grouped_digits(tree->total.samples).text, tree->total.samples == 1 ? "" : "s");
    putchar('\n');
}

static Grid start_grid(Profile *profile, const Tree *tree, bool bottom_up, Format format) {
    if (format != FORMAT_TEXT)
        return grid_start(stdout, format,
                          tree->subject == OF_CALLS ? FOR_SCRIPTS
                                                    : FOR_SCRIPTS
                              "|samples|sampled_s|min_exclusive_s|min_exclusive_rank|"
                              "mean_exclusive_s|max_exclusive_s|max_exclusive_rank");
    print_heading(profile, tree);
    char *layout = format_text("%s|< Function, above %s=function", text_layouts[tree->subject],
                               bottom_up ? "its callers" : "what it calls");
    Grid grid = grid_start(stdout, format, layout);
    grid.gap = 1;
    free(layout);
    return grid;
}

static void set_exclusive(Grid *grid, const Spread *time) {
    bool any = time->most;
    grid_set(grid, "exclusive_s", as_time(time->sum));
    grid_set(grid, "mean_exclusive_s", dash_unless(any, as_time(spread_mean(time))));
    grid_set(grid, "min_exclusive_s", dash_unless(any, as_whole(UNIT_NS, time->least)));
    grid_set(grid, "max_exclusive_s", dash_unless(any, as_whole(UNIT_NS, time->most)));
    grid_set(grid, "min_exclusive_rank", dash_unless(any, as_id(time->least_rank)));
    grid_set(grid, "max_exclusive_rank", dash_unless(any, as_id(time->most_rank)));
}

static void add_node(Grid *grid, Profile *profile, const Tree *tree, const TreeNode *node) {
    const Cell *total = &node->sum.total;
    Brief share = brief("%s%s", node->sampled_ns > 0 ? "~" : "",
                        human_percent(node->sum.time.sum, tree->total.time_ns).text);
    Figure wait = dash_unless(total->calls || !node->sampled_ns,
                              as_time(ratio(total->wait_ns, tree->ranks.count)));
    grid_set_sum(grid, profile, node->sum);
    set_exclusive(grid, &node->exclusive);
    grid_set(grid, "function", as_indented(node->name, node->depth + 1, DEEPEST_INDENT));
    grid_set(grid, "depth", as_count(node->depth));
    grid_set(grid, "share", as_text(share.text));
    grid_set(grid, "calls", dash_unless(total->calls || !node->sampled_ns, as_count(total->calls)));
    grid_set(grid, "sampled_s", as_time(node->sampled_ns));
    grid_set(grid, "mean_wait_s", known_if(!(profile->absent & ABSENT_WAITING), wait));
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
    bool bottom_up = option_text(arguments, "bottom-up");
    uint64_t depth = option_count(arguments, "depth", 0);
    double least_percent = option_real(arguments, "threshold", format == FORMAT_TEXT ? 0.5 : 0);
    Subject wanted = option_subject(arguments);
    Profile *profile = cli_open(arguments->operands[0]);
    Tree tree = tree_new(profile, cli_recorded_subject(arguments, profile, wanted),
                         TREE_FOLDS_LIBRARIES | (bottom_up ? TREE_BOTTOM_UP : 0));
    cli_check(profile, profile_scan(profile, tree_add_rank, &tree));
    tree_finish(&tree);
    cli_warn_if_partial(profile);
    if (profile->absent & ABSENT_PATHS)
        cli_warn("%s does not record call paths", profile->producer);
    Grid grid = start_grid(profile, &tree, bottom_up, format);
    size_t hidden =
        add_nodes(&grid, profile, &tree, depth, tree.total.time_ns * least_percent / 100);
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
    .summary = "show the run's time by call path, top-down or bottom-up",
    .details =
        "Incl is a rank's time in a function and all that it calls, and Excl its time in the\n"
        "function itself. With --of mpi, Excl is in the MPI calls that it makes itself.\n",
    .options =
        (const Option[]){
            WHOLE_RUN_OPTION,
            {"bottom-up", NULL, "start from the innermost functions, and show their callers", 0},
            {"depth", "N", "only the first N levels (default all)", 0},
            {"threshold", "PERCENT", "hide branches with less of the time (0.5 in text)", 0},
            FORMAT_OPTION,
            {0}},
    .least_operands = 1,
    .most_operands = 1,
    .run = run,
};
