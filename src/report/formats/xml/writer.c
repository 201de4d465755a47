#include "base/text.h"
#include "report/formats/xml/numbers.h"
#include "report/formats/xml/xml.h"
#include "report/model/scan.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

_Static_assert((int)MOST_ROW_BYTES <= (int)SINK_ROOM, "a row is formatted in place");

struct XmlWriter {
    const Profile *profile;
    Sink *out;
    bool abbreviates;
    uint64_t ranks, rows;
    Cell *totals; /* by function */
    Columns columns[ROW_TABLE_COUNT];
};

/* Of the schema's own, which are short. They are also many, and stdio would take most of the time.
 */
static inline char *put_word(char *to, const char *word) {
    while (*word)
        *to++ = *word++;
    return to;
}

static void put_markup(Sink *out, const char *markup) {
    sink_advance(out, put_word(out->next, markup));
}

static bool needs_escapes(const char *text) {
    for (; *text; text++)
        if (*text < ' ' || *text > '~' || *text == '&' || *text == '<' || *text == '>' ||
            *text == '"' || *text == '\\')
            return true;
    return false;
}

static void put_text(Sink *out, const char *text) {
    if (!needs_escapes(text)) {
        sink_put(out, text, strlen(text));
        return;
    }
    char *escaped = NULL;
    size_t length;
    FILE *stream = open_memstream(&escaped, &length);
    if (!stream)
        out_of_memory();
    put_xml(stream, text);
    if (ferror(stream) | fclose(stream) || !escaped)
        out_of_memory();
    sink_put(out, escaped, length);
    free(escaped);
}

static char *put_flags(char *to, const Field *field, unsigned flags) {
    const char *separator = "";
    for (size_t bit = 0; bit < field->limit; bit++)
        if (flags >> bit & 1) {
            to = put_word(put_word(to, separator), field->words[bit]);
            separator = " ";
        }
    return to;
}

static void put_attribute(Sink *out, const Field *field, const void *record) {
    const void *at = (const char *)record + field->offset;
    if ((field->type == FIELD_OPTIONAL_ID && *(const Id *)at == NO_ID) ||
        (field->optional &&
         (field->type == FIELD_COUNT ? !*(const uint64_t *)at : !*(const unsigned *)at)))
        return;
    char *to = put_word(put_word(put_word(out->next, " "), field->name), "=\"");
    switch (field->type) {
    case FIELD_TEXT:
        sink_advance(out, to);
        put_text(out, *(const char *const *)at);
        to = out->next;
        break;
    case FIELD_HEX:
        to += sprintf(to, "0x%" PRIx64, *(const uint64_t *)at);
        break;
    case FIELD_WORD:
        to = put_word(to, field->words[*(const unsigned *)at]);
        break;
    case FIELD_FLAGS:
        to = put_flags(to, field, *(const unsigned *)at);
        break;
    default:
        to = format_field(to, field, record);
    }
    sink_advance(out, put_word(to, "\""));
}

static void put_attributes(Sink *out, const Element *element, const void *record) {
    for (size_t i = 0; i < element->field_count; i++)
        put_attribute(out, &element->fields[i], record);
}

/* Starts a tag. With a `counter`, it has an attribute of that name first. */
static void open_tag(Sink *out, const char *name, const char *counter, uint64_t count) {
    sink_advance(out, put_word(put_word(out->next, "<"), name));
    if (counter)
        put_attribute(out, &(Field){.name = counter, .type = FIELD_COUNT}, &count);
}

/* `end` closes the tag. */
static void put_tag(Sink *out, const Element *element, Id id, const void *record, const char *end) {
    open_tag(out, element->name, id == NO_ID ? NULL : "id", id);
    put_attributes(out, element, record);
    put_markup(out, end);
}

#define PUT_TABLE(element, table, numbered)                                                        \
    for (Id id = 0; id < profile->table.count; id++)                                               \
    put_tag(out, &(element), (numbered) ? id : NO_ID, &profile->table.items[id], "/>\n")

static Id command_of(Index *commands, const Rank *rank) {
    CommandRecord command = {rank->program, rank->command};
    return index_add(commands, &command, sizeof command);
}

static void put_ranks(Sink *out, const Profile *profile) {
    Index commands = {0};
    VEC_EACH (rank, profile->ranks)
        if (rank->state != RANK_MISSING)
            command_of(&commands, rank);
    for (Id id = 0; id < index_count(&commands); id++)
        put_tag(out, &command_element, id, index_key(&commands, id), "/>\n");
    for (Id id = 0; id < profile->ranks.count; id++) {
        const Rank *rank = &profile->ranks.items[id];
        open_tag(out, rank_element.name, "id", id);
        if (rank->state != RANK_MISSING)
            put_attributes(out, &rank_element, &(RankRecord){*rank, command_of(&commands, rank)});
        put_markup(out, rank->state == RANK_MISSING ? " state=\"missing\"/>\n" : "/>\n");
    }
    index_free(&commands);
}

static void put_frames(Sink *out, const Profile *profile) {
    for (Id id = 0; id < profile->frames.count; id++) {
        const Frame *frame = &profile->frames.items[id];
        put_tag(out, &frame_element, id, frame, ">");
        for (uint32_t i = 0; i < frame->symbol_count; i++)
            put_tag(out, &symbol_element, NO_ID, &profile->symbols.items[frame->first_symbol + i],
                    "/>");
        put_markup(out, "</frame>\n");
    }
}

static void put_groups(Sink *out, const Profile *profile) {
    for (Id id = 0; id < profile->groups.count; id++) {
        const Group *group = &profile->groups.items[id];
        put_tag(out, &group_element, id, group, ">");
        for (uint32_t i = 0; i < group->run_count; i++)
            put_tag(out, &run_element, NO_ID, &group->runs[i], "/>");
        put_markup(out, "</group>\n");
    }
}

/* Those of format 1 keep their places. A quantity that the profile lacks is left out. */
static void choose_columns(const Profile *profile, const RowTable *table, Columns *columns) {
    columns_from_names(columns, table, table->order);
    columns->count = 0;
    for (size_t i = 0; i < columns->field_count; i++)
        if (!profile_lacks(profile, columns->fields[i].quantity))
            columns->fields[columns->count++] = columns->fields[i];
}

static void put_columns(Sink *out, const RowTable *table, const Columns *columns) {
    char *to = out->next + sprintf(out->next, "<columns of=\"%s\" names=\"", table->element.name);
    for (size_t i = 0; i < columns->count; i++)
        to = put_word(put_word(to, i ? " " : ""), columns->fields[i].name);
    sink_advance(out, put_word(to, "\"/>\n"));
}

XmlWriter *xml_writer_new(const Profile *profile, Sink *sink, bool abbreviates) {
    XmlWriter *writer = allocate(1, sizeof *writer);
    writer->profile = profile;
    writer->out = sink;
    writer->abbreviates = abbreviates;
    writer->totals = allocate(profile->leaves.count, sizeof *writer->totals);
    for (size_t i = 0; i < ROW_TABLE_COUNT; i++)
        choose_columns(profile, &row_tables[i], &writer->columns[i]);
    return writer;
}

void xml_writer_free(XmlWriter *writer) {
    if (writer)
        free(writer->totals);
    free(writer);
}

void xml_write_head(XmlWriter *writer) {
    const Profile *profile = writer->profile;
    Sink *out = writer->out;
    /* UTF-8 is the default. Naming it would make the file wrong once saved as UTF-16. */
    put_markup(out, "<?xml version=\"1.0\"?>\n");
    open_tag(out, XML_ROOT, "version", XML_FORMAT_VERSION);
    RootRecord root = {profile->producer, profile->mpi_library, (uint32_t)profile->ranks.count,
                       profile->flags, profile->absent};
    put_attributes(out, &root_element, &root);
    put_markup(out, ">\n");
    PUT_TABLE(setting_element, settings, false);
    PUT_TABLE(note_element, notes, false);
    PUT_TABLE(node_element, nodes, true);
    PUT_TABLE(machine_element, machines, false);
    put_ranks(out, profile);
    PUT_TABLE(function_element, leaves, true);
    PUT_TABLE(module_element, modules, true);
    put_frames(out, profile);
    PUT_TABLE(stack_element, stacks, true);
    PUT_TABLE(path_element, paths, true);
    put_groups(out, profile);
    PUT_TABLE(comm_element, comms, true);
    PUT_TABLE(region_element, regions, true);
    PUT_TABLE(counter_element, counters, true);
    PUT_TABLE(file_element, files, true);
    PUT_TABLE(floor_element, floors, false);
    for (size_t i = 0; i < ROW_TABLE_COUNT; i++)
        put_columns(out, &row_tables[i], &writer->columns[i]);
    put_markup(out, "<details>\n");
}

static void put_rows(XmlWriter *writer, const RowTable *table, const AnyVec *records) {
    const Element *element = &table->element;
    const Columns *columns = &writer->columns[table - row_tables];
    Sink *out = writer->out;
    open_tag(out, element->name, "rows", records->count);
    put_markup(out, ">\n");
    for (size_t i = 0; i < records->count; i++) {
        const char *record = records->items + i * element->record_bytes;
        Abbreviations signs = {0};
        if (writer->abbreviates && i)
            signs = abbreviations_for(table, columns, record - element->record_bytes, record);
        sink_advance(out, format_row(out->next, columns, record, signs));
    }
    sink_advance(out, out->next + sprintf(out->next, "</%s>\n", element->name));
    writer->rows += records->count;
}

void xml_write_rank(void *context, RankDetail *detail) {
    XmlWriter *writer = context;
    DetailRecord record = {(uint32_t)detail->rank, detail->dropped_events};
    put_tag(writer->out, &detail_element, NO_ID, &record, ">\n");
    for (const RowTable *table = row_tables; table < row_tables + ROW_TABLE_COUNT; table++)
        if (detail_array(detail, table)->count)
            put_rows(writer, table, detail_array(detail, table));
    put_markup(writer->out, "</detail>\n");
    VEC_EACH (cell, detail->cells)
        cell_add(&writer->totals[writer->profile->paths.items[cell->key.path].leaf], cell);
    writer->ranks++;
}

void xml_join_totals(XmlWriter *writer, Parcel *parcel) {
    JOIN_FIELD(parcel, writer->ranks);
    JOIN_FIELD(parcel, writer->rows);
    for (Id id = 0; id < writer->profile->leaves.count; id++)
        JOIN_FIELD(parcel, writer->totals[id]);
}

uint64_t xml_rows_written(const XmlWriter *writer) { return writer->rows; }

static void put_total(Sink *out, const Profile *profile, const TotalRecord *total) {
    open_tag(out, total_element.name, NULL, 0);
    for (size_t i = 0; i < total_element.field_count; i++)
        if (!profile_lacks(profile, total_element.fields[i].quantity))
            put_attribute(out, &total_element.fields[i], total);
    put_markup(out, "/>\n");
}

void xml_write_tail(XmlWriter *writer) {
    const Profile *profile = writer->profile;
    Sink *out = writer->out;
    put_markup(out, "</details>\n");
    put_tag(out, &totals_element, NO_ID,
            &(TotalsRecord){(uint32_t)writer->ranks, profile->report_ns}, ">\n");
    for (Id id = 0; id < profile->leaves.count; id++)
        if (profile->leaves.items[id].kind != KIND_OUTSIDE)
            put_total(out, profile,
                      &(TotalRecord){profile->leaves.items[id].name, writer->totals[id]});
    put_markup(out, "</totals>\n</" XML_ROOT ">\n");
}

bool xml_write(Profile *profile, FILE *out) {
    Sink sink = sink_new(out, NULL);
    XmlWriter *writer = xml_writer_new(profile, &sink, false);
    xml_write_head(writer);
    bool scanned = profile_scan(profile, xml_write_rank, writer);
    if (scanned)
        xml_write_tail(writer);
    sink_drain(&sink);
    xml_writer_free(writer);
    sink_free(&sink);
    return scanned;
}
