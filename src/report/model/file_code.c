#include "report/model/file_code.h"

#include "base/base.h"
#include "report/model/layers.h"

#include <stdlib.h>
#include <string.h>

typedef enum {
    ANYWHERE,
    CALLED_DIRECTLY, /* within another such library, it is that library's affair */
    LINKED_IN, /* the same, but in the shared library the recorder knows its stream, or string */
    CALLED_BY_LIBRARY /* a model may have a routine of that name */
} Condition;

/* The first that fits counts. Each name is followed by a space, and may end in a star. */
static const struct {
    FileWork work;
    Condition condition;
    const char *names;
} rules[] = {
    {WORK_FORMATTING, ANYWHERE,
     "for_read_seq_fmt* for_read_seq_lis* for_read_seq_nml* for_read_dir_fmt* for_read_int_* "
     "for_write_seq_fmt* for_write_seq_lis* for_write_seq_nml* for_write_dir_fmt* for_write_int_* "
     "formatted_transfer* list_formatted_* _gfortrani_list_formatted_* _gfortrani_namelist_* "
     "numpy.loadtxt numpy.genfromtxt numpy.savetxt "},
    {WORK_LIBRARY, ANYWHERE,
     "for_read_seq* for_read_dir* for_write_seq* for_write_dir* for_open for_close for_inquire "
     "_gfortran_st_* _gfortran_transfer_* _gfortrani_st_* _gfortrani_unlock_unit "
     "data_transfer_init* "
     "transfer_array_inner* unformatted_read unformatted_write "},
    {WORK_LIBRARY, LINKED_IN, "std::ostream::write std::istream::read "},
    {WORK_FORMATTING, CALLED_DIRECTLY,
     "vfprintf sprintf snprintf __sprintf_chk __snprintf_chk sscanf __isoc99_* __isoc23_* strtod "
     "strtof strtol atof std::ostream& std::istream& std::ostream::* std::istream::* "
     "std::num_put<* std::num_get<* "},
    {WORK_LIBRARY, ANYWHERE,
     "nc_get_var* nc_put_var* nc_open nc_create nc_close nc_sync nc_enddef nf_get_var* nf_put_var* "
     "netcdf::nf90_* ncmpi_* H5Dread H5Dwrite H5Dopen* H5Dcreate* H5Dclose H5Fopen H5Fcreate "
     "H5Fclose H5Fflush getdelim std::basic_filebuf<* "},
    {WORK_COMPRESSION, ANYWHERE,
     "inflate_fast deflate_fast deflate_slow gzread gzwrite ZSTD_* LZ4_* BZ2_* "},
    {WORK_COMPRESSION, CALLED_BY_LIBRARY, "inflate deflate compress2 uncompress H5Z_pipeline "},
};

static bool is_listed(const char *names, const char *function) {
    for (const char *name = names, *end; (end = strchr(name, ' ')); name = end + 1) {
        size_t length = (size_t)(end - name) - (end[-1] == '*');
        if (*name == *function && !strncmp(name, function, length) &&
            (end[-1] == '*' || !function[length] || function[length] == ' '))
            return true;
    }
    return false;
}

/* Its number, plus one; or 0. */
static uint8_t rule_for(const char *function) {
    for (size_t i = 0; i < LENGTH(rules); i++)
        if (is_listed(rules[i].names, function))
            return (uint8_t)(i + 1);
    return 0;
}

/* What a stack is within. */
typedef struct {
    FileWork work;
    Id module; /* that has the library's entry */
} Within;

typedef struct {
    Profile *profile;
    Index functions;
    VEC(uint8_t) rules;
    enum { UNSEEN, ONLY_WITHIN, ALSO_OUTSIDE } * sightings; /* by place */
} Search;

/* A script's function has its package only in the name of its routine. */
static uint8_t rule_at(Search *search, const Place *place) {
    if (place->symbol == NO_ID)
        return 0;
    const char *names[] = {search->profile->symbols.items[place->symbol].function, place->routine};
    Id id = index_add(&search->functions, names, sizeof names);
    if (id == search->rules.count)
        *VEC_ADD(search->rules) = rule_for(names[0]) ?: rule_for(names[1]);
    return search->rules.items[id];
}

static bool holds(const Search *search, Condition condition, Within outer, Id module) {
    if (condition == LINKED_IN)
        return !outer.work && module != NO_ID &&
               is_users_library(search->profile->modules.items[module].path);
    return condition != (outer.work ? CALLED_DIRECTLY : CALLED_BY_LIBRARY);
}

/* The user's code in another file than the library's has been called back. */
static Within enter(Search *search, Within outer, const Place *place, Id module) {
    uint8_t rule = rule_at(search, place);
    if (!rule)
        return place_is_own(place) && module != outer.module ? (Within){0} : outer;
    if (!holds(search, rules[rule - 1].condition, outer, module) ||
        (outer.work && outer.work != WORK_LIBRARY))
        return outer;
    return (Within){rules[rule - 1].work, module};
}

static Within enter_frame(Search *search, Within within, const Frame *frame) {
    for (Id id = frame->first_place + frame_place_count(frame); id-- > frame->first_place;) {
        within = enter(search, within, &search->profile->places.items[id], frame->module);
        if (search->sightings[id] != ALSO_OUTSIDE)
            search->sightings[id] = within.work ? ONLY_WITHIN : ALSO_OUTSIDE;
    }
    return within;
}

void find_file_code(Profile *profile) {
    if (!(profile->flags & IMAGE_FILES))
        return;
    Search search = {profile,
                     .sightings = allocate(profile->places.count, sizeof *search.sightings)};
    Within *of_stack = allocate(profile->stacks.count, sizeof *of_stack);
    for (Id id = 0; id < profile->stacks.count; id++) {
        const Stack *stack = &profile->stacks.items[id];
        of_stack[id] =
            enter_frame(&search, stack->caller == NO_ID ? (Within){0} : of_stack[stack->caller],
                        &profile->frames.items[stack->frame]);
    }
    for (Id id = 0; id < profile->places.count; id++)
        if (search.sightings[id] == ONLY_WITHIN && place_is_own(&profile->places.items[id]))
            profile->places.items[id].layer = LAYER_WRAPPER;
    VEC_EACH (path, profile->paths)
        if (path->stack != NO_ID && profile->leaves.items[path->leaf].kind == KIND_OUTSIDE &&
            path_activity(profile, (Id)(path - profile->paths.items)) != ACTIVITY_BLOCKED)
            path->work = of_stack[path->stack].work;
    free(of_stack);
    free(search.sightings);
    free(search.rules.items);
    index_free(&search.functions);
}
