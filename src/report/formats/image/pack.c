/* Tables and detail as bytes, for sending between the ranks of one job. Both ends run the same
 * build, so structs go as they are; the pointers in them are replaced on arrival. */
#include "base/settings.h"
#include "report/formats/image/merge.h"
#include "report/formats/image/tables.h"
#include "report/model/census.h"
#include "report/model/files.h"
#include "report/model/scripts.h"

#include <stdlib.h>
#include <string.h>

static void take(const char **next, void *data, size_t bytes) {
    if (bytes)
        memcpy(data, *next, bytes);
    *next += bytes;
}

static size_t take_count(const char **next) {
    size_t count;
    take(next, &count, sizeof count);
    return count;
}

#define PUT(value) bytes_append(packed, &(value), sizeof(value))
#define PUT_ARRAY(vec)                                                                             \
    (PUT((vec).count), bytes_append(packed, (vec).items, (vec).count * sizeof *(vec).items))
#define TAKE(value) take(next, &(value), sizeof(value))

void rank_detail_pack(const RankDetail *detail, Bytes *packed) {
    PUT(detail->rank);
    PUT(detail->dropped_events);
#define PACK_ARRAY(array) PUT_ARRAY(detail->array);
    RANK_DETAIL_ARRAYS(PACK_ARRAY)
}

void rank_detail_unpack(RankDetail *detail, const Bytes *packed) {
    const char *cursor = packed->items, **next = &cursor;
    TAKE(detail->rank);
    TAKE(detail->dropped_events);
#define UNPACK_ARRAY(array)                                                                        \
    {                                                                                              \
        size_t count = take_count(next);                                                           \
        VEC_GROW(detail->array, count);                                                            \
        detail->array.count = count;                                                               \
        take(next, detail->array.items, count * sizeof *detail->array.items);                      \
    }
    RANK_DETAIL_ARRAYS(UNPACK_ARRAY)
}

static void put_text(Bytes *packed, const char *text) {
    bytes_append(packed, text, strlen(text) + 1);
}

static const char *take_text(const char **next) {
    const char *text = *next;
    *next += strlen(text) + 1;
    return text;
}

/* Ranks mostly share their program and command, so a text is sent only the first time. */
static void put_shared_text(Bytes *packed, Index *sent, const char *text) {
    size_t known = index_count(sent);
    Id id = index_add(sent, &text, sizeof text);
    PUT(id);
    if (id == known)
        put_text(packed, text);
}

typedef VEC(const char *) Texts;

static const char *take_shared_text(const char **next, Texts *taken, Profile *profile) {
    Id id;
    TAKE(id);
    if (id >= taken->count)
        *VEC_ADD(*taken) = profile_text(profile, take_text(next));
    return taken->items[id];
}

/* The receiver's Id for each of the sender's. */
typedef struct {
    Id *functions, *modules, *frames, *stacks, *paths, *groups, *comms, *regions, *nodes;
} IdMaps;

static Id mapped(const Id *map, Id id) { return id == NO_ID ? NO_ID : map[id]; }

/* Takes the length of a table, and loops over the entries of a new map for it. */
#define MAP_EACH(id, map)                                                                          \
    for (Id count_ = (Id)take_count(next), *id = (map) = allocate(count_, sizeof(Id));             \
         id < (map) + count_; id++)

/* Tables for detail have all symbols further on. */
static void pack_paths(const Profile *profile, bool for_detail, Bytes *packed) {
    PUT(profile->leaves.count);
    VEC_EACH (function, profile->leaves) {
        PUT(*function);
        put_text(packed, function->name);
    }
    PUT(profile->modules.count);
    VEC_EACH (module, profile->modules) {
        put_text(packed, module->path);
        put_text(packed, module->build_id);
    }
    PUT(profile->frames.count);
    VEC_EACH (frame, profile->frames) {
        PUT(*frame);
        if (!for_detail && frame_is_script(frame))
            put_text(packed, profile->symbols.items[frame->first_symbol].function);
    }
    PUT_ARRAY(profile->stacks);
    PUT_ARRAY(profile->paths);
}

static void merge_paths(Profile *profile, bool for_detail, const char **next, IdMaps *maps) {
    MAP_EACH (id, maps->functions) {
        Leaf function;
        TAKE(function);
        *id = profile_leaf(profile, take_text(next), function.kind, function.traits);
    }
    MAP_EACH (id, maps->modules) {
        const char *path = take_text(next);
        *id = profile_module(profile, path, take_text(next));
    }
    MAP_EACH (id, maps->frames) {
        Frame frame;
        TAKE(frame);
        frame.module = mapped(maps->modules, frame.module);
        *id = !for_detail && frame_is_script(&frame)
                  ? profile_script_frame(profile, frame.module, take_text(next),
                                         (uint32_t)frame.offset, frame.into_function)
                  : profile_frame(profile, frame);
    }
    MAP_EACH (id, maps->stacks) {
        Stack stack;
        TAKE(stack);
        *id = profile_stack(profile, mapped(maps->stacks, stack.caller), maps->frames[stack.frame]);
    }
    MAP_EACH (id, maps->paths) {
        Path path;
        TAKE(path);
        *id = profile_path(profile, maps->functions[path.leaf], mapped(maps->stacks, path.stack),
                           path.flags);
        profile_raise_path(profile, *id, path.most_work_ns, path.most_jitter_ns);
    }
}

static void pack_comms_and_regions(const Profile *profile, Bytes *packed) {
    PUT(profile->groups.count);
    VEC_EACH (group, profile->groups) {
        PUT(group->run_count);
        bytes_append(packed, group->runs, group->run_count * sizeof *group->runs);
    }
    PUT(profile->comms.count);
    VEC_EACH (comm, profile->comms) {
        PUT(*comm);
        put_text(packed, comm->name);
    }
    PUT(profile->regions.count);
    VEC_EACH (region, profile->regions) {
        PUT(region->parent);
        put_text(packed, region->name);
    }
}

static void merge_comms_and_regions(Profile *profile, const char **next, IdMaps *maps) {
    MAP_EACH (id, maps->groups) {
        uint32_t run_count;
        TAKE(run_count);
        RankRun *runs = allocate(run_count, sizeof *runs);
        take(next, runs, run_count * sizeof *runs);
        *id = profile_group(profile, runs, run_count);
        free(runs);
    }
    MAP_EACH (id, maps->comms) {
        Comm comm;
        TAKE(comm);
        comm.name = take_text(next);
        comm.group = maps->groups[comm.group];
        comm.remote_group = mapped(maps->groups, comm.remote_group);
        comm.created_by = mapped(maps->paths, comm.created_by);
        *id = merge_comm(profile, comm);
    }
    MAP_EACH (id, maps->regions) {
        Id parent;
        TAKE(parent);
        *id = profile_region(profile, mapped(maps->regions, parent), take_text(next));
    }
}

/* On the way up, names that have been folded stay behind, or they would grow with the ranks. */
static void pack_files(const Profile *profile, bool for_detail, Bytes *packed) {
    VEC_EACH (file, profile->files)
        if (*file->name && (for_detail || file->is_held))
            put_text(packed, file->name);
    put_text(packed, "");
    for (size_t i = 0; profile->file_names && i < profile->file_names->count; i++)
        put_text(packed, profile->file_names->names[i].text);
    put_text(packed, "");
}

static void merge_files(Profile *profile, const char **next, bool for_detail) {
    for (const char *name; *(name = take_text(next));) {
        Id id = profile_file(profile, name);
        profile->files.items[id].is_held |= !for_detail;
    }
    for (const char *name; *(name = take_text(next));)
        files_add(profile, name);
}

#define PUT_TEXTS(vec)                                                                             \
    PUT((vec).count);                                                                              \
    VEC_EACH (text, vec)                                                                           \
    put_text(packed, *text)

static void pack_run(const Profile *profile, Bytes *packed) {
    PUT(profile->first_rank);
    PUT(profile->ranks.count);
    PUT(profile->flags);
    PUT(profile->detail_rows);
    put_text(packed, profile->producer);
    put_text(packed, profile->mpi_library);
    PUT_TEXTS(profile->settings);
    PUT_ARRAY(profile->floors);
    PUT_TEXTS(profile->counters);
}

static void pack_machines(const Profile *profile, Bytes *packed) {
    PUT(profile->machines.count);
    VEC_EACH (machine, profile->machines) {
        PUT(*machine);
        put_text(packed, machine->online);
        put_text(packed, machine->allowed);
        put_text(packed, machine->siblings);
    }
}

static void merge_machines(Profile *profile, const char **next, const IdMaps *maps) {
    for (size_t count = take_count(next); count; count--) {
        Machine machine;
        TAKE(machine);
        machine.node = maps->nodes[machine.node];
        machine.online = profile_text(profile, take_text(next));
        machine.allowed = profile_text(profile, take_text(next));
        machine.siblings = profile_text(profile, take_text(next));
        profile_machine(profile, machine);
    }
}

static void pack_ranks(const Profile *profile, Bytes *packed) {
    PUT_TEXTS(profile->notes);
    PUT_TEXTS(profile->nodes);
    pack_machines(profile, packed);
    Index sent = {0};
    VEC_EACH (rank, profile->ranks) {
        PUT(*rank);
        if (rank->state == RANK_MISSING)
            continue;
        put_shared_text(packed, &sent, rank->program);
        put_shared_text(packed, &sent, rank->command);
        put_shared_text(packed, &sent, rank->cpus);
    }
    index_free(&sent);
}

static void merge_settings(Profile *profile, const char **next, bool is_lowest) {
    const char *producer = take_text(next), *mpi_library = take_text(next);
    if (is_lowest) {
        profile->producer = profile_text(profile, producer);
        profile->mpi_library = profile_text(profile, mpi_library);
        profile->settings.count = 0;
    }
    for (size_t count = take_count(next); count; count--) {
        const char *setting = take_text(next);
        if (is_lowest)
            *VEC_ADD(profile->settings) = profile_text(profile, setting);
    }
}

static void merge_floors(Profile *profile, const char **next, const IdMaps *maps) {
    for (size_t count = take_count(next); count; count--) {
        Floor floor;
        TAKE(floor);
        floor.key.function = mapped(maps->functions, floor.key.function);
        floor.key.comm = mapped(maps->comms, floor.key.comm);
        profile_lower_floor(profile, floor.key, floor.shortest_ns);
    }
}

static void merge_summaries(Profile *profile, const char **next, IdMaps *maps, RankRange range) {
    for (size_t count = take_count(next); count; count--)
        profile_note(profile, take_text(next));
    MAP_EACH (id, maps->nodes)
        *id = profile_node(profile, take_text(next));
    merge_machines(profile, next, maps);
    Texts taken = {0};
    size_t count = (size_t)(range.end - range.first);
    Rank *ranks = count ? merge_ranks(profile, range.first, count) : NULL;
    for (size_t i = 0; i < count; i++) {
        Rank rank;
        TAKE(rank);
        if (rank.state == RANK_MISSING)
            continue;
        rank.node = maps->nodes[rank.node];
        rank.program = take_shared_text(next, &taken, profile);
        rank.command = take_shared_text(next, &taken, profile);
        rank.cpus = take_shared_text(next, &taken, profile);
        ranks[i] = rank;
    }
    free(taken.items);
}

/* Gives the sender's ranks. */
static RankRange merge_run(Profile *profile, const char **next, const IdMaps *maps) {
    int32_t first_rank;
    unsigned flags;
    TAKE(first_rank);
    size_t rank_count = take_count(next);
    TAKE(flags);
    profile->flags |= flags;
    profile->detail_rows += take_count(next);
    merge_settings(profile, next, rank_count && is_lowest_rank(profile, first_rank));
    merge_floors(profile, next, maps);
    for (size_t count = take_count(next); count; count--)
        profile_counter(profile, take_text(next));
    return (RankRange){first_rank, first_rank + (int32_t)rank_count};
}

static void pack_symbols(const Profile *profile, Bytes *packed) {
    Index sent = {0};
    PUT(profile->symbols.count);
    VEC_EACH (symbol, profile->symbols) {
        PUT(symbol->line);
        put_shared_text(packed, &sent, symbol->function);
        put_shared_text(packed, &sent, symbol->file);
    }
    VEC_EACH (frame, profile->frames) {
        PUT(frame->first_symbol);
        PUT(frame->symbol_count);
    }
    index_free(&sent);
}

static void take_symbols(Profile *profile, const char **next) {
    Texts taken = {0};
    for (size_t count = take_count(next); count; count--) {
        Symbol symbol;
        TAKE(symbol.line);
        symbol.function = take_shared_text(next, &taken, profile);
        symbol.file = take_shared_text(next, &taken, profile);
        *VEC_ADD(profile->symbols) = symbol;
    }
    VEC_EACH (frame, profile->frames) {
        TAKE(frame->first_symbol);
        TAKE(frame->symbol_count);
    }
    free(taken.items);
}

static void pack_hearsay(const Profile *profile, Bytes *packed) {
    Census census = census_of(profile);
    PUT(census);
    put_text(packed, setting_text(SETTING_SKIP));
    for (size_t rank = 0; rank < profile->ranks.count; rank++)
        PUT((Id){node_of_rank(profile, rank)});
}

/* The ranks that stay blank take only address space. */
static void take_hearsay(Profile *profile, const char **next, size_t ranks) {
    profile->ranks.items = allocate(ranks, sizeof(Rank));
    profile->ranks.count = profile->ranks.capacity = ranks;
    profile->hearsay = allocate(1, sizeof *profile->hearsay + ranks * sizeof(Id));
    TAKE(profile->hearsay->census);
    profile->hearsay->skipped = profile_text(profile, take_text(next));
    take(next, profile->hearsay->nodes, ranks * sizeof(Id));
}

void profile_pack(const Profile *profile, bool for_detail, Bytes *packed) {
    PUT(for_detail);
    pack_paths(profile, for_detail, packed);
    pack_comms_and_regions(profile, packed);
    pack_files(profile, for_detail, packed);
    pack_run(profile, packed);
    if (for_detail) {
        pack_symbols(profile, packed);
        pack_hearsay(profile, packed);
    } else {
        pack_ranks(profile, packed);
    }
}

void profile_merge_packed(Profile *profile, const Bytes *packed) {
    const char *cursor = packed->items, **next = &cursor;
    IdMaps maps = {0};
    bool for_detail;
    TAKE(for_detail);
    merge_paths(profile, for_detail, next, &maps);
    merge_comms_and_regions(profile, next, &maps);
    merge_files(profile, next, for_detail);
    RankRange ranks = merge_run(profile, next, &maps);
    if (for_detail) {
        take_symbols(profile, next);
        take_hearsay(profile, next, (size_t)ranks.end);
    } else {
        merge_summaries(profile, next, &maps, ranks);
    }
    Id *all[] = {maps.functions, maps.modules, maps.frames,  maps.stacks, maps.paths,
                 maps.groups,    maps.comms,   maps.regions, maps.nodes};
    for (size_t i = 0; i < sizeof all / sizeof *all; i++)
        free(all[i]);
}
