/* Reads the part of the XML that the ranks share. An element may only name earlier ones. */
#include "report/formats/xml/reader.h"
#include "report/formats/xml/xml.h"

#include <stdlib.h>
#include <string.h>

typedef VEC(uint16_t) Depths;

typedef struct {
    Profile *profile;
    XmlStream *stream;
    RowLayout *layout;
    uint32_t declared_ranks;
    size_t entries;
    int depth;
    const Element *open; /* the child of the root that is being read */
    Id id;               /* its id attribute */
    VEC(CommandRecord) commands;
    VEC(RankRun) runs; /* of the open group, which has `members` so far */
    int64_t members;
    Depths stack_depths, region_depths;
} Tables;

typedef union {
    const char *text;
    CommandRecord command;
    Machine machine;
    RankRecord rank;
    Leaf function;
    Module module;
    Frame frame;
    Symbol symbol;
    Stack stack;
    Path path;
    RankRun run;
    Comm comm;
    Region region;
    File file;
    Floor floor;
    ColumnsRecord columns;
} AnyRecord;

/* Each of these adds an entry to the profile and gives its Id, if it has one. */

static Id add_setting(Tables *tables, const AnyRecord *entry) {
    *VEC_ADD(tables->profile->settings) = entry->text;
    return NO_ID;
}

static Id add_note(Tables *tables, const AnyRecord *entry) {
    profile_note(tables->profile, entry->text);
    return NO_ID;
}

static Id add_node(Tables *tables, const AnyRecord *entry) {
    return profile_node(tables->profile, entry->text);
}

static Id add_machine(Tables *tables, const AnyRecord *entry) {
    profile_machine(tables->profile, entry->machine);
    return NO_ID;
}

static Id add_counter(Tables *tables, const AnyRecord *entry) {
    if (tables->profile->counters.count == MOST_COUNTERS)
        xml_stream_fail(tables->stream, "more than the limit of %d counters", MOST_COUNTERS);
    return profile_counter(tables->profile, entry->text);
}

static Id add_command(Tables *tables, const AnyRecord *entry) {
    *VEC_ADD(tables->commands) = entry->command;
    return (Id)tables->commands.count - 1;
}

static Id add_rank(Tables *tables, const AnyRecord *entry) {
    Profile *profile = tables->profile;
    Rank rank = entry->rank.rank;
    if (profile->ranks.count == tables->declared_ranks) {
        xml_stream_fail(tables->stream, "more than the declared %u ranks", tables->declared_ranks);
    } else if (rank.state == RANK_MISSING) {
        rank.node = NO_ID;
        rank.program = rank.command = rank.cpus = profile_text(profile, "");
    } else if (entry->rank.command < tables->commands.count) {
        rank.program = tables->commands.items[entry->rank.command].program;
        rank.command = tables->commands.items[entry->rank.command].line;
    } else {
        xml_stream_fail(tables->stream, "there is no command %u", entry->rank.command);
    }
    *VEC_ADD(profile->ranks) = rank;
    return (Id)profile->ranks.count - 1;
}

static Id add_function(Tables *tables, const AnyRecord *entry) {
    const Leaf *function = &entry->function;
    return profile_leaf(tables->profile, function->name, function->kind, function->traits);
}

static Id add_module(Tables *tables, const AnyRecord *entry) {
    return profile_module(tables->profile, entry->module.path, entry->module.build_id);
}

static Id add_frame(Tables *tables, const AnyRecord *entry) {
    return profile_frame(tables->profile, entry->frame);
}

static void check_nesting(Tables *tables, size_t depth, const char *what) {
    if (depth > MOST_NESTING)
        xml_stream_fail(tables->stream, "%s are nested more than %d deep", what, MOST_NESTING);
}

static Id add_symbol(Tables *tables, const AnyRecord *entry) {
    Profile *profile = tables->profile;
    Frame *frame = &profile->frames.items[tables->id];
    if (!frame->symbol_count++)
        frame->first_symbol = (Id)profile->symbols.count;
    *VEC_ADD(profile->symbols) = entry->symbol;
    check_nesting(tables, frame->symbol_count, "inlined calls");
    return NO_ID;
}

static size_t add_depth(Depths *depths, Id parent) {
    uint16_t depth = parent == NO_ID ? 1 : depths->items[parent] + 1;
    return *VEC_ADD(*depths) = depth;
}

static Id add_stack(Tables *tables, const AnyRecord *entry) {
    check_nesting(tables, add_depth(&tables->stack_depths, entry->stack.caller), "stacks");
    return profile_stack(tables->profile, entry->stack.caller, entry->stack.frame);
}

static Id add_path(Tables *tables, const AnyRecord *entry) {
    const Path *path = &entry->path;
    Id id = profile_path(tables->profile, path->leaf, path->stack, path->flags);
    profile_raise_path(tables->profile, id, path->most_work_ns, path->most_jitter_ns);
    return id;
}

/* A group is added at its end, once its runs are known. */
static Id begin_group(Tables *tables, const AnyRecord *entry) {
    (void)entry;
    tables->runs.count = 0;
    tables->members = 0;
    return (Id)tables->profile->groups.count;
}

static Id add_run(Tables *tables, const AnyRecord *entry) {
    RankRun run = entry->run;
    int64_t ranks = tables->declared_ranks;
    int64_t last = run.first + (int64_t)run.stride * ((int64_t)run.count - 1);
    bool inside = run.first >= 0 && run.first < ranks && last >= 0 && last < ranks &&
                  (run.stride || run.count == 1);
    tables->members += run.count;
    if (run.count < 1 || tables->members > MOST_RANKS || !(inside || run.first == PARTNER_OUTSIDE))
        xml_stream_fail(tables->stream, "a group has ranks that are not in the job");
    *VEC_ADD(tables->runs) = run;
    return NO_ID;
}

static Id add_comm(Tables *tables, const AnyRecord *entry) {
    const Comm *comm = &entry->comm;
    Id id = profile_comm(tables->profile, comm->group, comm->remote_group, comm->ordinal);
    tables->profile->comms.items[id] = *comm;
    return id;
}

static Id add_region(Tables *tables, const AnyRecord *entry) {
    check_nesting(tables, add_depth(&tables->region_depths, entry->region.parent), "regions");
    return profile_region(tables->profile, entry->region.parent, entry->region.name);
}

static Id add_file(Tables *tables, const AnyRecord *entry) {
    return profile_file(tables->profile, entry->file.name);
}

static Id add_floor(Tables *tables, const AnyRecord *entry) {
    profile_lower_floor(tables->profile, entry->floor.key, entry->floor.shortest_ns);
    return NO_ID;
}

const RowTable *row_table_named(const RowLayout *layout, const char *name) {
    if (layout->version == 1 && !strcmp(name, "samples"))
        name = "readings";
    for (const RowTable *table = row_tables; table < row_tables + ROW_TABLE_COUNT; table++)
        if (!strcmp(table->element.name, name))
            return table;
    return NULL;
}

static void declare_columns(Tables *tables, const RowTable *table, const char *names) {
    Columns *columns = &tables->layout->columns[table - row_tables];
    const char *name = table->element.name;
    if (columns->field_count || !columns_from_names(columns, table, names))
        xml_stream_fail(tables->stream, "the columns of <%s> repeat, or are more than %d", name,
                        MOST_ROW_FIELDS);
    for (size_t i = 0; i < columns->field_count; i++) {
        const Field *field = &columns->fields[i];
        if (field->type == FIELD_UNKNOWN)
            note_newer_quantities(tables->profile);
        else if (i >= columns->count && field->quantity)
            tables->profile->lacking |= UINT64_C(1) << field->quantity;
        else if (i >= columns->count && columns->count && !field->optional &&
                 tables->layout->version > 1)
            xml_stream_fail(tables->stream, "<%s> lacks the column %s", name, field->name);
    }
}

static Id add_columns(Tables *tables, const AnyRecord *entry) {
    const RowTable *table = row_table_named(tables->layout, entry->columns.of);
    if (table) {
        declare_columns(tables, table, entry->columns.names);
    } else {
        index_add(&tables->layout->newer_tables, entry->columns.of, strlen(entry->columns.of));
        note_newer_quantities(tables->profile);
    }
    return NO_ID;
}

/* Format 1 had fixed columns, and summed the cells of a rank's threads. */
static void assume_version_1(Tables *tables) {
    for (const RowTable *table = row_tables; table < row_tables + ROW_TABLE_COUNT; table++)
        declare_columns(tables, table, table->order);
    tables->profile->absent |= ABSENT_THREADS;
}

typedef struct {
    const Element *element;
    const Element *parent; /* NULL for the root */
    Id (*add)(Tables *tables, const AnyRecord *entry);
} Rule;

static const Rule rules[] = {
    {&rank_element, NULL, add_rank},         {&stack_element, NULL, add_stack},
    {&frame_element, NULL, add_frame},       {&symbol_element, &frame_element, add_symbol},
    {&path_element, NULL, add_path},         {&group_element, NULL, begin_group},
    {&run_element, &group_element, add_run}, {&comm_element, NULL, add_comm},
    {&floor_element, NULL, add_floor},       {&node_element, NULL, add_node},
    {&function_element, NULL, add_function}, {&module_element, NULL, add_module},
    {&region_element, NULL, add_region},     {&command_element, NULL, add_command},
    {&setting_element, NULL, add_setting},   {&note_element, NULL, add_note},
    {&file_element, NULL, add_file},         {&columns_element, NULL, add_columns},
    {&machine_element, NULL, add_machine},   {&counter_element, NULL, add_counter},
};

static const Rule *find_rule(const Tables *tables, const char *name) {
    for (const Rule *rule = rules; rule < rules + sizeof rules / sizeof *rules; rule++)
        if (!strcmp(rule->element->name, name))
            return rule->parent == tables->open && tables->depth == 2 + !!rule->parent ? rule
                                                                                       : NULL;
    return NULL;
}

static void refuse_id(Tables *tables, const Element *element) {
    xml_stream_fail(tables->stream, "<%s id=\"%u\"> is out of order, or repeats an earlier one",
                    element->name, tables->id);
}

static bool is_missing_rank(const Element *element, const char **attributes) {
    const char *state = element == &rank_element ? find_attribute(attributes, "state") : NULL;
    return state && !strcmp(state, "missing");
}

static void read_entry(Tables *tables, const Rule *rule, const char **attributes) {
    const Element *element = rule->element;
    AnyRecord entry;
    memset(&entry, 0, sizeof entry);
    if (!is_missing_rank(element, attributes) &&
        !read_record(tables->stream, tables->profile, element, attributes, "id", &entry))
        return;
    if (!rule->parent)
        tables->open = element;
    Id id = rule->add(tables, &entry);
    if (id != NO_ID && read_count(tables->stream, attributes, "id", MOST_ENTRIES, &tables->id) &&
        id != tables->id)
        refuse_id(tables, element);
}

static void read_root(Tables *tables, const char **attributes) {
    Profile *profile = tables->profile;
    uint32_t version;
    RootRecord root = {0};
    if (!read_count(tables->stream, attributes, "version", UINT32_MAX, &version))
        return;
    if (!version || version > XML_FORMAT_VERSION) {
        xml_stream_fail(tables->stream,
                        "the profile has format version %u, and this mpiprof reads up to %d%s",
                        version, XML_FORMAT_VERSION, version ? ": use a newer mpiprof" : "");
        return;
    }
    if (!read_record(tables->stream, profile, &root_element, attributes, "version", &root))
        return;
    if (root.ranks < 1 || root.ranks > MOST_RANKS)
        xml_stream_fail(tables->stream, "%u ranks is not within the limits of 1 to %d", root.ranks,
                        MOST_RANKS);
    tables->declared_ranks = root.ranks;
    profile->producer = root.producer;
    profile->mpi_library = root.mpi_library;
    profile->flags = root.flags;
    profile->absent = root.absent;
    tables->layout->version = version;
    if (version == 1)
        assume_version_1(tables);
}

static void finish_tables(Tables *tables) {
    if (tables->profile->ranks.count == tables->declared_ranks)
        xml_stream_pause(tables->stream);
    else
        xml_stream_fail(tables->stream, "only %zu of the %u ranks are listed",
                        tables->profile->ranks.count, tables->declared_ranks);
}

static void on_start(void *context, const char *name, const char **attributes) {
    Tables *tables = context;
    tables->depth++;
    const Rule *rule = find_rule(tables, name);
    if (++tables->entries > MOST_ENTRIES)
        xml_stream_fail(tables->stream, "more than the limit of %d entries", MOST_ENTRIES);
    else if (rule)
        read_entry(tables, rule, attributes);
    else if (tables->depth == 1)
        read_root(tables, attributes);
    else if (tables->depth == 2 && !strcmp(name, "details"))
        finish_tables(tables);
    else
        xml_stream_fail(tables->stream, "unexpected element <%.40s>", name);
}

static void on_end(void *context, const char *name) {
    Tables *tables = context;
    /* Expat reports the end of an empty <details/> before it pauses. */
    if (--tables->depth == 0 || !strcmp(name, "details"))
        xml_stream_fail(tables->stream, "the ranks' details are missing");
    if (tables->depth != 1)
        return;
    /* An empty group has no runs, and so no array. */
    if (tables->open == &group_element && profile_group(tables->profile, tables->runs.items,
                                                        (uint32_t)tables->runs.count) != tables->id)
        refuse_id(tables, &group_element);
    tables->open = NULL;
}

static void on_text(void *context, const char *text, size_t length) {
    expect_no_text(((Tables *)context)->stream, text, length);
}

bool read_tables(XmlStream *stream, Profile *profile, RowLayout *layout) {
    static const XmlHandlers handlers = {on_start, on_end, on_text};
    Tables tables = {.profile = profile, .stream = stream, .layout = layout};
    bool read = xml_stream_parse(stream, &handlers, &tables);
    free(tables.commands.items);
    free(tables.runs.items);
    free(tables.stack_depths.items);
    free(tables.region_depths.items);
    return read;
}
