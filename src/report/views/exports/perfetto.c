#include "report/model/labels.h"
#include "report/model/scan.h"
#include "report/views/exports/exports.h"
#include "report/views/print/json.h"

#include <inttypes.h>
#include <stdlib.h>

typedef struct {
    Profile *profile;
    Json json;
    uint64_t job_started_at, records, dropped;
    int32_t rank;
    VEC(uint64_t) open_ends; /* of the slices that enclose the next one on its thread */
} Trace;

static Figure microseconds(uint64_t ns) { return as_real(UNIT_RATIO, (double)ns / 1000); }

/* Leaves the record open. Ids count from 1, since Perfetto takes 0 for the kernel's idle task. */
static void start_record(Trace *trace, const char *phase, const char *name, uint32_t thread) {
    Json *json = &trace->json;
    if (!trace->records++) {
        json_open(json, NULL, '{');
        json_put(json, "displayTimeUnit", as_text("ns"));
        json_open(json, "traceEvents", '[');
    }
    json_break(json);
    json_open(json, NULL, '{');
    json_put(json, "ph", as_text(phase));
    json_put(json, "pid", as_count(trace->rank + 1));
    json_put(json, "tid", as_count(trace->rank + 1 + thread * trace->profile->ranks.count));
    json_put(json, "name", as_text(name));
}

static void put_moment(Trace *trace, uint64_t at_ns) {
    uint64_t late_ns = trace->profile->ranks.items[trace->rank].started_at - trace->job_started_at;
    json_put(&trace->json, "ts", microseconds(late_ns + at_ns));
}

static void put_wrapped(Json *json, const char *object, const char *key, const char *text) {
    json_open(json, object, '{');
    json_put(json, key, as_text(text));
    json_close(json, '}');
}

static void put_track_name(Trace *trace, const char *which, uint32_t thread, const char *name) {
    start_record(trace, "M", which, thread);
    put_wrapped(&trace->json, "args", "name", name);
    json_close(&trace->json, '}');
}

static const char *event_name(const Profile *profile, const Event *event) {
    if (event->path != NO_ID)
        return path_leaf(profile, event->path)->name;
    return event->region == NO_ID ? "(unknown)" : profile->regions.items[event->region].name;
}

static void start_slice(Trace *trace, const char *phase, const Event *event, uint64_t at_ns) {
    start_record(trace, phase, event_name(trace->profile, event), event->thread);
    put_moment(trace, at_ns);
}

static void end_slice(Json *json, const Profile *profile, const Event *event) {
    json_put(json, "cat", as_text(event->path == NO_ID ? "region" : "mpi"));
    if (event->path != NO_ID) {
        const Site *site = &profile->sites.items[profile->paths.items[event->path].site];
        json_open(json, "args", '{');
        json_put(json, "bytes", as_count(event->bytes));
        json_put(json, "partner", as_text(partner_label(event->partner).text));
        json_put(json, "site", as_text(site->label));
        json_close(json, '}');
    }
    json_close(json, '}');
}

/* Slices of a thread must nest, and a model's timers need not: those get a track of their own. */
static void put_overlapping_slice(Trace *trace, const Event *event) {
    Brief id = brief("%" PRIu64, trace->records);
    for (int ends = 0; ends <= 1; ends++) {
        start_slice(trace, ends ? "e" : "b", event, event->at_ns + (ends ? event->time_ns : 0));
        put_wrapped(&trace->json, "id2", "local", id.text);
        end_slice(&trace->json, trace->profile, event);
    }
}

static void put_event(Trace *trace, const Event *event) {
    uint64_t end = event->at_ns + event->time_ns;
    size_t *depth = &trace->open_ends.count;
    while (*depth && trace->open_ends.items[*depth - 1] <= event->at_ns)
        --*depth;
    if (*depth && end > trace->open_ends.items[*depth - 1]) {
        put_overlapping_slice(trace, event);
    } else {
        *VEC_ADD(trace->open_ends) = end;
        start_slice(trace, "X", event, event->at_ns);
        json_put(&trace->json, "dur", microseconds(event->time_ns));
        end_slice(&trace->json, trace->profile, event);
    }
}

static void put_cut(Trace *trace, uint64_t at_ns, uint64_t dropped) {
    char *name = format_text("trace cut short: %" PRIu64 " later events were dropped", dropped);
    start_record(trace, "i", name, 0);
    put_moment(trace, at_ns);
    json_put(&trace->json, "s", as_text("p"));
    json_close(&trace->json, '}');
    free(name);
    trace->dropped += dropped;
}

static int by_thread_then_outermost(const void *left, const void *right) {
    const Event *a = left, *b = right;
    if (a->thread != b->thread)
        return a->thread < b->thread ? -1 : 1;
    if (a->at_ns != b->at_ns)
        return a->at_ns < b->at_ns ? -1 : 1;
    return (a->time_ns < b->time_ns) - (a->time_ns > b->time_ns);
}

static void put_rank(void *context, RankDetail *detail) {
    Trace *trace = context;
    if (!detail->events.count)
        return;
    trace->rank = detail->rank;
    Id node = trace->profile->ranks.items[detail->rank].node;
    char *name = format_text("rank %d on %s%s", detail->rank, trace->profile->nodes.items[node],
                             detail->dropped_events ? " (cut short)" : "");
    put_track_name(trace, "process_name", 0, name);
    free(name);

    qsort(detail->events.items, detail->events.count, sizeof(Event), by_thread_then_outermost);
    uint64_t last_end = 0;
    VEC_EACH (event, detail->events) {
        if (event == detail->events.items || event->thread != event[-1].thread) {
            trace->open_ends.count = 0;
            put_track_name(trace, "thread_name", event->thread,
                           brief("thread %u", event->thread).text);
        }
        put_event(trace, event);
        if (event->at_ns + event->time_ns > last_end)
            last_end = event->at_ns + event->time_ns;
    }
    if (detail->dropped_events)
        put_cut(trace, last_end, detail->dropped_events);
}

bool export_perfetto(Profile *profile, FILE *out, uint64_t *dropped) {
    Trace trace = {
        .profile = profile, .json = {out, .is_packed = true}, .job_started_at = UINT64_MAX};
    VEC_EACH (rank, profile->ranks)
        if (rank->state != RANK_MISSING && rank->started_at < trace.job_started_at)
            trace.job_started_at = rank->started_at;
    bool scanned = profile_scan(profile, put_rank, &trace);
    free(trace.open_ends.items);
    *dropped = trace.dropped;
    if (!scanned)
        return false;
    if (!trace.records)
        return profile_fail(profile, "%s holds no event trace: run the job with MPIPROF_TRACE set",
                            profile->location);
    fputs("\n]}\n", out);
    return true;
}
