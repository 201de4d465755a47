#include "report/formats/xml/schema.h"

#include "base/base.h"
#include "report/model/labels.h"

#include <string.h>

/* Each list of fields first defines RECORD as the type that holds them. */
#define FIELD(name, type, member, limit)                                                           \
    { name, type, offsetof(RECORD, member), limit, NULL, false, NO_QUANTITY }
#define COUNT(member) FIELD(#member, FIELD_COUNT, member, 0)
#define SQUARES(member) FIELD(#member, FIELD_SQUARES, member, 0)
#define UNSIGNED(member) FIELD(#member, FIELD_BELOW, member, (size_t)UINT32_MAX + 1)
#define SIGNED(member) FIELD(#member, FIELD_SIGNED, member, 0)
#define PARTNER(member) FIELD("partner", FIELD_PARTNER, member, 0)
#define TEXT(member) FIELD(#member, FIELD_TEXT, member, 0)
#define ID(name, member, table) FIELD(name, FIELD_ID, member, offsetof(Profile, table.count))
#define OPTIONAL(name, member, table)                                                              \
    FIELD(name, FIELD_OPTIONAL_ID, member, offsetof(Profile, table.count))
#define FILE_ID(member)                                                                            \
    {                                                                                              \
#member, FIELD_ID_OR_ZERO, offsetof(RECORD, member), offsetof(Profile, files.count),       \
            .optional = true                                                                       \
    }
#define WORDS(name, type, member, words)                                                           \
    {                                                                                              \
        name, type, offsetof(RECORD, member), LENGTH(words), words, (type) == FIELD_FLAGS,         \
            NO_QUANTITY                                                                            \
    }
#define XML_COUNT FIELD_COUNT
#define XML_BYTES FIELD_COUNT
#define XML_TIME FIELD_COUNT
#define XML_SQUARES FIELD_SQUARES
#define XML_PATH FIELD_OPTIONAL_ID
#define QUANTITY(field, unit, id)                                                                  \
    {#field, XML_##unit, offsetof(RECORD, field), offsetof(Profile, paths.count), .quantity = (id)},
#define CALL_FIELD(field, name, unit, ...) QUANTITY(field, unit, QUANTITY_CALL_##name)
#define REGION_FIELD(field, name, unit, ...) QUANTITY(field, unit, QUANTITY_REGION_##name)
#define SAMPLE_FIELD(field, name, unit, ...) QUANTITY(field, unit, QUANTITY_SAMPLE_##name)
#define AS_CALL_FIELD(...) STORED(CALL_FIELD, __VA_ARGS__)
#define AS_REGION_FIELD(...) STORED(REGION_FIELD, __VA_ARGS__)
#define AS_SAMPLE_FIELD(...) STORED(SAMPLE_FIELD, __VA_ARGS__)
#define THREAD(member) FIELD("thread", FIELD_BELOW, member, MOST_THREADS)
#define ELEMENT(name, Record, fields)                                                              \
    { #name, fields, LENGTH(fields), sizeof(Record) }

/* In the order of their bits. */
static const char *const image_flags[] = {"synchronised", "cycle_counter", "spawned",
                                          "serialized",   "sampled",       "aarch64",
                                          "files",        "file_bytes",    "gstats"};
static const char *const absent_flags[] = {
    "paths", "partners", "sizes", "comms",   "waiting", "compute",      "spread",
    "cost",  "extremes", "init",  "threads", "sides",   "counts_in_mpi"};
static const char *const trait_flags[] = {"nonblocking", "rooted", "sends", "probes", "awaits_any"};
static const char *const frame_kinds[FRAME_KIND_COUNT] = {"native", "python"};
static const char *const launchers[LAUNCHER_COUNT] = {"unknown", "open_mpi", "hydra", "intel",
                                                      "srun"};
static const char *const machine_flags[] = {"in_batch_job", "with_gpus"};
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

static const Field text_fields[] = {{.name = "text", .type = FIELD_TEXT}};
static const Field node_fields[] = {{.name = "name", .type = FIELD_TEXT}};

#define RECORD Machine
static const Field machine_fields[] = {
    ID("node", node, nodes),
    WORDS("launcher", FIELD_WORD, launcher, launchers),
    WORDS("flags", FIELD_FLAGS, flags, machine_flags),
    TEXT(online),
    TEXT(allowed),
    TEXT(siblings),
    UNSIGNED(sibling_stride),
    UNSIGNED(granted_cpus),
    UNSIGNED(quota_percent),
    UNSIGNED(idle_percent),
    COUNT(memory_bytes),
};
#undef RECORD

#define RECORD CommandRecord
static const Field command_fields[] = {TEXT(program), TEXT(line)};
#undef RECORD

#define RECORD RankRecord
#define RANK_COUNT(member) FIELD(#member, FIELD_COUNT, rank.member, 0)
#define RANK_BINDING(member, type)                                                                 \
    { #member, type, offsetof(RECORD, rank.member), (size_t)UINT32_MAX + 1, .optional = true }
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
    RANK_BINDING(busy_threads, FIELD_BELOW),
    RANK_BINDING(busy_mpi_threads, FIELD_BELOW),
    RANK_BINDING(worker_cpu_ns, FIELD_COUNT),
    RANK_BINDING(worker_queue_ns, FIELD_COUNT),
    {"bytes_read", FIELD_COUNT, offsetof(RankRecord, rank.bytes_read), .optional = true},
    {"bytes_written", FIELD_COUNT, offsetof(RankRecord, rank.bytes_written), .optional = true},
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
static const Field frame_fields[] = {
    {"kind", FIELD_WORD, offsetof(Frame, kind), FRAME_KIND_COUNT, frame_kinds, .optional = true},
    OPTIONAL("module", module, modules),
    FIELD("offset", FIELD_HEX, offset, 0),
    {"into_function", FIELD_BELOW, offsetof(Frame, into_function), UINT32_MAX, .optional = true},
};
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

#define RECORD File
static const Field file_fields[] = {TEXT(name)};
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

#define RECORD TotalsRecord
static const Field totals_fields[] = {
    UNSIGNED(ranks), {"report_ns", FIELD_COUNT, offsetof(RECORD, report_ns), .optional = true}};
#undef RECORD

#define RECORD DetailRecord
static const Field detail_fields[] = {ID("rank", rank, ranks), COUNT(dropped_events)};
#undef RECORD

#define RECORD TotalRecord
#define TOTAL_SUM(field, name)                                                                     \
    {#field, FIELD_COUNT, offsetof(RECORD, sum.field), .quantity = QUANTITY_CALL_##name},
#define TOTAL_LEAST(...)
#define TOTAL_MOST(...)
#define TOTAL_OF_COUNT(rule, ...) TOTAL_##rule(__VA_ARGS__)
#define TOTAL_OF_BYTES TOTAL_OF_COUNT
#define TOTAL_OF_TIME TOTAL_OF_COUNT
#define TOTAL_OF_SQUARES(...)
#define TOTAL_OF_PATH(...)
#define TOTAL_FIELD(field, name, unit, rule, ...) TOTAL_OF_##unit(rule, field, name)
#define AS_TOTAL_FIELD(...) STORED(TOTAL_FIELD, __VA_ARGS__)
static const Field total_fields[] = {TEXT(function), CALL_QUANTITIES(AS_TOTAL_FIELD)};
#undef RECORD

#define RECORD ColumnsRecord
static const Field columns_fields[] = {TEXT(of), TEXT(names)};
#undef RECORD

const Element root_element = ELEMENT(mpiprof, RootRecord, root_fields);
const Element setting_element = ELEMENT(setting, const char *, text_fields);
const Element note_element = ELEMENT(note, const char *, text_fields);
const Element node_element = ELEMENT(node, const char *, node_fields);
const Element machine_element = ELEMENT(machine, Machine, machine_fields);
const Element counter_element = ELEMENT(counter, const char *, node_fields);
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
const Element file_element = ELEMENT(file, File, file_fields);
const Element floor_element = ELEMENT(floor, Floor, floor_fields);
const Element columns_element = ELEMENT(columns, ColumnsRecord, columns_fields);
const Element detail_element = ELEMENT(detail, DetailRecord, detail_fields);
const Element totals_element = ELEMENT(totals, TotalsRecord, totals_fields);
const Element total_element = ELEMENT(total, TotalRecord, total_fields);

#define RECORD Cell
static const Field cell_fields[] = {ID("path", key.path, paths),
                                    OPTIONAL("origin", key.origin, paths),
                                    OPTIONAL("comm", key.comm, comms),
                                    OPTIONAL("region", key.region, regions),
                                    PARTNER(key.partner),
                                    FIELD("size", FIELD_BELOW, key.size, SIZE_COUNT),
                                    THREAD(key.thread),
                                    CALL_QUANTITIES(AS_CALL_FIELD)};
_Static_assert(LENGTH(cell_fields) <= MOST_ROW_FIELDS, "cells have the longest rows");
#undef RECORD

#define RECORD Sample
static const Field sample_fields[] = {
    ID("path", path, paths),
    COUNT(time_ns),
    SAMPLE_QUANTITIES(AS_SAMPLE_FIELD) OPTIONAL("before", before, paths),
    FIELD("span", FIELD_BELOW, span, SPAN_BINS),
    FIELD("waited", FIELD_BELOW, waited, WAITED_BINS),
    OPTIONAL("region", region, regions),
    THREAD(thread),
    {"operation", FIELD_BELOW, offsetof(Sample, work), WORK_COUNT, .optional = true},
    FILE_ID(file),
};
#undef RECORD

#define RECORD Thread
static const Field thread_fields[] = {
    THREAD(thread),
    SIGNED(id),
    COUNT(watched_ns),
    COUNT(cpu_ns),
    OPTIONAL("last_path", last_path, paths),
    COUNT(age_ns),
    COUNT(for_ns),
    SIGNED(system_call),
    OPTIONAL("fault", fault, paths),
    OPTIONAL("common_path", common_path, paths),
    COUNT(stretch_ns),
    FILE_ID(file),
    {"worker", FIELD_BOOL, offsetof(Thread, is_worker), .optional = true},
};
#undef RECORD

#define RECORD Reading
static const Field reading_fields[] = {
    COUNT(at_ns),          COUNT(mpi_ns),         COUNT(calls),      COUNT(bytes_sent),
    COUNT(bytes_received), COUNT(resident_bytes), COUNT(peak_bytes), COUNT(paused_ns),
};
#undef RECORD

#define RECORD LongCall
static const Field long_call_fields[] = {
    COUNT(started_at), COUNT(time_ns), ID("path", path, paths), OPTIONAL("comm", comm, comms),
    PARTNER(partner),
};
#undef RECORD

#define RECORD RegionTotals
static const Field region_total_fields[] = {ID("region", region, regions), UNSIGNED(threads),
                                            REGION_QUANTITIES(AS_REGION_FIELD)};
#undef RECORD

#define RECORD Position
static const Field position_fields[] = {
    FIELD("activity", FIELD_BELOW, state, THREAD_POLLING + 1),
    COUNT(for_ns),
    OPTIONAL("path", path, paths),
    OPTIONAL("comm", comm, comms),
    PARTNER(partner),
    SIGNED(tag),
    THREAD(thread),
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

#define RECORD Overlap
static const Field overlap_fields[] = {THREAD(thread), COUNT(timed_ns), COUNT(held_ns),
                                       COUNT(alone_ns)};
#undef RECORD

#define RECORD RegionCount
static const Field count_fields[] = {
    ID("counter", counter, counters),
    OPTIONAL("region", region, regions),
    FIELD("count", FIELD_COUNT, outside.count, 0),
    FIELD("enabled_ns", FIELD_COUNT, outside.enabled_ns, 0),
    FIELD("mpi_count", FIELD_COUNT, in_mpi.count, 0),
    FIELD("mpi_enabled_ns", FIELD_COUNT, in_mpi.enabled_ns, 0),
    FIELD("missed_ns", FIELD_COUNT, outside.missed_ns, 0),
    FIELD("mpi_missed_ns", FIELD_COUNT, in_mpi.missed_ns, 0),
};
#undef RECORD

#define ROWS(name, Record, fields, array) ELEMENT(name, Record, fields), offsetof(RankDetail, array)

/* A row leaves out the zeros and absent Ids at its end, so the rarest columns come last. */
const RowTable row_tables[] = {
    {ROWS(cells, Cell, cell_fields, cells),
     "path comm region partner size messages_sent bytes_sent messages_received bytes_received "
     "calls time_ns shortest_ns longest_ns time_squares compute_ns compute_from compute_squares "
     "origin synchronised_ns"},
    {ROWS(sample_cells, Sample, sample_fields, samples), ""},
    {ROWS(threads, Thread, thread_fields, threads), ""},
    {ROWS(readings, Reading, reading_fields, readings),
     "at_ns mpi_ns calls bytes_sent bytes_received resident_bytes"},
    {ROWS(long_calls, LongCall, long_call_fields, long_calls),
     "started_at time_ns path comm partner"},
    {ROWS(regions, RegionTotals, region_total_fields, regions),
     "region entries time_ns shortest_ns longest_ns time_squares cpu_ns peak_growth_bytes flops "
     "misnested"},
    {ROWS(positions, Position, position_fields, positions),
     "activity for_ns path comm partner tag"},
    {ROWS(pending, PendingRequest, pending_fields, pending),
     "kind awaited path comm partner tag age_ns"},
    {ROWS(collectives, CollectiveCount, collective_fields, collectives), "comm last_path entered"},
    {ROWS(events, Event, event_fields, events), "at_ns time_ns path region partner bytes thread"},
    {ROWS(counts, RegionCount, count_fields, counts), ""},
    {ROWS(overlaps, Overlap, overlap_fields, overlaps), ""},
};

#define ONE_MORE(array) +1
_Static_assert(0 RANK_DETAIL_ARRAYS(ONE_MORE) == ROW_TABLE_COUNT, "each array needs its rows");

static size_t field_named(const Element *element, const char *name, size_t length) {
    size_t index = 0;
    while (index < element->field_count &&
           (strncmp(element->fields[index].name, name, length) != 0 ||
            element->fields[index].name[length]))
        index++;
    return index;
}

bool columns_from_names(Columns *columns, const RowTable *table, const char *names) {
    const Element *element = &table->element;
    bool given[MOST_ROW_FIELDS + 1] = {0};
    columns->count = 0;
    for (size_t length; *(names += strspn(names, " ")); names += length) {
        size_t index = field_named(element, names, length = strcspn(names, " "));
        bool known = index < element->field_count;
        if (given[index] || columns->count == MOST_ROW_FIELDS)
            return false;
        given[index] = known;
        columns->fields[columns->count++] =
            known ? element->fields[index]
                  : (Field){.name = "a newer column", .type = FIELD_UNKNOWN};
    }
    columns->field_count = columns->count;
    for (size_t index = 0; index < element->field_count; index++)
        if (!given[index])
            columns->fields[columns->field_count++] = element->fields[index];
    return true;
}

Bounds field_bounds(const Field *field, const Profile *profile) {
    switch (field->type) {
    case FIELD_BOOL:
        return (Bounds){0, 1};
    case FIELD_BELOW:
        return (Bounds){0, (int64_t)field->limit - 1};
    case FIELD_PARTNER:
        return (Bounds){PARTNER_NULL, (int64_t)profile->ranks.count - 1};
    case FIELD_ID:
    case FIELD_ID_OR_ZERO:
    case FIELD_OPTIONAL_ID: {
        size_t count = *(const size_t *)((const char *)profile + field->limit);
        return (Bounds){field->type == FIELD_OPTIONAL_ID ? -1 : 0, (int64_t)count - 1};
    }
    default:
        return (Bounds){INT32_MIN, INT32_MAX};
    }
}
