/* Reads the ranks' detail from the XML, one rank at a time. */
#include "report/formats/xml/numbers.h"
#include "report/formats/xml/reader.h"
#include "report/formats/xml/xml.h"

#include <stdlib.h>
#include <string.h>

/* Expat reports text in small pieces, which gather in a buffer. A row must fit in it. */
enum { TEXT_BYTES = 32 << 10 };

/* Where a scan is: each stage but the last two is inside the one before. */
typedef enum { IN_TABLES, IN_DETAILS, IN_DETAIL, IN_ROWS, AFTER_DETAILS, IN_TOTALS } Stage;

typedef struct {
    Profile *profile;
    XmlStream *stream;
    const RowLayout *layout;
    RankVisitor *visit;
    void *context;
    Stage stage;
    RankDetail detail;
    uint32_t ranks_read;
    const RowTable *table; /* that is being read; NULL for one that is passed over */
    const Columns *columns;
    uint32_t declared_rows;
    Bounds bounds[MOST_ROW_FIELDS];
    size_t text_bytes;
    char text[TEXT_BYTES];
} Scan;

static void start_detail(Scan *scan, const char **attributes) {
    DetailRecord record = {0};
    if (!read_record(scan->stream, scan->profile, &detail_element, attributes, "", &record))
        return;
    if ((int32_t)record.rank <= scan->detail.rank ||
        scan->profile->ranks.items[record.rank].state == RANK_MISSING)
        xml_stream_fail(scan->stream, "unexpected detail for rank %u", record.rank);
    rank_detail_clear(&scan->detail);
    scan->detail.rank = (int32_t)record.rank;
    scan->detail.dropped_events = record.dropped_events;
    scan->stage = IN_DETAIL;
}

static void start_rows(Scan *scan, const RowTable *table, const char **attributes) {
    if (detail_array(&scan->detail, table)->count)
        xml_stream_fail(scan->stream, "a second <%s> for one rank", table->element.name);
    uint32_t most = table->offset == offsetof(RankDetail, events) ? MOST_EVENTS : MOST_ENTRIES;
    read_count(scan->stream, attributes, "rows", most, &scan->declared_rows);
    scan->columns = &scan->layout->columns[table - row_tables];
    if (!scan->columns->count)
        xml_stream_fail(scan->stream, "no <columns> names those of <%s>", table->element.name);
    for (size_t i = 0; i < scan->columns->count; i++)
        scan->bounds[i] = field_bounds(&scan->columns->fields[i], scan->profile);
    scan->table = table;
    scan->stage = IN_ROWS;
}

static bool refuse_row(Scan *scan, size_t row, const char *subject, const char *fault) {
    return xml_stream_fail(scan->stream, "row %zu of rank %d's <%s>: %s %s", row, scan->detail.rank,
                           scan->table->element.name, subject, fault);
}

/* Parses the whole rows in the buffer, and keeps the rest. */
static bool parse_rows(Scan *scan) {
    const Element *element = &scan->table->element;
    AnyVec *rows = detail_array(&scan->detail, scan->table);
    const char *next = scan->text, *last_end = memrchr(scan->text, ';', scan->text_bytes);
    while (last_end && next <= last_end) {
        size_t row = rows->count, fault;
        if (row == scan->declared_rows)
            return refuse_row(scan, row + 1, "it", "is more than were declared");
        rows->items =
            vec_grow(rows->items, &rows->count, &rows->capacity, row + 1, element->record_bytes);
        char *record = rows->items + row * element->record_bytes;
        next = parse_row(next, scan->columns, scan->bounds,
                         row ? record - element->record_bytes : NULL, record, &fault);
        if (!next && fault == scan->columns->count)
            return refuse_row(scan, row + 1, "it", "has too many numbers");
        if (!next)
            return refuse_row(scan, row + 1, scan->columns->fields[fault].name,
                              "is not valid or out of range");
    }
    const char *end = scan->text + scan->text_bytes;
    while (next < end && (unsigned char)*next <= ' ')
        next++;
    scan->text_bytes = (size_t)(end - next);
    memmove(scan->text, next, scan->text_bytes);
    return scan->text_bytes < TEXT_BYTES || refuse_row(scan, rows->count + 1, "it", "is too long");
}

static void end_rows(Scan *scan) {
    scan->stage = IN_DETAIL;
    if (!scan->table || !parse_rows(scan))
        return;
    size_t rows = detail_array(&scan->detail, scan->table)->count;
    if (scan->text_bytes || rows != scan->declared_rows)
        refuse_row(scan, rows + 1, "it", scan->text_bytes ? "has no semicolon" : "is missing");
    scan->table = NULL;
}

static void end_detail(Scan *scan) {
    VEC_EACH (event, scan->detail.events)
        if ((event->path == NO_ID) == (event->region == NO_ID)) {
            xml_stream_fail(scan->stream, "an event must have either a path or a region");
            return;
        }
    scan->visit(scan->context, &scan->detail);
    scan->ranks_read++;
    scan->stage = IN_DETAILS;
}

static void start_totals(Scan *scan, const char **attributes) {
    TotalsRecord totals = {0};
    if (read_record(scan->stream, scan->profile, &totals_element, attributes, "", &totals) &&
        totals.ranks != scan->ranks_read)
        xml_stream_fail(scan->stream, "there is detail for %u ranks, of the %u that were written",
                        scan->ranks_read, totals.ranks);
    scan->profile->report_ns = totals.report_ns;
    scan->stage = IN_TOTALS;
}

static void on_start(void *context, const char *name, const char **attributes) {
    Scan *scan = context;
    const RowTable *table = scan->stage == IN_DETAIL ? row_table_named(scan->layout, name) : NULL;
    if (table)
        start_rows(scan, table, attributes);
    else if (scan->stage == IN_DETAIL &&
             index_find(&scan->layout->newer_tables, name, strlen(name)) != NO_ID)
        scan->stage = IN_ROWS;
    else if (scan->stage == IN_TABLES)
        scan->stage = strcmp(name, "details") ? IN_TABLES : IN_DETAILS;
    else if (scan->stage == IN_DETAILS && !strcmp(name, detail_element.name))
        start_detail(scan, attributes);
    else if (scan->stage == AFTER_DETAILS && !strcmp(name, totals_element.name))
        start_totals(scan, attributes);
    else if (scan->stage != IN_TOTALS || strcmp(name, total_element.name) != 0)
        xml_stream_fail(scan->stream, "unexpected element <%.40s>", name);
}

static void on_end(void *context, const char *name) {
    Scan *scan = context;
    if (scan->stage == IN_ROWS)
        end_rows(scan);
    else if (scan->stage == IN_DETAIL)
        end_detail(scan);
    else if (scan->stage != IN_TOTALS && !strcmp(name, XML_ROOT))
        xml_stream_fail(scan->stream, "the element <totals> is missing");
    else if (scan->stage == IN_DETAILS)
        scan->stage = AFTER_DETAILS;
}

static void on_text(void *context, const char *text, size_t length) {
    Scan *scan = context;
    if (scan->stage != IN_ROWS) {
        expect_no_text(scan->stream, text, length);
        return;
    }
    while (scan->table && length) {
        size_t room = TEXT_BYTES - scan->text_bytes, taken = length < room ? length : room;
        memcpy(scan->text + scan->text_bytes, text, taken);
        scan->text_bytes += taken;
        text += taken;
        length -= taken;
        if (scan->text_bytes == TEXT_BYTES && !parse_rows(scan))
            return;
    }
}

typedef struct {
    XmlStream *stream;
    bool at_details; /* the stream is still paused where the tables ended */
    RowLayout layout;
} XmlSource;

static bool scan_source(Profile *profile, void *state, RankVisitor *visit, void *context) {
    static const XmlHandlers handlers = {on_start, on_end, on_text};
    XmlSource *source = state;
    Scan *scan = allocate(1, sizeof *scan);
    *scan = (Scan){.profile = profile,
                   .stream = source->stream,
                   .layout = &source->layout,
                   .visit = visit,
                   .context = context,
                   .stage = source->at_details ? IN_DETAILS : IN_TABLES,
                   .detail.rank = -1};
    bool scanned = source->at_details ? xml_stream_resume(source->stream, &handlers, scan)
                                      : xml_stream_parse(source->stream, &handlers, scan);
    source->at_details = false;
    rank_detail_free(&scan->detail);
    free(scan);
    return scanned;
}

static void close_source(void *state) {
    XmlSource *source = state;
    xml_stream_free(source->stream);
    index_free(&source->layout.newer_tables);
    free(source);
}

bool xml_read(Profile *profile, XmlStream *stream) {
    XmlSource *source = allocate(1, sizeof *source);
    source->stream = stream;
    source->at_details = true;
    profile->source = (DetailSource){scan_source, close_source, source};
    return read_tables(stream, profile, &source->layout);
}
