#include "report/analysis/query/keys.h"

#include "report/model/files.h"
#include "report/model/labels.h"
#include "report/model/sites.h"

#include <ctype.h>
#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>

/* Threads with higher numbers share one row. */
enum { MOST_THREADS_APART = 4096 };

const KeyInfo key_info[KEY_COUNT] = {
    [KEY_FUNCTION] = {"function", OF_CALLS, SOURCE_PATH, 0, "the MPI function"},
    [KEY_KIND] = {"kind", OF_CALLS, SOURCE_PATH, 0,
                  "its kind: send, receive, post, wait, poll, reduction, io, ..."},
    [KEY_SITE] = {"site", OF_BOTH, SOURCE_PATH, ABSENT_PATHS,
                  "the innermost place in your own code"},
    [KEY_PATH] = {"path", OF_BOTH, SOURCE_PATH, ABSENT_PATHS,
                  "the calling functions, outermost first, joined by ;"},
    [KEY_POSTED_AT] = {"posted_at", OF_CALLS, SOURCE_ORIGIN, ABSENT_PATHS,
                       "for a wait or test, the site that posted the request"},
    [KEY_COMPUTE_FROM] = {"compute_from", OF_CALLS, SOURCE_COMPUTE_FROM,
                          ABSENT_PATHS | ABSENT_COMPUTE,
                          "the site at which most compute before the call began"},
    [KEY_RANK] = {"rank", OF_BOTH, SOURCE_RANK, 0, "the rank, in MPI_COMM_WORLD"},
    [KEY_NODE] = {"node", OF_BOTH, SOURCE_RANK, 0, "its host"},
    [KEY_PARTNER] = {"partner", OF_CALLS, SOURCE_PARTNER, ABSENT_PARTNERS,
                     "the other rank, in MPI_COMM_WORLD"},
    [KEY_PARTNER_NODE] = {"partner_node", OF_CALLS, SOURCE_PARTNER, ABSENT_PARTNERS, "its host"},
    [KEY_COMM] = {"comm", OF_CALLS, SOURCE_COMM, ABSENT_COMMS, "the communicator"},
    [KEY_SIZE] = {"size", OF_CALLS, SOURCE_SIZE, ABSENT_SIZES,
                  "the message size, in powers of two"},
    [KEY_REGION] = {"region", OF_BOTH, SOURCE_REGION, 0,
                    "the innermost region, after those around it, joined by /"},
    [KEY_THREAD] = {"thread", OF_BOTH, SOURCE_THREAD, ABSENT_THREADS,
                    "the thread within its rank; 0 is the one that started MPI"},
    [KEY_ROUTINE] = {"routine", OF_SAMPLES, SOURCE_PLACE, 0, "the innermost function"},
    [KEY_LINE] = {"line", OF_SAMPLES, SOURCE_PLACE, 0, "its file and line, or else the routine"},
    [KEY_LIBRARY] = {"library", OF_SAMPLES, SOURCE_PLACE, 0,
                     "the program or library that holds it"},
    [KEY_OWN_ROUTINE] = {"own_routine", OF_BOTH, SOURCE_PATH, ABSENT_PATHS,
                         "the function of the site"},
    [KEY_BEFORE] = {"before", OF_SAMPLES, SOURCE_ORIGIN, 0,
                    "the site of the thread's next call that can wait"},
    [KEY_ACTIVITY] = {"activity", OF_SAMPLES, SOURCE_PATH, 0, "compute, io, idle or blocked"},
    [KEY_FILE] = {"file", OF_SAMPLES, SOURCE_FILE, 0,
                  "of input or output; a star stands for a number"},
    [KEY_OPERATION] = {"operation", OF_SAMPLES, SOURCE_WORK, 0,
                       "read, write, metadata, formatting, compression or library"},
};

Key key_named(const char *name) {
    Key key = 0;
    while (key < KEY_COUNT && strcmp(key_info[key].name, name) != 0)
        key++;
    return key;
}

bool key_is_numeric(Key key) {
    return key == KEY_RANK || key == KEY_PARTNER || key == KEY_SIZE || key == KEY_THREAD;
}

static bool is_special(Id number) { return (int32_t)number < 0; }

/* Past the cap on memory, or without a sample, what a cell does not tell is lost, not none. */
void key_sources(const Profile *profile, const Cell *cell, int32_t rank, Id *sources) {
    const CellKey *key = &cell->key;
    const Path *path = &profile->paths.items[key->path];
    sources[SOURCE_PATH] = key->path;
    sources[SOURCE_ORIGIN] = key->origin;
    sources[SOURCE_COMPUTE_FROM] = cell->compute_from;
    sources[SOURCE_RANK] = (Id)rank;
    sources[SOURCE_PARTNER] = (Id)key->partner;
    sources[SOURCE_COMM] = key->comm;
    sources[SOURCE_SIZE] = key->size;
    sources[SOURCE_REGION] = key->region;
    sources[SOURCE_THREAD] = key->thread < MOST_THREADS_APART ? key->thread : (Id)PARTNER_FOLDED;
    sources[SOURCE_PLACE] = NO_ID;
    sources[SOURCE_FILE] = sources[SOURCE_WORK] = NO_ID;
    if (path->stack != NO_ID && path_leaf(profile, key->path)->kind == KIND_OUTSIDE)
        sources[SOURCE_PLACE] =
            profile->frames.items[profile->stacks.items[path->stack].frame].first_place;
    for (Source source = 0; path->flags & PATH_OVERFLOW && source < SOURCE_COUNT; source++)
        if (sources[source] == (source == SOURCE_SIZE ? SIZE_NONE : NO_ID))
            sources[source] = source == SOURCE_PLACE ? VALUE_UNSAMPLED : VALUE_OVERFLOW;
}

void key_sample_sources(const Sample *sample, Id *sources) {
    sources[SOURCE_FILE] = sample->work ? sample->file : NO_ID;
    sources[SOURCE_WORK] = sample->work ? sample->work : NO_ID;
    if (sources[SOURCE_ORIGIN] == VALUE_OVERFLOW)
        sources[SOURCE_ORIGIN] = VALUE_UNSAMPLED;
    if (sources[SOURCE_REGION] == VALUE_OVERFLOW)
        sources[SOURCE_REGION] = VALUE_UNSAMPLED;
}

static size_t count_sources(const Profile *profile, Source source) {
    const size_t counts[SOURCE_COUNT] = {[SOURCE_PATH] = profile->paths.count,
                                         [SOURCE_ORIGIN] = profile->paths.count,
                                         [SOURCE_COMPUTE_FROM] = profile->paths.count,
                                         [SOURCE_RANK] = profile->ranks.count,
                                         [SOURCE_PARTNER] = profile->ranks.count,
                                         [SOURCE_COMM] = profile->comms.count,
                                         [SOURCE_SIZE] = SIZE_COUNT,
                                         [SOURCE_REGION] = profile->regions.count,
                                         [SOURCE_THREAD] = MOST_THREADS_APART,
                                         [SOURCE_FILE] = profile->files.count,
                                         [SOURCE_WORK] = WORK_COUNT,
                                         [SOURCE_PLACE] = profile->places.count};
    return counts[source];
}

static Id value_of_source(const Profile *profile, Key key, Id source) {
    if (profile->absent & key_info[key].absent ||
        ((key == KEY_FILE || key == KEY_OPERATION) && !(profile->flags & IMAGE_FILES)))
        return VALUE_ABSENT;
    if (is_special(source))
        return source;
    switch (key) {
    case KEY_FUNCTION:
        return profile->paths.items[source].leaf;
    case KEY_ACTIVITY:
        return path_leaf(profile, source)->kind == KIND_OUTSIDE ? path_activity(profile, source)
                                                                : NO_ID;
    case KEY_KIND:
        return path_leaf(profile, source)->kind;
    case KEY_SITE:
    case KEY_OWN_ROUTINE:
        return profile->paths.items[source].site;
    case KEY_LIBRARY:
        return profile->frames.items[profile->places.items[source].frame].module;
    case KEY_BEFORE:
    case KEY_POSTED_AT:
    case KEY_COMPUTE_FROM: {
        const Path *path = &profile->paths.items[source];
        return path->flags & PATH_OVERFLOW ? VALUE_OVERFLOW : path->site;
    }
    case KEY_NODE:
    case KEY_PARTNER_NODE: {
        const Rank *rank = &profile->ranks.items[source];
        return rank->state == RANK_MISSING ? VALUE_ABSENT : rank->node;
    }
    default:
        return source;
    }
}

static const char *path_label(Profile *profile, Id id) {
    const Path *path = &profile->paths.items[id];
    Names names = {0};
    path_names(profile, id, &names);
    if (names.count == path_is_cut(profile, id))
        *VEC_ADD(names) = profile->sites.items[path->site].label;
    size_t bytes = 0;
    VEC_EACH (name, names)
        bytes += strlen(*name) + 1;
    char *joined = allocate(bytes + 1, 1), *end = joined;
    VEC_EACH (name, names)
        end = stpcpy(stpcpy(end, *name), ";");
    end[-1] = 0;
    const char *label = profile_text(profile, joined);
    free(joined);
    free(names.items);
    return label;
}

static const char *make_label(Profile *profile, Key key, Id value) {
    if (value == VALUE_ABSENT || value == VALUE_OVERFLOW)
        return profile_text(profile, value == VALUE_ABSENT ? "(absent)" : "(overflow)");
    if (value == VALUE_UNSAMPLED)
        return profile_text(profile, NOT_SAMPLED);
    /* NO_ID reads "none", as PARTNER_NONE does. */
    if (is_special(value) || key == KEY_RANK || key == KEY_PARTNER || key == KEY_THREAD)
        return profile_text(profile, partner_label((int32_t)value).text);
    switch (key) {
    case KEY_FUNCTION:
        return profile->leaves.items[value].name;
    case KEY_ACTIVITY:
        return profile_text(profile, activity_names[value]);
    case KEY_ROUTINE:
        return profile->places.items[value].routine;
    case KEY_LINE:
        return place_line(profile, value);
    case KEY_LIBRARY:
        return profile_text(profile, module_name(profile, value));
    case KEY_OWN_ROUTINE:
        return profile->sites.items[value].routine;
    case KEY_KIND:
        return profile_text(profile, kind_names[value]);
    case KEY_PATH:
        return path_label(profile, value);
    case KEY_NODE:
    case KEY_PARTNER_NODE:
        return profile->nodes.items[value];
    case KEY_COMM:
        return comm_label(profile, value);
    case KEY_SIZE:
        return profile_text(profile, size_label(value).text);
    case KEY_REGION:
        return region_label(profile, value);
    case KEY_FILE:
        return file_label(profile, value);
    case KEY_OPERATION:
        return profile_text(profile, work_names[value]);
    default:
        return profile->sites.items[value].label;
    }
}

/* Labels the values, and replaces each by the lowest that has its label. A user's name that reads
 * like a special value, such as a region called "none", stays apart from it. */
static void merge_by_label(KeyMap *map) {
    Id *merged = allocate(map->value_count, sizeof *merged);
    Index labels = {0};
    Id *first_with_label = allocate(map->value_count, sizeof *first_with_label);
    for (size_t slot = 0; slot < map->source_count; slot++)
        merged[key_slot(map->values[slot])] = true;
    for (Id value = VALUE_ABSENT; key_slot(value) < map->value_count; value++) {
        if (!merged[key_slot(value)])
            continue;
        const char *label = make_label(map->profile, map->key, value);
        uintptr_t identity[] = {(uintptr_t)label, is_special(value)};
        size_t known = index_count(&labels), id = index_add(&labels, identity, sizeof identity);
        if (id == known) {
            first_with_label[id] = value;
            map->labels[key_slot(value)] = label;
        }
        merged[key_slot(value)] = first_with_label[id];
    }
    for (size_t slot = 0; slot < map->source_count; slot++)
        map->values[slot] = merged[key_slot(map->values[slot])];
    free(first_with_label);
    index_free(&labels);
    free(merged);
}

KeyMap *key_map_new(Profile *profile, Key key) {
    KeyMap *map = allocate(1, sizeof *map);
    *map = (KeyMap){profile, key,
                    .source_count = key_slot((Id)count_sources(profile, key_info[key].source))};
    map->values = allocate(map->source_count, sizeof *map->values);
    for (Id source = VALUE_ABSENT; key_slot(source) < map->source_count; source++) {
        Id value = map->values[key_slot(source)] = value_of_source(profile, key, source);
        if (key_slot(value) >= map->value_count)
            map->value_count = key_slot(value) + 1;
    }
    map->labels = allocate(map->value_count, sizeof *map->labels);
    merge_by_label(map);
    return map;
}

void key_map_free(KeyMap *map) {
    if (!map)
        return;
    free(map->values);
    free(map->labels);
    free(map);
}

int key_compare(const KeyMap *map, Id a, Id b) {
    if (a == b)
        return 0;
    if (key_is_numeric(map->key))
        return a < b ? -1 : 1;
    return strverscmp(map->labels[key_slot(a)], map->labels[key_slot(b)]);
}

/* Names hold brackets and stars of their own, so a plain match is tried first. */
static bool fits(const char *pattern, const char *text) {
    return !strcmp(pattern, text) || !fnmatch(pattern, text, 0);
}

/* Whether the pattern fits what follows one of the separators. */
static bool fits_ending(const char *pattern, const char *text, const char *separator) {
    while ((text = strstr(text, separator)))
        if (fits(pattern, text += strlen(separator)))
            return true;
    return false;
}

/* A routine may go without its module or class, and without its parameters. */
static bool fits_routine(const char *pattern, const char *routine) {
    char *bare = format_text("::%.*s", (int)strcspn(routine, "("), routine);
    bool fit = *routine && (fits(pattern, routine) || fits_ending(pattern, bare, "::"));
    free(bare);
    return fit;
}

static bool fits_site(const char *pattern, const Site *site) {
    char *place = format_text("/%s:%u", site->file, site->line);
    char *file = format_text("/%s", site->file);
    bool fit =
        fits(pattern, site->place) || fits_routine(pattern, site->function) ||
        (*site->file && (fits_ending(pattern, file, "/") || fits_ending(pattern, place, "/")));
    free(place);
    free(file);
    return fit;
}

static bool take_number(const char **text, uint64_t *number) {
    if (!isdigit((unsigned char)**text))
        return false;
    char *end;
    *number = strtoull(*text, &end, 10);
    *text = end;
    return true;
}

/* Whether the pattern is a list such as "0-3,8" that holds the rank. */
static bool lists_rank(const char *pattern, uint64_t rank) {
    bool listed = false;
    for (uint64_t first, last; take_number(&pattern, &first); pattern++) {
        last = first;
        if (*pattern == '-' && (pattern++, !take_number(&pattern, &last)))
            return false;
        listed |= rank >= first && rank <= last;
        if (*pattern != ',')
            return listed && !*pattern;
    }
    return false;
}

bool key_matches(const KeyMap *map, Id value, const char *pattern) {
    const char *label = map->labels[key_slot(value)];
    if (fits(pattern, label))
        return true;
    if (is_special(value))
        return false;
    uint64_t bytes;
    switch (map->key) {
    case KEY_FUNCTION:
        return !fnmatch(pattern, label, FNM_CASEFOLD) ||
               (!strncmp(label, "MPI_", 4) && !fnmatch(pattern, label + 4, FNM_CASEFOLD));
    case KEY_SITE:
    case KEY_POSTED_AT:
    case KEY_COMPUTE_FROM:
    case KEY_BEFORE:
        return fits_site(pattern, &map->profile->sites.items[value]);
    case KEY_ROUTINE:
    case KEY_OWN_ROUTINE:
        return fits_routine(pattern, label);
    case KEY_PATH:
        return fits_ending(pattern, label, ";");
    case KEY_REGION:
    case KEY_FILE:
        return fits_ending(pattern, label, "/");
    case KEY_RANK:
    case KEY_PARTNER:
    case KEY_THREAD:
        return lists_rank(pattern, value);
    case KEY_COMM: {
        const char *name = map->profile->comms.items[value].name;
        return *name && fits(pattern, name);
    }
    case KEY_SIZE:
        return take_number(&pattern, &bytes) && !*pattern && size_bin(bytes) == value;
    default:
        return false;
    }
}

bool key_accept(const KeyMap *map, const char *pattern, bool *accepted) {
    bool found = false;
    for (Id value = VALUE_ABSENT; key_slot(value) < map->value_count; value++)
        if (map->labels[key_slot(value)] && key_matches(map, value, pattern))
            found = accepted[key_slot(value)] = true;
    return found;
}
