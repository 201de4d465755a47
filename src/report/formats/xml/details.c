/* Reads the ranks' detail from the XML, one rank at a time. */
#include "report/formats/xml/numbers.h"
#include "report/formats/xml/reader.h"
#include "report/formats/xml/xml.h"

#include <stdlib.h>
#include <string.h>

/* Expat reports text in small pieces, which gather in a buffer. A row must fit in it. */
enum { TEXT_BYTES = 32 << 10 };

/* Where a scan is: each place but the last two is inside the one before. */
typedef enum { IN_TABLES, IN_DETAILS, IN_DETAIL, IN_ROWS, AFTER_DETAILS, IN_TOTALS } Place;

typedef struct {
    Profile *profile;
    XmlStream *stream;
    RankVisitor *visit;
    void *context;
    Place place;
    RankDetail detail;
    uint32_t ranks_read;
    const RowTable *table; /* that is being read */
    uint32_t declared_rows;
    Bounds bounds[MOST_ROW_FIELDS];
    size_t text_bytes;
    char text[TEXT_BYTES + PARSE_PADDING];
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
    scan->place = IN_DETAIL;
}

static const RowTable *find_row_table(const char *name) {
    for (const RowTable *table = row_tables; table < row_tables + ROW_TABLE_COUNT; table++)
        if (!strcmp(table->element.name, name))
            return table;
    return NULL;
}

static void start_rows(Scan *scan, const RowTable *table, const char **attributes) {
    if (detail_array(&scan->detail, table)->count)
        xml_stream_fail(scan->stream, "a second <%s> for one rank", table->element.name);
    uint32_t most = table->offset == offsetof(RankDetail, events) ? MOST_EVENTS : MOST_ENTRIES;
    read_count(scan->stream, attributes, "rows", most, &scan->declared_rows);
    for (size_t i = 0; i < table->element.field_count; i++)
        scan->bounds[i] = field_bounds(&table->element.fields[i], scan->profile);
    scan->table = table;
    scan->place = IN_ROWS;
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
        next = parse_row(next, element, scan->bounds, rows->items + row * element->record_bytes,
                         &fault);
        if (!next && fault == element->field_count)
            return refuse_row(scan, row + 1, "it", "has too many numbers");
        if (!next)
            return refuse_row(scan, row + 1, element->fields[fault].name,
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
    if (!parse_rows(scan))
        return;
    size_t rows = detail_array(&scan->detail, scan->table)->count;
    if (scan->text_bytes || rows != scan->declared_rows)
        refuse_row(scan, rows + 1, "it", scan->text_bytes ? "has no semicolon" : "is missing");
    scan->place = IN_DETAIL;
}

static void end_detail(Scan *scan) {
    VEC_EACH (event, scan->detail.events)
        if ((event->path == NO_ID) == (event->region == NO_ID)) {
            xml_stream_fail(scan->stream, "an event must have either a path or a region");
            return;
        }
    scan->visit(scan->context, &scan->detail);
    scan->ranks_read++;
    scan->place = IN_DETAILS;
}

static void start_totals(Scan *scan, const char **attributes) {
    uint32_t ranks;
    if (read_count(scan->stream, attributes, "ranks", MOST_RANKS, &ranks) &&
        ranks != scan->ranks_read)
        xml_stream_fail(scan->stream, "there is detail for %u ranks, of the %u that were written",
                        scan->ranks_read, ranks);
    scan->place = IN_TOTALS;
}

static void on_start(void *context, const char *name, const char **attributes) {
    Scan *scan = context;
    const RowTable *table = scan->place == IN_DETAIL ? find_row_table(name) : NULL;
    if (table)
        start_rows(scan, table, attributes);
    else if (scan->place == IN_TABLES)
        scan->place = strcmp(name, "details") ? IN_TABLES : IN_DETAILS;
    else if (scan->place == IN_DETAILS && !strcmp(name, detail_element.name))
        start_detail(scan, attributes);
    else if (scan->place == AFTER_DETAILS && !strcmp(name, "totals"))
        start_totals(scan, attributes);
    else if (scan->place != IN_TOTALS || strcmp(name, total_element.name) != 0)
        xml_stream_fail(scan->stream, "unexpected element <%.40s>", name);
}

static void on_end(void *context, const char *name) {
    Scan *scan = context;
    if (scan->place == IN_ROWS)
        end_rows(scan);
    else if (scan->place == IN_DETAIL)
        end_detail(scan);
    else if (scan->place != IN_TOTALS && !strcmp(name, XML_ROOT))
        xml_stream_fail(scan->stream, "the element <totals> is missing");
    else if (scan->place == IN_DETAILS)
        scan->place = AFTER_DETAILS;
}

static void on_text(void *context, const char *text, size_t length) {
    Scan *scan = context;
    if (scan->place != IN_ROWS) {
        expect_no_text(scan->stream, text, length);
        return;
    }
    while (length) {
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
} XmlSource;

static bool scan_source(Profile *profile, void *state, RankVisitor *visit, void *context) {
    static const XmlHandlers handlers = {on_start, on_end, on_text};
    XmlSource *source = state;
    Scan *scan = allocate(1, sizeof *scan);
    *scan = (Scan){.profile = profile,
                   .stream = source->stream,
                   .visit = visit,
                   .context = context,
                   .place = source->at_details ? IN_DETAILS : IN_TABLES,
                   .detail.rank = -1};
    bool scanned = source->at_details ? xml_stream_resume(source->stream, &handlers, scan)
                                      : xml_stream_parse(source->stream, &handlers, scan);
    source->at_details = false;
    rank_detail_free(&scan->detail);
    free(scan);
    return scanned;
}

static void close_source(void *state) {
    xml_stream_free(((XmlSource *)state)->stream);
    free(state);
}

bool xml_read(Profile *profile, XmlStream *stream) {
    XmlSource *source = allocate(1, sizeof *source);
    *source = (XmlSource){stream, true};
    profile->source = (DetailSource){scan_source, close_source, source};
    return read_tables(stream, profile);
}
