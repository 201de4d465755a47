#include "report/views/html/whereabouts.h"

#include "report/analysis/status/status.h"
#include "report/views/print/grid.h"

#include <stdlib.h>

enum { MOST_PLACES = 2000 };

static void put_places(Json *json, const Status *status) {
    Profile *profile = status->profile;
    Grid grid = grid_within(json, "places", "description|ranks|count|site");
    for (size_t i = 0; i < status->whereabouts.count && i < MOST_PLACES; i++) {
        const Whereabouts *place = &status->whereabouts.items[i];
        Id path = place->threads.count ? place->threads.items[0].position.path : NO_ID;
        GRID_PUT(&grid, as_text(place->description), as_text(ranks_label(profile, &place->ranks)),
                 as_count(place->ranks.count),
                 as_id(path == NO_ID ? NO_ID : profile->paths.items[path].site));
    }
    grid_end(&grid);
    json_put(json, "place_count", as_count(status->whereabouts.count));
}

bool put_whereabouts(Json *json, Profile *profile) {
    Status *status = status_of(profile);
    if (!status)
        return false;
    Sentences causes = {0};
    describe_ending(profile, &causes);
    json_open(json, "ending", '{');
    json_texts(json, "causes", causes.items, causes.count);
    json_texts(json, "diagnosis", status->diagnosis.items, status->diagnosis.count);
    put_places(json, status);
    json_close(json, '}');
    free(causes.items);
    status_free(status);
    return true;
}
