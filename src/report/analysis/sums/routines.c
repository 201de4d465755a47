#include "report/analysis/sums/routines.h"

#include "report/model/files.h"
#include "report/model/scripts.h"
#include "report/model/sites.h"
#include "report/model/threads.h"

#include <stdlib.h>
#include <string.h>

struct RoutineWork {
    Profile *profile;
    Index names;
    Id *row_of_site; /* plus one */
    double *path_ns;
    Tally rank;
};

Routines routines_new(Profile *profile) {
    struct RoutineWork *work = allocate(1, sizeof *work);
    *work = (struct RoutineWork){.profile = profile,
                                 .row_of_site = allocate(profile->sites.count, sizeof(Id)),
                                 .path_ns = allocate(profile->paths.count, sizeof(double))};
    return (Routines){.work = work};
}

void routines_free(Routines *routines) {
    struct RoutineWork *work = routines->work;
    index_free(&work->names);
    tally_free(&work->rank);
    free(work->row_of_site);
    free(work->path_ns);
    free(work);
    free(routines->rows.items);
    free(routines->libraries.items);
}

/* Of the routine that has the site. */
static Id row_of(Routines *routines, Id id) {
    struct RoutineWork *work = routines->work;
    if (!work->row_of_site[id]) {
        const Site *site = &work->profile->sites.items[id];
        RoutineRow *row = VEC_FOR_KEY(routines->rows, work->names, site->routine);
        row->site = row->site ? row->site : site;
        work->row_of_site[id] = (Id)(row - routines->rows.items) + 1;
    }
    return work->row_of_site[id] - 1;
}

void routines_add_rank(Routines *routines, const RankDetail *detail) {
    struct RoutineWork *work = routines->work;
    VEC_EACH (sample, detail->samples) {
        bool is_idle = path_activity(work->profile, sample->path) == ACTIVITY_IDLE;
        if (sample->thread && !sample->is_dormant && !is_idle && sample->role == ROLE_NONE)
            routines->worker_ns += (double)sample->time_ns;
        if (!sample->weight)
            continue;
        Cell whole = cell_of_sample(sample), room;
        const Cell *cell = cell_weighed(&whole, &room);
        work->path_ns[sample->path] += (double)cell->time_ns;
        if (sample->time_ns > sample->cpu_ns && sample_needs_core(work->profile, sample))
            routines->queued_ns += sample->weight * (double)(sample->time_ns - sample->cpu_ns);
        const Path *path = &work->profile->paths.items[sample->path];
        if (path->stack != NO_ID)
            tally_add(&work->rank, row_of(routines, path->site), cell);
    }
    VEC_EACH (own, work->rank.sums)
        sum_add_rank(&routines->rows.items[own->row].sum, detail->rank, &own->sum);
    tally_clear(&work->rank);
}

void routines_join(Routines *routines, Parcel *parcel) {
    const Profile *profile = parcel->profile;
    for (size_t i = 0, count = carry_row_count(parcel, routines->rows.count); i < count; i++) {
        Id site = parcel->packed ? (Id)(routines->rows.items[i].site - profile->sites.items) : 0;
        carry_id(parcel, &site, profile->sites.count);
        if (parcel->is_spoilt)
            return;
        Id row = row_of(routines, site);
        join_sum(parcel, &routines->rows.items[row].sum);
    }
    for (Id path = 0; path < profile->paths.count; path++)
        JOIN_FIELD(parcel, routines->work->path_ns[path]);
    JOIN_FIELD(parcel, routines->queued_ns);
    JOIN_FIELD(parcel, routines->worker_ns);
}

static const char *library_of(Profile *profile, Id module) {
    if (module == NO_ID)
        return profile_text(profile, "(generated code)");
    return scripts_library_name(profile, module)
               ?: profile_text(profile, module_name(profile, module));
}

/* Packages put dispatchers, compiled or made by exec(), before the functions that a script names.
 */
static bool is_dispatcher(const Profile *profile, const Place *place, const Place *callee) {
    return frame_is_script(&profile->frames.items[callee->frame]) &&
           (*place->routine == '<' || !frame_is_script(&profile->frames.items[place->frame]));
}

/* What the site calls, by the name that the user wrote; a stripped library's only by its file. */
static const char *callee_of(Profile *profile, const Places *places, const Site *site) {
    const Place *callee = NULL;
    VEC_EACH (id, *places) {
        const Place *place = &profile->places.items[*id];
        if (place->routine == site->routine)
            break;
        callee = callee && is_dispatcher(profile, place, callee) ? callee : place;
    }
    if (!callee)
        return NULL;
    return place_is_named(profile, callee)
               ? callee->routine
               : library_of(profile, profile->frames.items[callee->frame].module);
}

static const char *named_caller_of(const Profile *profile, const Places *places) {
    VEC_EACH (id, *places) {
        const Place *place = &profile->places.items[*id];
        if (place->layer == LAYER_USER && place_is_named(profile, place))
            return place->routine;
    }
    return NULL;
}

typedef struct {
    Places places;
    Index callees, libraries;
    VEC(double) callee_ns;
    double *site_ns;
} Details;

static void add_path(Routines *routines, Details *details, Id id, double ns) {
    Profile *profile = routines->work->profile;
    const Path *path = &profile->paths.items[id];
    Id module = profile->frames.items[profile->stacks.items[path->stack].frame].module;
    const char *name = library_of(profile, module);
    LibraryRow *library = VEC_FOR_KEY(routines->libraries, details->libraries, name);
    *library = (LibraryRow){name, library->time_ns + ns};

    Id number = row_of(routines, path->site); /* which may move the rows */
    RoutineRow *row = &routines->rows.items[number];
    const Site *site = &profile->sites.items[path->site];
    details->site_ns[path->site] += site->line ? ns : 0;
    if (details->site_ns[path->site] > details->site_ns[row->site - profile->sites.items])
        row->site = site;
    path_places(profile, id, &details->places);
    if (!*site->function && ns > row->path_ns) {
        row->caller = named_caller_of(profile, &details->places);
        row->path_ns = ns;
    }
    const char *key[] = {site->routine, callee_of(profile, &details->places, site)};
    double in_callee = key[1] ? *VEC_FOR_KEY(details->callee_ns, details->callees, key) += ns : 0;
    if (in_callee > row->callee_ns) {
        row->callee = key[1];
        row->callee_ns = in_callee;
    }
}

void routines_finish(Routines *routines, const Heaps *heaps) {
    const Profile *profile = routines->work->profile;
    Details details = {.site_ns = allocate(profile->sites.count, sizeof(double))};
    for (Id id = 0; id < profile->paths.count; id++) {
        double ns = routines->work->path_ns[id];
        if (!ns)
            continue;
        routines->activity_ns[path_activity(profile, id)] += ns;
        if (profile->paths.items[id].stack == NO_ID)
            routines->unplaced_ns += ns;
        else
            add_path(routines, &details, id, ns);
    }
    VEC_EACH (heap, heaps->heaps) {
        const Site *site = &profile->sites.items[profile->paths.items[heap->path].site];
        Id row = index_find(&routines->work->names, &site->routine, sizeof site->routine);
        if (row != NO_ID)
            charge_add(&routines->rows.items[row].caused, heap->caused);
    }
    free(details.places.items);
    free(details.callee_ns.items);
    free(details.site_ns);
    index_free(&details.callees);
    index_free(&details.libraries);
}
