#include "report/views/compare/lists.h"

#include <stdlib.h>

const List stretches = {BY_SITE, OUTSIDE_MPI, "Stretches of compute"};

List list_by(const Comparison *comparison, Grouping grouping) {
    static const List lists[GROUPING_COUNT] = {{BY_SITE, ALL_TIME, "Sites"},
                                               {BY_FUNCTION, INSIDE_MPI, "MPI functions"},
                                               {BY_REGION, ALL_TIME, "Regions"},
                                               {BY_ROUTINE, OUTSIDE_MPI, "Routines"},
                                               {BY_FILE, OUTSIDE_MPI, "Files"}};
    List list = lists[grouping];
    list.kinds = grouping == BY_SITE && comparison->has_routines ? INSIDE_MPI : list.kinds;
    return list;
}

Grid list_start(FILE *out, List list, const char *figures) {
    enum { LIST_WIDTH = 180 };
    char *layout = format_text("    %s|%c", figures, list.grouping == BY_REGION ? '>' : '^');
    Grid grid = grid_start(out, FORMAT_TEXT, layout);
    grid.width = LIST_WIDTH;
    free(layout);
    return grid;
}

void list_add_label(Grid *grid, List list, const Item *item) {
    bool is_stretch = list.grouping == BY_SITE && list.kinds == OUTSIDE_MPI;
    char *label = format_text("%s%s", is_stretch ? "before " : "", item->label);
    GRID_ADD(grid, label);
    free(label);
}

Figure list_time(List list, const Amounts *amounts) {
    return dash_unless(amounts->calls > 0 || amounts->variance > 0,
                       as_time(amounts_ns(amounts, list.kinds)));
}

Brief signed_time(double ns) {
    return brief("%s%s", ns >= 0.5 ? "+" : "", human_time(fabs(ns) < 0.5 ? 0 : ns).text);
}

Brief relative_change(double before, double after) {
    if (before == after)
        return brief("none");
    if (before > 0 && after > 10 * before)
        return brief("x %.0f", after / before);
    if (before > 0)
        return brief("%+.1f%%", 100 * (after - before) / before);
    return brief("new");
}
