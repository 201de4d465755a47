/* A site's compute is the time since the previous MPI call, so a call that only one of two runs
 * makes takes compute from the site after it, though none was added. This gives it back. */
#include "report/analysis/compare/comparison.h"

#include <math.h>

static void add_compute(Amounts *amounts, double ns) {
    amounts->ns[PART_COMPUTE] += ns;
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
    return fmax(0, there->ns[PART_COMPUTE] - here->ns[PART_COMPUTE]);
}

void return_moved_compute(Items *sites, size_t run) {
    double taken = 0, lost = 0;
    VEC_EACH (item, *sites) {
        taken += is_only_in(item, run) ? item->runs[run].ns[PART_COMPUTE] : 0;
        lost += lost_ns(sites, item, run);
    }
    double moved = fmin(taken, lost);
    VEC_EACH (item, *sites) {
        Amounts *amounts = &item->runs[run];
        add_compute(amounts, is_only_in(item, run)
                                 ? -amounts->ns[PART_COMPUTE] * ratio(moved, taken)
                                 : lost_ns(sites, item, run) * ratio(moved, lost));
    }
}
