/* mpiprof tree: MPI time by call path. */
#include "base/text.h"
#include "cli/records.h"
#include "report/analysis/tree.h"

#include <math.h>
#include <stdlib.h>

enum { DEEPEST_INDENT = 200 };

typedef struct {
    const Profile *profile;
    Tree tree;
    VEC(Id) shown;
    size_t hidden; /* branches under the threshold */
} View;

static void choose_nodes(View *view, uint64_t depth, double least_percent) {
    const Tree *tree = &view->tree;
    double least_ns = tree->time_ns * least_percent / 100;
    for (size_t i = 0; i < tree->nodes.count; i++) {
        const TreeNode *node = &tree->nodes.items[tree->order[i]];
        if ((depth && node->depth >= depth) || !(node->calls || node->time.sum))
            continue;
        if (node->time.sum >= least_ns)
            *VEC_ADD(view->shown) = tree->order[i];
        else
            view->hidden +=
                node->parent == NO_ID || tree->nodes.items[node->parent].time.sum >= least_ns;
    }
}

static void print_node(const View *view, const TreeNode *node) {
    const Spread *time = &node->time;
    double ranks = view->tree.ranks;
    printf("%6s %8s %8s %8s %8s %5d %8s %5d %6s  %*s",
           human_percent(time->sum, view->tree.time_ns).text, human_time(spread_mean(time)).text,
           node->exclusive_ns ? human_time((double)node->exclusive_ns / ranks).text : "-",
           view->profile->absent & ABSENT_WAITING ? "n/a"
                                                  : human_time((double)node->wait_ns / ranks).text,
           human_time((double)time->least).text, time->least_rank,
           human_time((double)time->most).text, time->most_rank,
           human_count((double)node->calls).text,
           node->depth < DEEPEST_INDENT ? (int)node->depth : DEEPEST_INDENT, "");
    put_terminal(stdout, node->name);
    putchar('\n');
}

static void print_text(const View *view, TreeDirection direction, double least_percent) {
    printf("MPI time after MPI_Init: %s per rank, over %u rank%s. Waiting is an estimate.\n\n",
           human_time(ratio(view->tree.time_ns, view->tree.ranks)).text, view->tree.ranks,
           view->tree.ranks == 1 ? "" : "s");
    printf("%6s %8s %8s %8s %8s %5s %8s %5s %6s  %s\n", "Share", "Mean", "Excl", "Waiting", "Min",
           "on", "Max", "on", "Calls",
           direction == TREE_TOP_DOWN ? "Function, above what it calls"
                                      : "Function, above its callers");
    VEC_EACH (id, view->shown)
        print_node(view, &view->tree.nodes.items[*id]);
    if (view->hidden)
        printf("... and %s branch%s under %g%%; --threshold 0 shows all\n",
               grouped_digits(view->hidden).text, view->hidden == 1 ? "" : "es", least_percent);
}

static void node_fields(Records *records, void *context, size_t row) {
    const View *view = context;
    Id id = row == HEADINGS ? NO_ID : view->shown.items[row];
    const TreeNode *node = id == NO_ID ? &(TreeNode){0} : &view->tree.nodes.items[id];
    field_text(records, "function", node->name);
    field_count(records, "depth", node->depth);
    field_count(records, "calls", node->calls);
    field_seconds(records, "time_s", node->time.sum);
    field_seconds(records, "exclusive_s", (double)node->exclusive_ns);
    field_seconds(records, "wait_s",
                  view->profile->absent & ABSENT_WAITING ? NAN : (double)node->wait_ns);
    field_seconds(records, "min_rank_s", (double)node->time.least);
    field_count(records, "min_rank", (uint64_t)node->time.least_rank);
    field_seconds(records, "mean_rank_s", spread_mean(&node->time));
    field_seconds(records, "max_rank_s", (double)node->time.most);
    field_count(records, "max_rank", (uint64_t)node->time.most_rank);
}

static int run(const Arguments *arguments) {
    Format format = option_format(arguments);
    TreeDirection direction = option_text(arguments, "bottom-up") ? TREE_BOTTOM_UP : TREE_TOP_DOWN;
    uint64_t depth = option_count(arguments, "depth", 0);
    double least_percent = option_real(arguments, "threshold", format == FORMAT_TEXT ? 0.5 : 0);
    Profile *profile = cli_open(arguments->operands[0]);
    View view = {.profile = profile};
    cli_check(profile, tree_build(&view.tree, profile, direction));
    cli_warn_if_partial(profile);
    if (profile->absent & ABSENT_PATHS)
        cli_warn("%s does not record call paths", profile->producer);
    choose_nodes(&view, depth, least_percent);
    if (format == FORMAT_TEXT)
        print_text(&view, direction, least_percent);
    else
        print_records(format, view.shown.count, node_fields, &view);
    free(view.shown.items);
    tree_free(&view.tree);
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
