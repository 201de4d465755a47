#include "base/text.h"
#include "report/formats/xml/numbers.h"
#include "report/formats/xml/xml.h"
#include "report/model/scan.h"

#include <inttypes.h>
#include <stdlib.h>

enum { ROW_BUFFER_BYTES = 64 << 10 };

struct XmlWriter {
    const Profile *profile;
    FILE *out;
    size_t ranks;
    Cell *totals; /* by function */
    Columns columns[ROW_TABLE_COUNT];
    char rows[ROW_BUFFER_BYTES];
};

static void put_flags(FILE *out, const Field *field, unsigned flags) {
    const char *separator = "";
    for (size_t bit = 0; bit < field->limit; bit++)
        if (flags >> bit & 1) {
            fprintf(out, "%s%s", separator, field->words[bit]);
            separator = " ";
        }
}

static void put_attribute(FILE *out, const Field *field, const void *record) {
    const void *at = (const char *)record + field->offset;
    if ((field->type == FIELD_OPTIONAL_ID && *(const Id *)at == NO_ID) ||
        (field->optional && !*(const unsigned *)at))
        return;
    fprintf(out, " %s=\"", field->name);
    char number[MOST_FIELD_BYTES];
    switch (field->type) {
    case FIELD_TEXT:
        put_xml(out, *(const char *const *)at);
        break;
    case FIELD_HEX:
        fprintf(out, "0x%" PRIx64, *(const uint64_t *)at);
        break;
    case FIELD_WORD:
        fputs(field->words[*(const unsigned *)at], out);
        break;
    case FIELD_FLAGS:
        put_flags(out, field, *(const unsigned *)at);
        break;
    default:
        fwrite(number, 1, (size_t)(format_field(number, field, record) - number), out);
    }
    fputc('"', out);
}

static void put_attributes(FILE *out, const Element *element, const void *record) {
    for (size_t i = 0; i < element->field_count; i++)
        put_attribute(out, &element->fields[i], record);
}

/* `end` closes the tag. */
static void put_tag(FILE *out, const Element *element, Id id, const void *record, const char *end) {
    fprintf(out, "<%s", element->name);
    if (id != NO_ID)
        fprintf(out, " id=\"%u\"", id);
    put_attributes(out, element, record);
    fputs(end, out);
}

#define PUT_TABLE(element, table, numbered)                                                        \
    for (Id id = 0; id < profile->table.count; id++)                                               \
    put_tag(out, &(element), (numbered) ? id : NO_ID, &profile->table.items[id], "/>\n")

static Id command_of(Index *commands, const Rank *rank) {
    CommandRecord command = {rank->program, rank->command};
    return index_add(commands, &command, sizeof command);
}

static void put_ranks(FILE *out, const Profile *profile) {
    Index commands = {0};
    VEC_EACH (rank, profile->ranks)
        if (rank->state != RANK_MISSING)
            command_of(&commands, rank);
    for (Id id = 0; id < index_count(&commands); id++)
        put_tag(out, &command_element, id, index_key(&commands, id), "/>\n");
    for (Id id = 0; id < profile->ranks.count; id++) {
        const Rank *rank = &profile->ranks.items[id];
        if (rank->state == RANK_MISSING)
            fprintf(out, "<rank id=\"%u\" state=\"missing\"/>\n", id);
        else
            put_tag(out, &rank_element, id, &(RankRecord){*rank, command_of(&commands, rank)},
                    "/>\n");
    }
    index_free(&commands);
}

static void put_frames(FILE *out, const Profile *profile) {
    for (Id id = 0; id < profile->frames.count; id++) {
        const Frame *frame = &profile->frames.items[id];
        put_tag(out, &frame_element, id, frame, ">");
        for (uint32_t i = 0; i < frame->symbol_count; i++)
            put_tag(out, &symbol_element, NO_ID, &profile->symbols.items[frame->first_symbol + i],
                    "/>");
        fputs("</frame>\n", out);
    }
}

static void put_groups(FILE *out, const Profile *profile) {
    for (Id id = 0; id < profile->groups.count; id++) {
        const Group *group = &profile->groups.items[id];
        put_tag(out, &group_element, id, group, ">");
        for (uint32_t i = 0; i < group->run_count; i++)
            put_tag(out, &run_element, NO_ID, &group->runs[i], "/>");
        fputs("</group>\n", out);
    }
}

/* Those of format 1 keep their places. A quantity that the profile lacks is left out. */
static void put_columns(XmlWriter *writer, const RowTable *table, Columns *columns) {
    columns_from_names(columns, table, table->order);
    columns->count = 0;
    fprintf(writer->out, "<columns of=\"%s\" names=\"", table->element.name);
    for (size_t i = 0; i < columns->field_count; i++) {
        if (profile_lacks(writer->profile, columns->fields[i].quantity))
            continue;
        fprintf(writer->out, "%s%s", columns->count ? " " : "", columns->fields[i].name);
        columns->fields[columns->count++] = columns->fields[i];
    }
    fputs("\"/>\n", writer->out);
}

XmlWriter *xml_writer_start(const Profile *profile, FILE *out) {
    XmlWriter *writer = allocate(1, sizeof *writer);
    writer->profile = profile;
    writer->out = out;
    writer->totals = allocate(profile->leaves.count, sizeof *writer->totals);

    /* UTF-8 is the default. Naming it would make the file wrong once saved as UTF-16. */
    fprintf(out, "<?xml version=\"1.0\"?>\n<" XML_ROOT " version=\"%d\"", XML_FORMAT_VERSION);
    RootRecord root = {profile->producer, profile->mpi_library, (uint32_t)profile->ranks.count,
                       profile->flags, profile->absent};
    put_attributes(out, &root_element, &root);
    fputs(">\n", out);
    PUT_TABLE(setting_element, settings, false);
    PUT_TABLE(note_element, notes, false);
    PUT_TABLE(node_element, nodes, true);
    put_ranks(out, profile);
    PUT_TABLE(function_element, leaves, true);
    PUT_TABLE(module_element, modules, true);
    put_frames(out, profile);
    PUT_TABLE(stack_element, stacks, true);
    PUT_TABLE(path_element, paths, true);
    put_groups(out, profile);
    PUT_TABLE(comm_element, comms, true);
    PUT_TABLE(region_element, regions, true);
    PUT_TABLE(floor_element, floors, false);
    for (size_t i = 0; i < ROW_TABLE_COUNT; i++)
        put_columns(writer, &row_tables[i], &writer->columns[i]);
    fputs("<details>\n", out);
    return writer;
}

static void put_rows(XmlWriter *writer, const RowTable *table, const AnyVec *records) {
    const Element *element = &table->element;
    fprintf(writer->out, "<%s rows=\"%zu\">\n", element->name, records->count);
    char *end = writer->rows;
    for (size_t i = 0; i < records->count; i++) {
        end = format_row(end, &writer->columns[table - row_tables],
                         records->items + i * element->record_bytes);
        if (i + 1 == records->count || end > writer->rows + ROW_BUFFER_BYTES - MOST_ROW_BYTES) {
            fwrite(writer->rows, 1, (size_t)(end - writer->rows), writer->out);
            end = writer->rows;
        }
    }
    fprintf(writer->out, "</%s>\n", element->name);
}

void xml_write_rank(void *context, RankDetail *detail) {
    XmlWriter *writer = context;
    DetailRecord record = {(uint32_t)detail->rank, detail->dropped_events};
    put_tag(writer->out, &detail_element, NO_ID, &record, ">\n");
    for (const RowTable *table = row_tables; table < row_tables + ROW_TABLE_COUNT; table++)
        if (detail_array(detail, table)->count)
            put_rows(writer, table, detail_array(detail, table));
    fputs("</detail>\n", writer->out);
    VEC_EACH (cell, detail->cells)
        cell_add(&writer->totals[writer->profile->paths.items[cell->key.path].leaf], cell);
    writer->ranks++;
}

static void put_totals(const XmlWriter *writer) {
    const Profile *profile = writer->profile;
    fprintf(writer->out, "<totals ranks=\"%zu\">\n", writer->ranks);
    for (Id id = 0; id < profile->leaves.count; id++) {
        if (profile->leaves.items[id].kind == KIND_OUTSIDE)
            continue;
        TotalRecord total = {profile->leaves.items[id].name, writer->totals[id]};
        fprintf(writer->out, "<%s", total_element.name);
        for (size_t i = 0; i < total_element.field_count; i++)
            if (!profile_lacks(profile, total_element.fields[i].quantity))
                put_attribute(writer->out, &total_element.fields[i], &total);
        fputs("/>\n", writer->out);
    }
    fputs("</totals>\n", writer->out);
}

void xml_writer_finish(XmlWriter *writer, bool whole) {
    if (whole) {
        fputs("</details>\n", writer->out);
        put_totals(writer);
        fputs("</" XML_ROOT ">\n", writer->out);
    }
    free(writer->totals);
    free(writer);
}

bool xml_write(Profile *profile, FILE *out) {
    XmlWriter *writer = xml_writer_start(profile, out);
    bool scanned = profile_scan(profile, xml_write_rank, writer);
    xml_writer_finish(writer, scanned);
    return scanned;
}
