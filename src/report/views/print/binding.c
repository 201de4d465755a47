#include "report/views/print/binding.h"

const char *const crowding_names[CROWDING_COUNT] = {"none",     "threads", "overlap",
                                                    "siblings", "node",    "quota"};

static const char *const remarks[CROWDING_COUNT] = {"",
                                                    "threads outnumber cores",
                                                    "ranks overlap",
                                                    "threads share a core",
                                                    "threads outnumber cores",
                                                    "threads exceed the quota"};

static Figure recorded(uint32_t figure) { return known_if(figure, as_count(figure)); }

static Figure range(Profile *profile, uint32_t least, uint32_t most) {
    return known_if(least, as_text(least == most ? profile_format(profile, "%u", most)
                                                 : profile_format(profile, "%u-%u", least, most)));
}

void grid_add_node_kinds(Grid *grid, Profile *profile, const Binding *binding) {
    VEC_EACH (kind, binding->kinds) {
        const NodeShape *shape = &kind->shape;
        grid_set(grid, "first_node", as_text(profile->nodes.items[kind->first_node]));
        grid_set(grid, "nodes", as_count(kind->nodes));
        grid_set(grid, "ranks", as_count(shape->ranks));
        grid_set(grid, "threads", known_if(shape->least_threads, as_count(shape->threads)));
        grid_set(grid, "min_rank_threads", recorded(shape->least_threads));
        grid_set(grid, "max_rank_threads", recorded(shape->most_threads));
        grid_set(grid, "rank_threads", range(profile, shape->least_threads, shape->most_threads));
        grid_set(grid, "bound_ranks", known_if(shape->given_cpus, as_count(shape->bound_ranks)));
        grid_set(grid, "min_rank_cores", recorded(shape->least_cores));
        grid_set(grid, "max_rank_cores", recorded(shape->most_cores));
        grid_set(grid, "rank_cores", range(profile, shape->least_cores, shape->most_cores));
        grid_set(grid, "used_cores", recorded(shape->used_cores));
        grid_set(grid, "given_cores", recorded(shape->given_cores));
        grid_set(grid, "node_cores", recorded(shape->node_cores));
        grid_set(grid, "node_cpus", recorded(shape->node_cpus));
        grid_set(grid, "quota_cpus",
                 known_if(shape->quota_percent, as_real(UNIT_RATIO, shape->quota_percent / 100.0)));
        grid_set(grid, "crowding",
                 known_if(is_crowding_known(shape), as_text(crowding_names[shape->crowding])));
        grid_set(grid, "remark", as_text(remarks[shape->crowding]));
        grid_end_row(grid);
    }
}
