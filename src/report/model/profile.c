#include "report/model/profile.h"

#include "base/functions.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

Profile *profile_new(void) {
    Profile *profile = allocate(1, sizeof *profile);
    profile->producer = profile->mpi_library = profile->location = profile_text(profile, "");
    profile->descriptor = -1;
    profile_file(profile, "");
    return profile;
}

void profile_free(Profile *profile) {
    if (!profile)
        return;
    if (profile->source.close)
        profile->source.close(profile->source.state);
    void *arrays[] = {profile->settings.items, profile->notes.items,   profile->nodes.items,
                      profile->ranks.items,    profile->leaves.items,  profile->modules.items,
                      profile->symbols.items,  profile->frames.items,  profile->stacks.items,
                      profile->paths.items,    profile->sites.items,   profile->groups.items,
                      profile->comms.items,    profile->regions.items, profile->floors.items,
                      profile->places.items,   profile->faults.items,  profile->machines.items,
                      profile->counters.items, profile->descents.items};
    for (size_t i = 0; i < sizeof arrays / sizeof *arrays; i++)
        free(arrays[i]);
    Index *indexes = (Index *)&profile->index;
    for (size_t i = 0; i < sizeof profile->index / sizeof *indexes; i++)
        index_free(&indexes[i]);
    free(profile->ids.frames.slots);
    free(profile->ids.stacks.slots);
    free(profile->ids.paths.slots);
    free(profile->hearsay);
    free(profile->files.items);
    free(profile->file_names);
    free(profile->error);
    free(profile);
}

bool profile_fail(Profile *profile, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *error = format_list(format, arguments);
    va_end(arguments);
    free(profile->error);
    profile->error = error;
    return false;
}

const char *profile_text(Profile *profile, const char *text) {
    return index_key(&profile->index.texts, index_add(&profile->index.texts, text, strlen(text)));
}

const char *profile_format(Profile *profile, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *text = format_list(format, arguments);
    va_end(arguments);
    const char *kept = profile_text(profile, text);
    free(text);
    return kept;
}

/* Finds `key` in a table's index, and appends `entry` to the table if the key is new. */
#define INTERN(table, key, entry)                                                                  \
    __extension__({                                                                                \
        Id found = index_add(&profile->index.table, &(key), sizeof(key));                          \
        if (found == profile->table.count)                                                         \
            *VEC_ADD(profile->table) = (entry);                                                    \
        found;                                                                                     \
    })

void profile_note(Profile *profile, const char *sentence) {
    sentence = profile_text(profile, sentence);
    INTERN(notes, sentence, sentence);
}

Id profile_node(Profile *profile, const char *host) {
    host = profile_text(profile, host);
    return INTERN(nodes, host, host);
}

void profile_machine(Profile *profile, Machine machine) { INTERN(machines, machine.node, machine); }

Id profile_counter(Profile *profile, const char *name) {
    name = profile_text(profile, name);
    return INTERN(counters, name, name);
}

/* Older profiles lack the traits that wrappers.def has gained since. */
Id profile_leaf(Profile *profile, const char *name, FunctionKind kind, unsigned traits) {
    Leaf leaf = {profile_text(profile, name), kind, traits};
    size_t known = profile->leaves.count;
    Id id = INTERN(leaves, leaf.name, leaf);
    const FunctionInfo *defined = id == known ? function_named(name) : NULL;
    if (defined)
        profile->leaves.items[id].traits |= defined->traits;
    return id;
}

const char *const activity_names[ACTIVITY_COUNT] = {"compute", "io", "idle", "blocked"};

Id profile_activity(Profile *profile, Activity activity) {
    return profile_leaf(profile, activity_names[activity], KIND_OUTSIDE, 0);
}

Activity path_activity(const Profile *profile, Id path) {
    if (profile->paths.items[path].team.is_idle)
        return ACTIVITY_IDLE;
    if (profile->paths.items[path].work)
        return ACTIVITY_IO;
    Activity activity = 0;
    while (activity < ACTIVITY_BLOCKED &&
           strcmp(activity_names[activity], path_leaf(profile, path)->name) != 0)
        activity++;
    return activity;
}

Id profile_module(Profile *profile, const char *path, const char *build_id) {
    Module module = {profile_text(profile, path), profile_text(profile, build_id)};
    /* Nodes may mount one file under different names, so a build ID alone identifies it. */
    const char *identity = *build_id ? module.build_id : module.path;
    return INTERN(modules, identity, module);
}

/* As INTERN, for the large tables, whose entries serve as their own keys. */
#define INTERN_LARGE(table, hash, has_key, entry)                                                  \
    __extension__({                                                                                \
        Id found = id_table_add(&profile->ids.table, hash, has_key, profile->table.items, &entry); \
        if (found == profile->table.count)                                                         \
            *VEC_ADD(profile->table) = (entry);                                                    \
        found;                                                                                     \
    })

/* Ranks mostly meet their stacks and paths in the same order, so the entry after the one last found
 * is tried first. That saves the wait for a far part of the index. Any guess is a safe one. */
#define INTERN_IN_ORDER(table, hash, has_key, entry)                                               \
    __extension__({                                                                                \
        static _Thread_local Id guess;                                                             \
        Id id = guess < profile->ids.table.count && has_key(profile->table.items, guess, &entry)   \
                    ? guess                                                                        \
                    : INTERN_LARGE(table, hash, has_key, entry);                                   \
        guess = id + 1;                                                                            \
        id;                                                                                        \
    })

static uint64_t hash_ids(Id high, Id low) { return hash_word(0, (uint64_t)high << 32 | low); }

static bool is_frame(const void *frames, Id id, const void *key) {
    const Frame *known = (const Frame *)frames + id, *frame = key;
    return known->offset == frame->offset && known->module == frame->module &&
           known->kind == frame->kind;
}

Id profile_frame(Profile *profile, Frame frame) {
    Frame added = {.kind = frame.kind, .module = frame.module, .offset = frame.offset};
    uint64_t hash = hash_word(hash_ids(frame.kind, frame.module), frame.offset);
    Id id = INTERN_LARGE(frames, hash, is_frame, added);
    if (frame.into_function)
        profile->frames.items[id].into_function = frame.into_function;
    return id;
}

static bool is_stack(const void *stacks, Id id, const void *key) {
    return !memcmp((const Stack *)stacks + id, key, sizeof(Stack));
}

Id profile_stack(Profile *profile, Id caller, Id frame) {
    Stack stack = {caller, frame};
    return INTERN_IN_ORDER(stacks, hash_ids(caller, frame), is_stack, stack);
}

static bool is_path(const void *paths, Id id, const void *key) {
    const Path *known = (const Path *)paths + id, *path = key;
    return known->leaf == path->leaf && known->stack == path->stack && known->flags == path->flags;
}

Id profile_path(Profile *profile, Id leaf, Id stack, unsigned flags) {
    Path path = {.leaf = leaf, .stack = stack, .flags = flags, .site = NO_ID};
    return INTERN_IN_ORDER(paths, hash_ids(leaf, stack), is_path, path);
}

void profile_expect(Profile *profile, size_t stacks, size_t paths) {
    id_table_reserve(&profile->ids.stacks, stacks);
    id_table_reserve(&profile->ids.paths, paths);
    VEC_RESERVE(profile->stacks, stacks);
    VEC_RESERVE(profile->paths, paths);
}

Id profile_group(Profile *profile, const RankRun *runs, uint32_t run_count) {
    Id id = index_add(&profile->index.groups, run_count ? runs : &(RankRun){0},
                      run_count * sizeof *runs);
    if (id == profile->groups.count) {
        Group group = {index_key(&profile->index.groups, id), run_count, !run_count};
        for (uint32_t i = 0; i < run_count; i++)
            group.size += (uint32_t)runs[i].count;
        *VEC_ADD(profile->groups) = group;
    }
    return id;
}

Id profile_comm(Profile *profile, Id group, Id remote_group, uint32_t ordinal) {
    /* The two sides of an intercommunicator name its groups in opposite orders. */
    bool swap = remote_group < group;
    Id key[] = {swap ? remote_group : group, swap ? group : remote_group, ordinal};
    Comm comm = {group, remote_group, ordinal, profile_text(profile, ""), NO_ID, .instances = 1};
    return INTERN(comms, key, comm);
}

Id profile_region(Profile *profile, Id parent, const char *name) {
    Region region = {parent, profile_text(profile, name)};
    uint64_t key[] = {parent, (uintptr_t)region.name};
    return INTERN(regions, key, region);
}

Id profile_file(Profile *profile, const char *name) {
    File file = {.name = profile_text(profile, name)};
    return INTERN(files, file.name, file);
}

void profile_lower_floor(Profile *profile, FloorKey key, uint64_t shortest_ns) {
    Floor floor = {key, shortest_ns};
    Id id = INTERN(floors, key, floor);
    if (shortest_ns < profile->floors.items[id].shortest_ns)
        profile->floors.items[id] = floor;
}

void profile_raise_path(Profile *profile, Id path, uint64_t work_ns, uint64_t jitter_ns) {
    Path *raised = &profile->paths.items[path];
    if (work_ns > raised->most_work_ns)
        raised->most_work_ns = work_ns;
    if (jitter_ns > raised->most_jitter_ns)
        raised->most_jitter_ns = jitter_ns;
}

bool profile_is_partial(const Profile *profile) {
    VEC_EACH (rank, profile->ranks)
        if (rank->state != RANK_FINALIZED)
            return true;
    return false;
}

unsigned cell_unrecorded(const Profile *profile, const Cell *cell) {
    const Leaf *function = path_leaf(profile, cell->key.path);
    unsigned unrecorded = profile_times(profile, function) ? 0 : UNRECORDED_TIME;
    if (!(profile->absent & ABSENT_SIDES) || cell->key.partner == PARTNER_NULL)
        return unrecorded;
    bool is_two_way = function->kind == KIND_COLLECTIVE || function->kind == KIND_REDUCTION ||
                      strstr(function->name, "endrecv") || !strncmp(function->name, "MPI_Start", 9);
    if (is_two_way && !cell->messages_sent)
        unrecorded |= UNRECORDED_SENT;
    /* A receive whose status is ignored has no size. */
    if (cell->messages_received ? cell->key.size == SIZE_NONE : is_two_way)
        unrecorded |= UNRECORDED_RECEIVED;
    return unrecorded;
}

bool profile_records(const Profile *profile, Quantity quantity) {
    switch (quantity) {
    case QUANTITY_CALL_shortest:
    case QUANTITY_CALL_longest:
        return !(profile->absent & ABSENT_EXTREMES);
    case QUANTITY_CALL_compute:
        return !(profile->absent & ABSENT_COMPUTE);
    case QUANTITY_CALL_synchronised:
        return profile->flags & IMAGE_SYNCHRONISED;
    default:
        return !profile_lacks(profile, quantity);
    }
}
