/* A log has a <task> for each rank. Its <region>s list totals by function, and a full log then
 * repeats them by size and partner in a <hash>. */
#include "report/formats/xml/reader.h"
#include "base/functions.h"
#include "base/text.h"
#include "report/formats/image/spool.h"
#include "report/formats/ipm/counters.h"
#include "report/formats/ipm/ipm.h"
#include "report/formats/ipm/mender.h"
#include "report/formats/ipm/values.h"
#include "report/model/counts.h"
#include "report/model/spread.h"

#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_TEXT_BYTES = 1 << 16 };

/* What the one size and one partner that IPM keeps for a call stand for. */
typedef enum {
    IPM_NOTHING,
    IPM_SIZE_ONLY, /* a wait or probe: the message is counted under another call */
    IPM_SENDS,
    IPM_RECEIVES,
    IPM_CONTRIBUTES, /* to a collective or a file */
    IPM_OBTAINS
} IpmTraffic;

typedef struct {
    Profile *profile;
    XmlStream *stream;
    Spool *spool;    /* a rank's summary comes only with its detail, so all is read at once */
    Index functions; /* their names, by path */
    VEC(IpmTraffic) traffic;    /* by path */
    Index commands;             /* their first words */
    VEC(const char *) programs; /* by commands */
    size_t tasks, tasks_with_calls, terse_tasks;
    bool any_other_calls, any_flops, any_bad_counts;

    /* Of the element under way. */
    VEC(char) text;
    Cell calls; /* all bytes count as sent until the task ends */
    const char *counter;
    uint64_t region_ns;

    /* Of the task under way. */
    bool in_task, is_full, logs_flop_rates;
    IpmCounters counters;
    RankDetail detail;
    Rank rank;
    const char *host;
    uint64_t stated_mpi_ns;
    Index keys;           /* of its cells */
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

/* The names are those for which IPM logs something other than their kind suggests. */
static IpmTraffic traffic_logged_for(const Leaf *function) {
    const char *name = function->name;
    FunctionKind kind = function->kind;
    if (!fnmatch("MPI_@(*_init|Start*|Waitsome)", name, FNM_EXTMATCH) || kind == KIND_POLL)
        return IPM_NOTHING;
    if (kind == KIND_WAIT || function->traits & TRAIT_PROBES)
        return IPM_SIZE_ONLY;
    if (kind == KIND_SEND || kind == KIND_RECEIVE || kind == KIND_POST)
        return function->traits & TRAIT_SENDS || strstr(name, "endrecv") ? IPM_SENDS : IPM_RECEIVES;
    if (!fnmatch("MPI_@(Scatter|Iscatter|File_*read)*", name, FNM_EXTMATCH))
        return IPM_OBTAINS;
    return kind == KIND_COLLECTIVE || kind == KIND_REDUCTION || strstr(name, "write")
               ? IPM_CONTRIBUTES
               : IPM_NOTHING;
}

/* NO_ID for the calls of IPM's other modules, such as POSIX I/O and CUDA. */
static Id path_named(Reader *reader, const char *name) {
    if (!name || strncmp(name, "MPI_", 4) != 0) {
        reader->any_other_calls = true;
        return NO_ID;
    }
    Id path = index_add(&reader->functions, name, strlen(name));
    if (path == reader->traffic.count) {
        const FunctionInfo *known = function_named(name);
        Id leaf = profile_leaf(reader->profile, name, known ? known->kind : KIND_LOCAL,
                               known ? known->traits : 0);
        *VEC_ADD(reader->traffic) = traffic_logged_for(&reader->profile->leaves.items[leaf]);
        profile_path(reader->profile, leaf, NO_ID, 0);
    }
    return path;
}

static Cell *cell_for(Reader *reader, CellKey key) {
    Id id = index_add(&reader->keys, &key, sizeof key);
    if (id == reader->detail.cells.count)
        VEC_ADD(reader->detail.cells)->key = key;
    return &reader->detail.cells.items[id];
}

static void start_calls(Reader *reader, const char *function, Id region) {
    reader->calls = (Cell){
        .key = {path_named(reader, function), NO_ID, NO_ID, region, PARTNER_NONE, SIZE_NONE, 0},
        .compute_from = NO_ID};
}

static Id open_region(const Reader *reader) {
    size_t depth = reader->open_regions.count;
    return depth ? reader->open_regions.items[depth - 1] : NO_ID;
}

static void start_func(Reader *reader, const char **attributes) {
    start_calls(reader, find_attribute(attributes, "name"), open_region(reader));
    reader->calls.calls = (uint64_t)ipm_whole(reader->stream, attributes, "count", 0, INT64_MAX);
    reader->calls.bytes_sent = ipm_amount(reader->stream, attributes, "bytes", 1);
}

/* A region lists the calls of its children as well as its own, so they come off its parent's. */
static void end_func(Reader *reader, const char *text) {
    Cell func = reader->calls;
    func.time_ns = ipm_parse_ns(reader->stream, &text, "the time of a <func>");
    if (func.key.path == NO_ID || reader->is_full)
        return;
    cell_add(cell_for(reader, func.key), &func);
    if (func.key.region == NO_ID)
        return;
    func.key.region = reader->profile->regions.items[func.key.region].parent;
    if (func.key.region == NO_ID)
        return;
    Cell *sum = cell_for(reader, func.key);
    sum->calls = less_by(sum->calls, func.calls);
    sum->time_ns = less_by(sum->time_ns, func.time_ns);
    sum->bytes_sent = less_by(sum->bytes_sent, func.bytes_sent);
}

/* The hash repeats the totals by function, unless it is empty. */
static void forget_funcs(Reader *reader) {
    reader->is_full = true;
    reader->detail.cells.count = 0;
    index_free(&reader->keys);
}

/* IPM writes orank="0" also where it has no partner; the key tells which. */
static int32_t entry_partner(Reader *reader, const char **attributes, uint64_t bytes) {
    IpmTraffic traffic = reader->traffic.items[reader->calls.key.path];
    if (traffic != IPM_SENDS && traffic != IPM_RECEIVES)
        return PARTNER_NONE;
    int64_t rank = ipm_whole(reader->stream, attributes, "orank", INT32_MIN, INT32_MAX);
    if (rank)
        return rank > 0 && (size_t)rank < reader->profile->ranks.count ? (int32_t)rank
                                                                       : PARTNER_NONE;
    const char *key = find_attribute(attributes, "key");
    if (key && strlen(key) == IPM_KEY_DIGITS)
        rank = (int64_t)(strtoul(key + IPM_KEY_DIGITS - 8, NULL, 16) & IPM_RANK_NULL);
    /* A receive whose status the program ignores is logged as 0 bytes from rank 0. */
    if (rank == IPM_RANK_ANY || (!rank && !bytes && traffic == IPM_RECEIVES))
        return PARTNER_ANY;
    return rank == IPM_RANK_NULL ? PARTNER_NULL : 0;
}

static void start_hent(Reader *reader, const char **attributes) {
    if (!reader->is_full)
        forget_funcs(reader);
    start_calls(reader, find_attribute(attributes, "call"), NO_ID);
    Cell *entry = &reader->calls;
    if (entry->key.path == NO_ID)
        return;
    uint64_t bytes = (uint64_t)ipm_whole(reader->stream, attributes, "bytes", 0, INT64_MAX);
    int64_t number = ipm_whole(reader->stream, attributes, "region", -1, INT32_MAX);
    Id known = index_find(&reader->region_numbers, &number, sizeof number);
    entry->key.region = known == NO_ID ? NO_ID : reader->numbered.items[known];
    entry->key.partner = entry_partner(reader, attributes, bytes);
    entry->calls = (uint64_t)ipm_whole(reader->stream, attributes, "count", 0, INT64_MAX);
    if (__builtin_mul_overflow(bytes, entry->calls, &entry->bytes_sent))
        xml_stream_fail(reader->stream, "count times bytes does not fit in 64 bits");

    IpmTraffic traffic = reader->traffic.items[entry->key.path];
    bool unseen = !bytes && (traffic == IPM_SIZE_ONLY || entry->key.partner == PARTNER_ANY);
    bool sizeless = traffic == IPM_NOTHING || entry->key.partner == PARTNER_NULL || unseen;
    entry->key.size = sizeless ? SIZE_NONE : size_bin(bytes);
}

static void end_hent(Reader *reader, const char *text) {
    Cell *entry = &reader->calls;
    if (entry->key.path == NO_ID)
        return;
    entry->time_ns = ipm_parse_ns(reader->stream, &text, "the total time of a <hent>");
    entry->shortest_ns = ipm_parse_ns(reader->stream, &text, "the shortest time of a <hent>");
    entry->longest_ns = ipm_parse_ns(reader->stream, &text, "the longest time of a <hent>");
    cell_add(cell_for(reader, entry->key), entry);
}

/* Regions */

static void add_region_totals(Reader *reader, Id region, const char **attributes) {
    Id id = index_add(&reader->regions, &region, sizeof region);
    if (id == reader->detail.regions.count)
        VEC_ADD(reader->detail.regions)->region = region;
    RegionTotals *totals = &reader->detail.regions.items[id];
    totals->entries += ipm_amount(reader->stream, attributes, "nexits", 1);
    totals->time_ns += ipm_time(reader->stream, attributes, "wtime");
    totals->cpu_ns += ipm_time(reader->stream, attributes, "utime");
    totals->cpu_ns += ipm_time(reader->stream, attributes, "stime");
}

static void start_region(Reader *reader, const char **attributes) {
    const char *label = keep_text(reader, find_attribute(attributes, "label"));
    Id region = NO_ID;
    reader->region_ns = ipm_time(reader->stream, attributes, "wtime");
    if (strcmp(label, IPM_NO_REGION) != 0) {
        region = profile_region(reader->profile, open_region(reader), label);
        if (ipm_amount(reader->stream, attributes, "nexits", 1) || reader->region_ns)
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

/* Counters */

/* Since IPM 2, gflop is a rate. It is not a number where IPM divided by no time. */
static uint64_t logged_flops(Reader *reader, const char **attributes, uint64_t ns) {
    const char *text = find_attribute(attributes, "gflop");
    double flops = text ? strtod(text, NULL) * (reader->logs_flop_rates ? (double)ns : 1e9) : 0;
    uint64_t count = isfinite(flops) ? whole_number(flops + 0.5) : 0;
    reader->any_flops |= count > 0;
    return count;
}

static void start_hpm(Reader *reader, const char **attributes) {
    Id region = open_region(reader), place = index_find(&reader->regions, &region, sizeof region);
    uint64_t flops = place == NO_ID ? 0 : logged_flops(reader, attributes, reader->region_ns);
    if (!flops)
        return;
    reader->detail.regions.items[place].flops += flops;
    ipm_counters_add(&reader->counters, reader->profile, FLOPS_COUNTER, region, flops);
}

static void start_counter(Reader *reader, const char **attributes) {
    reader->counter = keep_text(reader, find_attribute(attributes, "name"));
}

/* Some releases of IPM subtract wrongly, and log counts below zero. */
static void end_counter(Reader *reader, const char *text) {
    char *end;
    text += strspn(text, " \t\n");
    uint64_t count = strtoull(text, &end, 10);
    if (*text == '-')
        reader->any_bad_counts = true;
    else if (end == text || end[strspn(end, " \t\n")])
        xml_stream_fail(reader->stream, "a <counter> does not hold a whole number");
    else
        ipm_counters_add(&reader->counters, reader->profile, reader->counter, open_region(reader),
                         count);
}

static void start_module(Reader *reader, const char **attributes) {
    reader->counters.may_log_whole_run |= find_attribute(attributes, "domain") != NULL;
}

/* Tasks */

static void start_perf(Reader *reader, const char **attributes) {
    reader->rank.wall_ns = ipm_time(reader->stream, attributes, "wtime");
    reader->rank.user_ns = ipm_time(reader->stream, attributes, "utime");
    reader->rank.system_ns = ipm_time(reader->stream, attributes, "stime");
    reader->rank.peak_resident_bytes = ipm_amount(reader->stream, attributes, "gbyte", 0x1p30);
    reader->stated_mpi_ns = ipm_time(reader->stream, attributes, "mtime");
    reader->counters.run_flops = logged_flops(reader, attributes, reader->rank.wall_ns);
}

static void end_host(Reader *reader, const char *text) { reader->host = keep_text(reader, text); }

static void start_cmdline(Reader *reader, const char **attributes) {
    const char *path = keep_text(reader, find_attribute(attributes, "realpath"));
    reader->rank.program = profile_text(reader->profile, basename(path));
}

static void end_cmdline(Reader *reader, const char *text) {
    while (reader->text.count && reader->text.items[reader->text.count - 1] == ' ')
        reader->text.items[--reader->text.count] = 0;
    const char *command = reader->rank.command = keep_text(reader, text);
    /* The realpath of one program can differ between ranks, as when only some resolve a link. */
    size_t length = strcspn(command, " ");
    if (!length)
        return;
    Id id = index_add(&reader->commands, command, length);
    if (id == reader->programs.count)
        *VEC_ADD(reader->programs) = reader->rank.program;
    reader->rank.program = reader->programs.items[id];
}

static void keep_batch_fact(Reader *reader, const char *name, const char *value) {
    if (!reader->tasks && value && *value && strcmp(value, "unknown") != 0)
        *VEC_ADD(reader->profile->settings) =
            profile_format(reader->profile, "%s=%s", name, keep_text(reader, value));
}

static void end_job(Reader *reader, const char *text) {
    keep_batch_fact(reader, "IPM_JOB_ID", text);
}

static void start_task(Reader *reader, const char **attributes) {
    uint32_t count = (uint32_t)ipm_whole(reader->stream, attributes, "mpi_size", 1, MOST_RANKS);
    int32_t rank =
        (int32_t)ipm_whole(reader->stream, attributes, "mpi_rank", 0, (int64_t)count - 1);
    if (reader->in_task)
        xml_stream_fail(reader->stream, "a <task> starts within another");
    Profile *profile = reader->profile;
    if (!profile->ranks.count)
        VEC_GROW(profile->ranks, count);
    if (!count || count != profile->ranks.count || profile->ranks.items[rank].state != RANK_MISSING)
        xml_stream_fail(reader->stream, "the log holds more than one job");
    reader->in_task = true;
    reader->is_full = false;
    reader->stated_mpi_ns = 0;
    reader->detail.rank = rank;
    const char *empty = reader->host = keep_text(reader, "");
    reader->rank =
        (Rank){.state = RANK_FINALIZED,
               .pid = (int32_t)(ipm_amount(reader->stream, attributes, "pid", 1) % INT32_MAX),
               .program = empty,
               .command = empty,
               .cpus = empty,
               .threads = 1,
               .started_at = ipm_time(reader->stream, attributes, "stamp_init")};
    keep_batch_fact(reader, "USER", find_attribute(attributes, "username"));
    keep_batch_fact(reader, "IPM_ACCOUNT", find_attribute(attributes, "allocationname"));
    const char *version = find_attribute(attributes, "ipm_version");
    reader->logs_flop_rates = !version || strtol(version, NULL, 10) >= 2;
    reader->profile->producer = keep_text(reader, brief("IPM %s", version ? version : "").text);
}

static void forget_task(Reader *reader) {
    index_free(&reader->keys);
    index_free(&reader->regions);
    index_free(&reader->region_numbers);
    ipm_counters_free(&reader->counters);
    rank_detail_clear(&reader->detail);
    reader->numbered.count = 0;
    reader->in_task = false;
}

static void direct_traffic(const Reader *reader, Cell *cell) {
    IpmTraffic traffic =
        cell->key.partner == PARTNER_NULL ? IPM_NOTHING : reader->traffic.items[cell->key.path];
    if (traffic == IPM_RECEIVES || traffic == IPM_OBTAINS) {
        cell->messages_received = cell->calls;
        cell->bytes_received = cell->bytes_sent;
    }
    if (traffic == IPM_SENDS || traffic == IPM_CONTRIBUTES)
        cell->messages_sent = cell->calls;
    else
        cell->bytes_sent = 0;
}

static void end_task(Reader *reader, const char *text) {
    (void)text;
    RankDetail *detail = &reader->detail;
    size_t kept = 0;
    VEC_EACH (cell, detail->cells) {
        if (!cell->calls)
            continue;
        bool is_init = path_leaf(reader->profile, cell->key.path)->kind == KIND_INIT;
        *(is_init ? &reader->rank.init_ns : &reader->rank.mpi_ns) += cell->time_ns;
        reader->rank.calls += cell->calls;
        direct_traffic(reader, cell);
        detail->cells.items[kept++] = *cell;
    }
    detail->cells.count = kept;
    if (!kept)
        reader->rank.mpi_ns = reader->stated_mpi_ns;
    ipm_counters_finish(&reader->counters, reader->profile, detail);
    reader->rank.node = profile_node(reader->profile, reader->host);
    reader->profile->ranks.items[detail->rank] = reader->rank;
    spool_add(reader->profile, reader->spool, detail); /* a failure comes back at the scan */
    reader->tasks++;
    reader->tasks_with_calls += kept || !reader->stated_mpi_ns;
    reader->terse_tasks += !reader->is_full && (kept || reader->stated_mpi_ns);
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
    {"counter", start_counter, end_counter},
    {"hpm", start_hpm, NULL},
    {"module", start_module, NULL},
    {"perf", start_perf, NULL},
    {"host", NULL, end_host},
    {"job", NULL, end_job},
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

static uint64_t quantities_between(Quantity first, Quantity last) {
    return (UINT64_C(2) << last) - (UINT64_C(1) << first);
}

static void note_coverage(const Reader *reader, size_t tasks, const char *what,
                          const char *effect) {
    if (tasks < reader->tasks)
        profile_note(reader->profile,
                     profile_format(reader->profile, "Only %zu of the %zu ranks log %s. %s.", tasks,
                                    reader->tasks, what, effect));
}

static void describe_limits(const Reader *reader, bool is_whole) {
    Profile *profile = reader->profile;
    profile->absent = ABSENT_THREADS | ABSENT_PATHS | ABSENT_COMMS | ABSENT_WAITING |
                      ABSENT_COMPUTE | ABSENT_SPREAD | ABSENT_COST | ABSENT_INIT | ABSENT_SIDES;
    /* `absent` speaks for these quantities. A log has none that comes after them in their lists. */
    profile->lacking =
        ~(quantities_between(NO_QUANTITY, QUANTITY_CALL_thread) |
          quantities_between(QUANTITY_REGION_misnested, QUANTITY_REGION_time_squares) |
          quantities_between(QUANTITY_REGION_cpu_ns, QUANTITY_REGION_cpu_ns));
    if (reader->any_flops)
        profile->lacking &= ~quantities_between(QUANTITY_REGION_flops, QUANTITY_REGION_flops);
    if (profile->counters.count)
        profile->absent |= ABSENT_COUNTS_IN_MPI;
    if (reader->terse_tasks)
        profile->absent |= ABSENT_PARTNERS | ABSENT_SIZES | ABSENT_EXTREMES;
    note_coverage(reader, reader->tasks_with_calls, "their calls",
                  "Figures by function cover those ranks alone");
    if (reader->terse_tasks < reader->tasks)
        note_coverage(reader, reader->tasks - reader->terse_tasks, "sizes and partners",
                      "The banner's message sizes cover those ranks alone, and tables have none");
    profile_note(profile, "Bytes are approximate: IPM rounds sizes down, takes the posted size of "
                          "a nonblocking receive, and keeps one size for a collective.");
    profile_note(profile,
                 "IPM does not time MPI_Init or MPI_Finalize, and does not see the "
                 "traffic of persistent requests or of receives that ignore their status.");
    if (reader->any_other_calls)
        profile_note(profile, "The log's calls from outside MPI, such as POSIX I/O, are left out.");
    if (profile->counters.count)
        profile_note(profile, "IPM's counters include the time in MPI, and it does not say whether "
                              "they were multiplexed.");
    if (reader->any_bad_counts)
        profile_note(profile, "The log has counts below zero, which are left out.");
    if (!is_whole)
        profile_note(profile, TRUNCATED_NOTE);
}

static bool finish(Reader *reader, bool is_whole) {
    Profile *profile = reader->profile;
    if (!reader->tasks)
        return is_whole && profile_fail(profile, "%s: the log has no <task>", profile->location);
    if (!is_whole && !xml_stream_is_truncated(reader->stream))
        return false;
    describe_limits(reader, is_whole);
    return true;
}

bool ipm_read(Profile *profile, XmlStream *stream) {
    static const XmlHandlers document = {on_start, on_end, on_text};
    Reader reader = {.profile = profile, .stream = stream, .spool = spool_attach(profile)};
    VEC_GROW(reader.text, MOST_TEXT_BYTES + 1);
    reader.text.count = 0;
    Mender mender = {0};
    xml_stream_filter(stream, mender_read, &mender);
    bool read = finish(&reader, xml_stream_parse(stream, &document, &reader));

    xml_stream_free(stream);
    mender_free(&mender);
    forget_task(&reader);
    index_free(&reader.functions);
    index_free(&reader.commands);
    free(reader.programs.items);
    rank_detail_free(&reader.detail);
    free(reader.traffic.items);
    free(reader.text.items);
    free(reader.numbered.items);
    free(reader.open_regions.items);
    return read;
}
