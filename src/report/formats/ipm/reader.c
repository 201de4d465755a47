/* A log has a <task> for each rank. Its <region>s list totals by function, and a full log then
 * repeats them by size and partner in a <hash>. */
#include "report/formats/xml/reader.h"
#include "base/text.h"
#include "report/formats/ipm/detail.h"
#include "report/formats/ipm/mender.h"
#include "report/formats/ipm/values.h"
#include "report/model/spread.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_TEXT_BYTES = 1 << 16 };

typedef struct {
    Profile *profile;
    XmlStream *stream;
    IpmDetail *log;
    Index functions;     /* their names, by path */
    Index ranks;         /* those seen */
    VEC(Rank) summaries; /* as log->tasks */
    uint32_t rank_count;
    bool any_terse, any_other_calls;

    /* Of the element under way. */
    VEC(char) text;
    IpmEntry entry;

    /* Of the task under way. */
    bool in_task, is_full;
    IpmTask task;
    Rank rank;
    const char *host;
    Index keys;           /* of its entries */
    Index regions;        /* the Ids of those that it has totals for */
    Index region_numbers; /* as IPM counts them */
    VEC(Id) numbered;     /* by region_numbers */
    VEC(Id) open_regions; /* outermost first */
} Reader;

static const char *keep_text(Reader *reader, const char *escaped) {
    char *text = format_text("%s", escaped ? escaped : "");
    restore_bytes(text);
    const char *kept = profile_text(reader->profile, text);
    free(text);
    return kept;
}

/* Calls */

/* NO_ID for the calls of IPM's other modules, such as POSIX I/O and CUDA. */
static Id path_named(Reader *reader, const char *name) {
    if (!name || strncmp(name, "MPI_", 4) != 0) {
        reader->any_other_calls = true;
        return NO_ID;
    }
    Id path = index_add(&reader->functions, name, strlen(name));
    if (path == reader->log->traffic.count) {
        IpmCall call = ipm_call(name);
        *VEC_ADD(reader->log->traffic) = call.traffic;
        profile_path(reader->profile, profile_leaf(reader->profile, name, call.kind, call.traits),
                     NO_ID, 0);
    }
    return path;
}

static IpmEntry *find_entry(Reader *reader, IpmKey key) {
    size_t at = reader->task.first_entry + index_add(&reader->keys, &key, sizeof key);
    if (at == reader->log->entries.count)
        VEC_ADD(reader->log->entries)->key = key;
    return &reader->log->entries.items[at];
}

static void start_func(Reader *reader, const char **attributes) {
    Id region = NO_ID;
    if (reader->open_regions.count)
        region = reader->open_regions.items[reader->open_regions.count - 1];
    Id path = path_named(reader, find_attribute(attributes, "name"));
    reader->entry =
        (IpmEntry){.key = {path, region, PARTNER_NONE, SIZE_NONE},
                   .calls = (uint64_t)ipm_whole(reader->stream, attributes, "count", 0, INT64_MAX),
                   .bytes = ipm_amount(reader->stream, attributes, "bytes", 1)};
}

/* A region lists the calls of its children as well as its own, so they come off its parent's. */
static void end_func(Reader *reader, const char *text) {
    IpmEntry func = reader->entry;
    func.time_ns = ipm_parse_ns(reader->stream, &text, "the time of a <func>");
    if (func.key.path == NO_ID || reader->is_full)
        return;
    IpmEntry *sum = find_entry(reader, func.key);
    sum->calls += func.calls;
    sum->time_ns += func.time_ns;
    sum->bytes += func.bytes;
    if (func.key.region == NO_ID)
        return;
    func.key.region = reader->profile->regions.items[func.key.region].parent;
    if (func.key.region == NO_ID)
        return;
    sum = find_entry(reader, func.key);
    sum->calls = less_by(sum->calls, func.calls);
    sum->time_ns = less_by(sum->time_ns, func.time_ns);
    sum->bytes = less_by(sum->bytes, func.bytes);
}

static void start_hash(Reader *reader, const char **attributes) {
    (void)attributes;
    reader->is_full = true;
    reader->log->entries.count = reader->task.first_entry;
    index_free(&reader->keys);
}

/* IPM writes orank="0" also where it has no partner; the key tells which. */
static int32_t entry_partner(Reader *reader, const char **attributes, uint64_t bytes) {
    IpmTraffic traffic = reader->log->traffic.items[reader->entry.key.path];
    if (traffic != IPM_SENDS && traffic != IPM_RECEIVES)
        return PARTNER_NONE;
    int64_t rank = ipm_whole(reader->stream, attributes, "orank", INT32_MIN, INT32_MAX);
    if (rank)
        return rank > 0 && rank < reader->rank_count ? (int32_t)rank : PARTNER_NONE;
    const char *key = find_attribute(attributes, "key");
    if (key && strlen(key) == IPM_KEY_DIGITS)
        rank = (int64_t)(strtoul(key + IPM_KEY_DIGITS - 8, NULL, 16) & IPM_RANK_NULL);
    /* A receive whose status the program ignores is logged as 0 bytes from rank 0. */
    if (rank == IPM_RANK_ANY || (!rank && !bytes && traffic == IPM_RECEIVES))
        return PARTNER_ANY;
    return rank == IPM_RANK_NULL ? PARTNER_NULL : 0;
}

static void start_hent(Reader *reader, const char **attributes) {
    IpmEntry *entry = &reader->entry;
    *entry = (IpmEntry){.key.path = path_named(reader, find_attribute(attributes, "call"))};
    if (entry->key.path == NO_ID)
        return;
    uint64_t bytes = (uint64_t)ipm_whole(reader->stream, attributes, "bytes", 0, INT64_MAX);
    int64_t number = ipm_whole(reader->stream, attributes, "region", -1, INT32_MAX);
    Id known = index_find(&reader->region_numbers, &number, sizeof number);
    entry->key.region = known == NO_ID ? NO_ID : reader->numbered.items[known];
    entry->key.partner = entry_partner(reader, attributes, bytes);
    entry->calls = (uint64_t)ipm_whole(reader->stream, attributes, "count", 0, INT64_MAX);
    if (__builtin_mul_overflow(bytes, entry->calls, &entry->bytes))
        xml_stream_fail(reader->stream, "count times bytes does not fit in 64 bits");

    IpmTraffic traffic = reader->log->traffic.items[entry->key.path];
    bool unseen = !bytes && (traffic == IPM_SIZE_ONLY || entry->key.partner == PARTNER_ANY);
    bool sizeless = traffic == IPM_NOTHING || entry->key.partner == PARTNER_NULL || unseen;
    entry->key.size = sizeless ? SIZE_NONE : size_bin(bytes);
}

static void end_hent(Reader *reader, const char *text) {
    const IpmEntry *entry = &reader->entry;
    if (entry->key.path == NO_ID)
        return;
    IpmEntry *sum = find_entry(reader, entry->key);
    sum->time_ns += ipm_parse_ns(reader->stream, &text, "the total time of a <hent>");
    uint64_t shortest = ipm_parse_ns(reader->stream, &text, "the shortest time of a <hent>");
    uint64_t longest = ipm_parse_ns(reader->stream, &text, "the longest time of a <hent>");
    if (!sum->calls || shortest < sum->shortest_ns)
        sum->shortest_ns = shortest;
    if (longest > sum->longest_ns)
        sum->longest_ns = longest;
    sum->calls += entry->calls;
    sum->bytes += entry->bytes;
}

/* Regions */

static void add_region_totals(Reader *reader, Id region, const char **attributes) {
    size_t at = reader->task.first_region + index_add(&reader->regions, &region, sizeof region);
    if (at == reader->log->regions.count)
        VEC_ADD(reader->log->regions)->region = region;
    RegionTotals *totals = &reader->log->regions.items[at];
    totals->entries += ipm_amount(reader->stream, attributes, "nexits", 1);
    totals->time_ns += ipm_time(reader->stream, attributes, "wtime");
    totals->cpu_ns += ipm_time(reader->stream, attributes, "utime");
    totals->cpu_ns += ipm_time(reader->stream, attributes, "stime");
}

static void start_region(Reader *reader, const char **attributes) {
    const char *label = keep_text(reader, find_attribute(attributes, "label"));
    size_t depth = reader->open_regions.count;
    Id region = NO_ID;
    if (strcmp(label, IPM_NO_REGION) != 0) {
        Id parent = depth ? reader->open_regions.items[depth - 1] : NO_ID;
        region = profile_region(reader->profile, parent, label);
        if (ipm_amount(reader->stream, attributes, "nexits", 1) ||
            ipm_time(reader->stream, attributes, "wtime"))
            add_region_totals(reader, region, attributes);
    }
    *VEC_ADD(reader->open_regions) = region;

    int64_t number = (int64_t)reader->numbered.count;
    if (find_attribute(attributes, "id"))
        number = ipm_whole(reader->stream, attributes, "id", -1, INT32_MAX);
    if (index_add(&reader->region_numbers, &number, sizeof number) == reader->numbered.count)
        *VEC_ADD(reader->numbered) = region;
}

static void end_region(Reader *reader, const char *text) {
    (void)text;
    reader->open_regions.count--;
}

/* Tasks */

static void start_perf(Reader *reader, const char **attributes) {
    reader->rank.wall_ns = ipm_time(reader->stream, attributes, "wtime");
    reader->rank.user_ns = ipm_time(reader->stream, attributes, "utime");
    reader->rank.system_ns = ipm_time(reader->stream, attributes, "stime");
    reader->rank.peak_resident_bytes = ipm_amount(reader->stream, attributes, "gbyte", 0x1p30);
}

static void end_host(Reader *reader, const char *text) { reader->host = keep_text(reader, text); }

static void start_cmdline(Reader *reader, const char **attributes) {
    const char *path = keep_text(reader, find_attribute(attributes, "realpath"));
    reader->rank.program = profile_text(reader->profile, basename(path));
}

static void end_cmdline(Reader *reader, const char *text) {
    while (reader->text.count && reader->text.items[reader->text.count - 1] == ' ')
        reader->text.items[--reader->text.count] = 0;
    reader->rank.command = keep_text(reader, text);
}

static void start_task(Reader *reader, const char **attributes) {
    uint32_t count = (uint32_t)ipm_whole(reader->stream, attributes, "mpi_size", 1, MOST_RANKS);
    int32_t rank =
        (int32_t)ipm_whole(reader->stream, attributes, "mpi_rank", 0, (int64_t)count - 1);
    if (reader->in_task)
        xml_stream_fail(reader->stream, "a <task> starts within another");
    if (index_add(&reader->ranks, &rank, sizeof rank) != reader->log->tasks.count ||
        (reader->rank_count && count != reader->rank_count))
        xml_stream_fail(reader->stream, "the log holds more than one job");
    reader->rank_count = count;
    reader->in_task = true;
    reader->is_full = false;
    reader->task = (IpmTask){.rank = rank,
                             .first_entry = reader->log->entries.count,
                             .first_region = reader->log->regions.count};
    const char *empty = reader->host = keep_text(reader, "");
    reader->rank =
        (Rank){.state = RANK_FINALIZED,
               .pid = (int32_t)(ipm_amount(reader->stream, attributes, "pid", 1) % INT32_MAX),
               .program = empty,
               .command = empty,
               .cpus = empty,
               .threads = 1,
               .started_at = ipm_time(reader->stream, attributes, "stamp_init")};
    const char *version = find_attribute(attributes, "ipm_version");
    reader->profile->producer = keep_text(reader, brief("IPM %s", version ? version : "").text);
}

static void forget_task(Reader *reader) {
    index_free(&reader->keys);
    index_free(&reader->regions);
    index_free(&reader->region_numbers);
    reader->numbered.count = 0;
    reader->in_task = false;
}

static void end_task(Reader *reader, const char *text) {
    (void)text;
    IpmDetail *log = reader->log;
    size_t kept = reader->task.first_entry;
    for (size_t i = kept; i < log->entries.count; i++) {
        const IpmEntry *entry = &log->entries.items[i];
        if (!entry->calls)
            continue;
        bool is_init = path_leaf(reader->profile, entry->key.path)->kind == KIND_INIT;
        *(is_init ? &reader->rank.init_ns : &reader->rank.mpi_ns) += entry->time_ns;
        reader->rank.calls += entry->calls;
        log->entries.items[kept++] = *entry;
    }
    log->entries.count = kept;
    reader->task.entry_count = kept - reader->task.first_entry;
    reader->task.region_count = log->regions.count - reader->task.first_region;
    reader->rank.node = profile_node(reader->profile, reader->host);
    *VEC_ADD(log->tasks) = reader->task;
    *VEC_ADD(reader->summaries) = reader->rank;
    reader->any_terse |= !reader->is_full;
    forget_task(reader);
}

/* The document */

typedef struct {
    const char *name;
    void (*start)(Reader *reader, const char **attributes);
    void (*end)(Reader *reader, const char *text);
} Handler;

/* The most common come first. Other elements hold nothing that a profile has a place for. */
static const Handler handlers[] = {
    {"hent", start_hent, end_hent},
    {"func", start_func, end_func},
    {"region", start_region, end_region},
    {"task", start_task, end_task},
    {"hash", start_hash, NULL},
    {"perf", start_perf, NULL},
    {"host", NULL, end_host},
    {"cmdline", start_cmdline, end_cmdline},
};

static const Handler *handler_for(const char *element) {
    for (size_t i = 0; i < sizeof handlers / sizeof *handlers; i++)
        if (!strcmp(element, handlers[i].name))
            return &handlers[i];
    return NULL;
}

static void on_start(void *context, const char *element, const char **attributes) {
    Reader *reader = context;
    const Handler *handler = handler_for(element);
    reader->text.count = 0;
    if (handler && !reader->in_task && handler->start != start_task)
        xml_stream_fail(reader->stream, "<%s> is outside any <task>", element);
    else if (handler && handler->start)
        handler->start(reader, attributes);
    else if (!strcmp(element, "taskcopy"))
        xml_stream_fail(reader->stream, "IPM's clustered logs cannot be read");
}

static void on_text(void *context, const char *text, size_t length) {
    Reader *reader = context;
    size_t at = reader->text.count;
    if (at + length > MOST_TEXT_BYTES)
        length = MOST_TEXT_BYTES - at;
    memcpy(reader->text.items + at, text, length);
    reader->text.count += length;
}

static void on_end(void *context, const char *element) {
    Reader *reader = context;
    const Handler *handler = handler_for(element);
    reader->text.items[reader->text.count] = 0;
    if (handler && handler->end)
        handler->end(reader, reader->text.items);
    /* IPM does not shorten a file that it writes over, so the rest of an older log may follow. */
    if (!handler && !strcmp(element, IPM_ROOT))
        xml_stream_pause(reader->stream);
}

static void describe_limits(const Reader *reader, bool is_whole) {
    Profile *profile = reader->profile;
    profile->absent = ABSENT_THREADS | ABSENT_PATHS | ABSENT_COMMS | ABSENT_WAITING |
                      ABSENT_COMPUTE | ABSENT_SPREAD | ABSENT_COST | ABSENT_INIT;
    if (reader->any_terse)
        profile->absent |= ABSENT_PARTNERS | ABSENT_SIZES | ABSENT_EXTREMES;
    profile_note(profile, "Bytes are approximate: IPM rounds sizes down, takes the posted size of "
                          "a nonblocking receive, and keeps one size for a collective.");
    profile_note(profile,
                 "IPM does not time MPI_Init or MPI_Finalize, and does not see the "
                 "traffic of persistent requests or of receives that ignore their status.");
    if (reader->any_other_calls)
        profile_note(profile, "The log's calls from outside MPI, such as POSIX I/O, are left out.");
    if (!is_whole)
        profile_note(profile, "The log is truncated: the ranks past the cut are missing.");
}

static bool finish(Reader *reader, bool is_whole) {
    Profile *profile = reader->profile;
    if (!reader->log->tasks.count)
        return is_whole && profile_fail(profile, "%s: the log has no <task>", profile->location);
    if (!is_whole && !xml_stream_is_truncated(reader->stream))
        return false;
    VEC_GROW(profile->ranks, reader->rank_count);
    for (size_t i = 0; i < reader->log->tasks.count; i++)
        profile->ranks.items[reader->log->tasks.items[i].rank] = reader->summaries.items[i];
    describe_limits(reader, is_whole);
    return true;
}

bool ipm_read(Profile *profile, XmlStream *stream) {
    static const XmlHandlers document = {on_start, on_end, on_text};
    Reader reader = {.profile = profile, .stream = stream, .log = allocate(1, sizeof(IpmDetail))};
    profile->source = ipm_detail_source(reader.log);
    VEC_GROW(reader.text, MOST_TEXT_BYTES + 1);
    reader.text.count = 0;
    Mender mender = {0};
    xml_stream_filter(stream, mender_read, &mender);
    bool read = finish(&reader, xml_stream_parse(stream, &document, &reader));

    xml_stream_free(stream);
    mender_free(&mender);
    forget_task(&reader);
    index_free(&reader.functions);
    index_free(&reader.ranks);
    free(reader.summaries.items);
    free(reader.text.items);
    free(reader.numbered.items);
    free(reader.open_regions.items);
    return read;
}
