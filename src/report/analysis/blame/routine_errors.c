#include "report/analysis/blame/routine_errors.h"

#include <math.h>
#include <stdlib.h>

/* A routine's own charge is that of its nodes, less that of the user's routines that they call. */
void narrow_routine_errors(Summary *summary) {
    if (!summary->charges)
        return;
    const CodeTree *code = &summary->heaps.code;
    const char **owners = allocate(code->nodes.count, sizeof *owners);
    VEC(double) variances = {0};
    Index routines = {0};
    for (Id node = CODE_ROOT + 1; node < code->nodes.count; node++) {
        const Place *place = code->nodes.items[node].is_line ? NULL : own_place(code, node);
        const char *caller = owners[code->nodes.items[node].parent];
        owners[node] = place && place->layer == LAYER_USER ? place->routine : caller;
        if (owners[node] == caller)
            continue;
        *VEC_FOR_KEY(variances, routines, owners[node]) += summary->charges[node].variance;
        *VEC_FOR_KEY(variances, routines, caller) += summary->charges[node].variance;
    }
    VEC_EACH (row, summary->routines.rows) {
        double variance = *VEC_FOR_KEY(variances, routines, row->site->routine);
        if (variance)
            row->caused.variance = fmin(row->caused.variance, variance);
    }
    index_free(&routines);
    free(variances.items);
    free(owners);
}
