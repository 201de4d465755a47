#include "report/views/html/html.h"

#include "report/model/scan.h"
#include "report/model/threads.h"
#include "report/views/html/embedding.h"
#include "report/views/html/page_data.h"
#include "report/views/html/whereabouts.h"

#include <stdlib.h>

EMBED_PAGE(html_page, HTML_PAGE);

typedef struct {
    Summary *summary;
    Facets *facets;
    Timelines *timelines;
    RoutineTables *routines;
    Tree tree;
    RankCounters counters;
    Tally paths; /* of all ranks */
} Figures;

static void add_rank(void *context, RankDetail *detail) {
    Figures *figures = context;
    summary_add_rank(figures->summary, detail);
    facets_add_rank(figures->facets, detail);
    timelines_add_rank(figures->timelines, detail);
    routine_tables_add_rank(figures->routines, detail);
    tree_add_rank(&figures->tree, detail);
    rank_counters_add_rank(&figures->counters, detail);
    Cell room;
    VEC_EACH (cell, detail->cells)
        tally_add(&figures->paths, cell->key.path, cell_weighed(cell, &room));
}

static void put_code(Json *json, Figures *figures) {
    Index names = {0};
    if (figures->tree.subject & OF_SAMPLES) {
        json_open(json, "sampled", '{');
        json_put(json, "samples", as_count(figures->tree.total.samples));
        put_callers(json, &figures->tree, figures->summary->profile, &names);
        put_routine_tables(json, figures->routines, figures->summary, &names);
        json_close(json, '}');
    }
    put_flame(json, &figures->tree, &figures->paths, figures->summary, &names);
    json_open(json, "names", '[');
    for (Id id = 0; id < index_count(&names); id++)
        json_put(json, NULL, as_text(index_key(&names, id)));
    json_close(json, ']');
    index_free(&names);
}

static bool put_page(Figures *figures, FILE *out) {
    Profile *profile = figures->summary->profile;
    Json json = start_page(html_page, out);
    if (profile_is_partial(profile) && !put_whereabouts(&json, profile))
        return false;
    put_summary(&json, figures->summary);
    put_rank_groups(&json, figures->summary);
    put_file_tables(&json, figures->summary);
    put_hardware_views(&json, &figures->counters, figures->summary);
    put_timelines(&json, figures->timelines, figures->summary);
    put_facets(&json, figures->facets);
    put_code(&json, figures);
    end_page(html_page, &json);
    return true;
}

bool html_write(Profile *profile, FILE *out) {
    Figures figures = {
        summary_open(profile),
        facets_new(profile),
        timelines_new(profile),
        routine_tables_new(profile),
        .counters = rank_counters_new(profile),
        .tree = tree_new(profile, profile->flags & IMAGE_SAMPLED ? OF_BOTH : OF_CALLS, 0)};
    profile->will_rescan |= profile_is_partial(profile);
    bool written = profile_scan(profile, add_rank, &figures);
    if (written) {
        summary_finish(figures.summary);
        tree_finish(&figures.tree);
        written = put_page(&figures, out);
    }
    summary_free(figures.summary);
    facets_free(figures.facets);
    timelines_free(figures.timelines);
    routine_tables_free(figures.routines);
    tree_free(&figures.tree);
    free(figures.counters.sums);
    tally_free(&figures.paths);
    return written;
}
