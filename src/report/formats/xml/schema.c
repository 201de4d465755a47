#include "report/formats/xml/schema.h"

#include "report/model/labels.h"

#include <stddef.h>

#define LENGTH(array) (sizeof(array) / sizeof *(array))

/* Each list of fields first defines RECORD as the type that holds them. */
#define FIELD(name, type, member, limit)                                                           \
    { name, type, offsetof(RECORD, member), limit, NULL }
#define COUNT(member) FIELD(#member, FIELD_COUNT, member, 0)
#define SQUARES(member) FIELD(#member, FIELD_SQUARES, member, 0)
#define UNSIGNED(member) FIELD(#member, FIELD_BELOW, member, (size_t)UINT32_MAX + 1)
#define SIGNED(member) FIELD(#member, FIELD_SIGNED, member, 0)
#define PARTNER(member) FIELD("partner", FIELD_PARTNER, member, 0)
#define TEXT(member) FIELD(#member, FIELD_TEXT, member, 0)
#define ID(name, member, table) FIELD(name, FIELD_ID, member, offsetof(Profile, table.count))
#define OPTIONAL(name, member, table)                                                              \
    FIELD(name, FIELD_OPTIONAL_ID, member, offsetof(Profile, table.count))
#define WORDS(name, type, member, words)                                                           \
    { name, type, offsetof(RECORD, member), LENGTH(words), words }
#define ELEMENT(name, Record, fields)                                                              \
    { #name, fields, LENGTH(fields), sizeof(Record) }

/* In the order of their bits. */
static const char *const image_flags[] = {"synchronised", "cycle_counter", "spawned", "serialized",
                                          "sampled"};
static const char *const absent_flags[] = {"paths",   "partners", "sizes", "comms",    "waiting",
                                           "compute", "spread",   "cost",  "extremes", "init"};
static const char *const trait_flags[] = {"nonblocking", "rooted", "sends", "probes", "awaits_any"};
static const char *const path_flags[] = {"cut", "overflow"};

#define RECORD RootRecord
static const Field root_fields[] = {
    TEXT(producer),
    UNSIGNED(ranks),
    TEXT(mpi_library),
    WORDS("flags", FIELD_FLAGS, flags, image_flags),
    WORDS("absent", FIELD_FLAGS, absent, absent_flags),
};
#undef RECORD

static const Field text_fields[] = {{"text", FIELD_TEXT, 0, 0, NULL}};
static const Field node_fields[] = {{"name", FIELD_TEXT, 0, 0, NULL}};

#define RECORD CommandRecord
static const Field command_fields[] = {TEXT(program), TEXT(line)};
#undef RECORD

#define RECORD RankRecord
#define RANK_COUNT(member) FIELD(#member, FIELD_COUNT, rank.member, 0)
static const Field rank_fields[] = {
    WORDS("state", FIELD_WORD, rank.state, rank_state_names),
    FIELD("end_code", FIELD_SIGNED, rank.end_code, 0),
    ID("node", rank.node, nodes),
    FIELD("pid", FIELD_SIGNED, rank.pid, 0),
    UNSIGNED(command),
    FIELD("cpus", FIELD_TEXT, rank.cpus, 0),
    FIELD("threads", FIELD_BELOW, rank.threads, (size_t)UINT32_MAX + 1),
    RANK_COUNT(started_at),
    RANK_COUNT(wall_ns),
    RANK_COUNT(init_ns),
    RANK_COUNT(mpi_ns),
    RANK_COUNT(calls),
    RANK_COUNT(paused_ns),
    RANK_COUNT(user_ns),
    RANK_COUNT(system_ns),
    RANK_COUNT(runqueue_ns),
    RANK_COUNT(involuntary_switches),
    RANK_COUNT(resident_bytes),
    RANK_COUNT(peak_resident_bytes),
    RANK_COUNT(cost_ns),
    RANK_COUNT(work_ns),
};
#undef RECORD

#define RECORD Leaf
static const Field function_fields[] = {
    TEXT(name),
    WORDS("kind", FIELD_WORD, kind, kind_names),
    WORDS("traits", FIELD_FLAGS, traits, trait_flags),
};
#undef RECORD

#define RECORD Module
static const Field module_fields[] = {TEXT(path), TEXT(build_id)};
#undef RECORD

#define RECORD Frame
static const Field frame_fields[] = {OPTIONAL("module", module, modules),
                                     FIELD("offset", FIELD_HEX, offset, 0)};
#undef RECORD

#define RECORD Symbol
static const Field symbol_fields[] = {TEXT(function), TEXT(file), UNSIGNED(line)};
#undef RECORD

#define RECORD Stack
static const Field stack_fields[] = {OPTIONAL("caller", caller, stacks),
                                     ID("frame", frame, frames)};
#undef RECORD

#define RECORD Path
static const Field path_fields[] = {
    ID("function", leaf, leaves),
    OPTIONAL("stack", stack, stacks),
    WORDS("flags", FIELD_FLAGS, flags, path_flags),
    COUNT(most_work_ns),
    COUNT(most_jitter_ns),
};
#undef RECORD

#define RECORD RankRun
static const Field run_fields[] = {SIGNED(first), SIGNED(stride), SIGNED(count)};
#undef RECORD

#define RECORD Comm
static const Field comm_fields[] = {
    TEXT(name),
    ID("group", group, groups),
    OPTIONAL("remote_group", remote_group, groups),
    UNSIGNED(ordinal),
    OPTIONAL("created_by", created_by, paths),
    COUNT(instances),
};
#undef RECORD

#define RECORD Region
static const Field region_fields[] = {OPTIONAL("parent", parent, regions), TEXT(name)};
#undef RECORD

#define RECORD Floor
static const Field floor_fields[] = {
    ID("function", key.function, leaves),
    OPTIONAL("comm", key.comm, comms),
    FIELD("size", FIELD_BELOW, key.size, SIZE_COUNT),
    FIELD("variant", FIELD_BELOW, key.variant, (size_t)UINT32_MAX + 1),
    COUNT(shortest_ns),
};
#undef RECORD

#define RECORD DetailRecord
static const Field detail_fields[] = {ID("rank", rank, ranks), COUNT(dropped_events)};
#undef RECORD

#define RECORD TotalRecord
#define SUM(member) FIELD(#member, FIELD_COUNT, sum.member, 0)
static const Field total_fields[] = {
    TEXT(function),         SUM(calls),          SUM(time_ns), SUM(messages_sent), SUM(bytes_sent),
    SUM(messages_received), SUM(bytes_received),
};
#undef RECORD

const Element root_element = ELEMENT(mpiprof, RootRecord, root_fields);
const Element setting_element = ELEMENT(setting, const char *, text_fields);
const Element note_element = ELEMENT(note, const char *, text_fields);
const Element node_element = ELEMENT(node, const char *, node_fields);
const Element command_element = ELEMENT(command, CommandRecord, command_fields);
const Element rank_element = ELEMENT(rank, RankRecord, rank_fields);
const Element function_element = ELEMENT(function, Leaf, function_fields);
const Element module_element = ELEMENT(module, Module, module_fields);
const Element frame_element = ELEMENT(frame, Frame, frame_fields);
const Element symbol_element = ELEMENT(symbol, Symbol, symbol_fields);
const Element stack_element = ELEMENT(stack, Stack, stack_fields);
const Element path_element = ELEMENT(path, Path, path_fields);
const Element group_element = {"group", NULL, 0, sizeof(Group)};
const Element run_element = ELEMENT(run, RankRun, run_fields);
const Element comm_element = ELEMENT(comm, Comm, comm_fields);
const Element region_element = ELEMENT(region, Region, region_fields);
const Element floor_element = ELEMENT(floor, Floor, floor_fields);
const Element detail_element = ELEMENT(detail, DetailRecord, detail_fields);
const Element total_element = ELEMENT(total, TotalRecord, total_fields);

/* A row leaves out the zeros and absent Ids at its end, so the rarest fields come last. */
#define RECORD Cell
static const Field cell_fields[] = {
    ID("path", key.path, paths),
    OPTIONAL("comm", key.comm, comms),
    OPTIONAL("region", key.region, regions),
    PARTNER(key.partner),
    FIELD("size", FIELD_BELOW, key.size, SIZE_COUNT),
    COUNT(messages_sent),
    COUNT(bytes_sent),
    COUNT(messages_received),
    COUNT(bytes_received),
    COUNT(calls),
    COUNT(time_ns),
    COUNT(shortest_ns),
    COUNT(longest_ns),
    SQUARES(time_squares),
    COUNT(compute_ns),
    OPTIONAL("compute_from", compute_from, paths),
    SQUARES(compute_squares),
    OPTIONAL("origin", key.origin, paths),
    COUNT(synchronised_ns),
};
_Static_assert(LENGTH(cell_fields) <= MOST_ROW_FIELDS, "cells have the longest rows");
#undef RECORD

#define RECORD Reading
static const Field reading_fields[] = {
    COUNT(at_ns),      COUNT(mpi_ns),         COUNT(calls),
    COUNT(bytes_sent), COUNT(bytes_received), COUNT(resident_bytes),
};
#undef RECORD

#define RECORD LongCall
static const Field long_call_fields[] = {
    COUNT(started_at), COUNT(time_ns), ID("path", path, paths), OPTIONAL("comm", comm, comms),
    PARTNER(partner),
};
#undef RECORD

#define RECORD RegionTotals
static const Field region_total_fields[] = {
    ID("region", region, regions),
    COUNT(entries),
    COUNT(time_ns),
    COUNT(shortest_ns),
    COUNT(longest_ns),
    SQUARES(time_squares),
    COUNT(cpu_ns),
    COUNT(peak_growth_bytes),
    COUNT(flops),
    COUNT(misnested),
};
#undef RECORD

#define RECORD Position
static const Field position_fields[] = {
    FIELD("activity", FIELD_BELOW, state, THREAD_POLLING + 1),
    COUNT(for_ns),
    OPTIONAL("path", path, paths),
    OPTIONAL("comm", comm, comms),
    PARTNER(partner),
    SIGNED(tag),
};
#undef RECORD

#define RECORD PendingRequest
static const Field pending_fields[] = {
    FIELD("kind", FIELD_BELOW, kind, REQUEST_OTHER + 1),
    FIELD("awaited", FIELD_BOOL, awaited, 0),
    ID("path", path, paths),
    OPTIONAL("comm", comm, comms),
    PARTNER(partner),
    SIGNED(tag),
    COUNT(age_ns),
};
#undef RECORD

#define RECORD CollectiveCount
static const Field collective_fields[] = {
    ID("comm", comm, comms),
    OPTIONAL("last_path", last_path, paths),
    COUNT(entered),
};
#undef RECORD

#define RECORD Event
static const Field event_fields[] = {
    COUNT(at_ns),
    COUNT(time_ns),
    OPTIONAL("path", path, paths),
    OPTIONAL("region", region, regions),
    PARTNER(partner),
    COUNT(bytes),
    UNSIGNED(thread),
};
#undef RECORD

const RowTable row_tables[] = {
    {ELEMENT(cells, Cell, cell_fields), offsetof(RankDetail, cells)},
    {ELEMENT(samples, Reading, reading_fields), offsetof(RankDetail, readings)},
    {ELEMENT(long_calls, LongCall, long_call_fields), offsetof(RankDetail, long_calls)},
    {ELEMENT(regions, RegionTotals, region_total_fields), offsetof(RankDetail, regions)},
    {ELEMENT(positions, Position, position_fields), offsetof(RankDetail, positions)},
    {ELEMENT(pending, PendingRequest, pending_fields), offsetof(RankDetail, pending)},
    {ELEMENT(collectives, CollectiveCount, collective_fields), offsetof(RankDetail, collectives)},
    {ELEMENT(events, Event, event_fields), offsetof(RankDetail, events)},
};

#define ONE_MORE(array) +1
_Static_assert(0 RANK_DETAIL_ARRAYS(ONE_MORE) == ROW_TABLE_COUNT, "each array needs its rows");

Bounds field_bounds(const Field *field, const Profile *profile) {
    switch (field->type) {
    case FIELD_BOOL:
        return (Bounds){0, 1};
    case FIELD_BELOW:
        return (Bounds){0, (int64_t)field->limit - 1};
    case FIELD_PARTNER:
        return (Bounds){PARTNER_NULL, (int64_t)profile->ranks.count - 1};
    case FIELD_ID:
    case FIELD_OPTIONAL_ID: {
        size_t count = *(const size_t *)((const char *)profile + field->limit);
        return (Bounds){field->type == FIELD_ID ? 0 : -1, (int64_t)count - 1};
    }
    default:
        return (Bounds){INT32_MIN, INT32_MAX};
    }
}
