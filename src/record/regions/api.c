#include "record/regions/api.h"

#include "../include/mpiprof.h"
#include "record/regions/regions.h"

void api_mark(int action, const char *name, uint64_t amount) {
    if (action == MPIPROF_FLOPS) {
        region_add_flops(amount);
        return;
    }
    RegionName region = region_name(name ? name : "", amount);
    if (action == MPIPROF_BEGIN)
        region_begin(&region);
    else if (action == MPIPROF_END)
        region_end(&region, NESTED);
    else if (action == MPIPROF_SUSPEND)
        region_suspend(&region);
    else if (action == MPIPROF_RESUME)
        region_resume(&region);
}
