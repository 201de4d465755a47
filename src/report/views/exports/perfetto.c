#include "report/model/labels.h"
#include "report/model/scan.h"
#include "report/views/exports/exports.h"

#include <inttypes.h>
#include <stdlib.h>

typedef struct {
    Profile *profile;
    FILE *out;
    uint64_t job_started_at, records, dropped;
    int32_t rank;
    VEC(uint64_t) open_ends; /* of the slices that enclose the next one on its thread */
} Trace;

static Brief microseconds(uint64_t ns) {
    return brief("%" PRIu64 ".%03" PRIu64, ns / 1000, ns % 1000);
}

/* Leaves the record open. Ids count from 1, since Perfetto takes 0 for the kernel's idle task. */
static void start_record(Trace *trace, char phase, const char *name, uint32_t thread) {
    fputs(trace->records++ ? ",\n" : "{\"displayTimeUnit\":\"ns\",\"traceEvents\":[\n", trace->out);
    fprintf(trace->out, "{\"ph\":\"%c\",\"pid\":%d,\"tid\":%" PRIu64 ",\"name\":", phase,
            trace->rank + 1, trace->rank + 1 + (uint64_t)thread * trace->profile->ranks.count);
    put_json(trace->out, name);
}

static void put_moment(Trace *trace, uint64_t at_ns) {
    uint64_t late_ns = trace->profile->ranks.items[trace->rank].started_at - trace->job_started_at;
    fprintf(trace->out, ",\"ts\":%s", microseconds(late_ns + at_ns).text);
}

static void put_track_name(Trace *trace, const char *which, uint32_t thread, const char *name) {
    start_record(trace, 'M', which, thread);
    fputs(",\"args\":{\"name\":", trace->out);
    put_json(trace->out, name);
    fputs("}}", trace->out);
}

static const char *event_name(const Profile *profile, const Event *event) {
    if (event->path != NO_ID)
        return path_leaf(profile, event->path)->name;
    return event->region == NO_ID ? "(unknown)" : profile->regions.items[event->region].name;
}

static void end_record(Trace *trace, const Event *event) {
    const Profile *profile = trace->profile;
    if (event->path == NO_ID) {
        fputs(",\"cat\":\"region\"}", trace->out);
        return;
    }
    fprintf(trace->out,
            ",\"cat\":\"mpi\",\"args\":{\"bytes\":%" PRIu64 ",\"partner\":\"%s\",\"site\":",
            event->bytes, partner_label(event->partner).text);
    put_json(trace->out, profile->sites.items[profile->paths.items[event->path].site].label);
    fputs("}}", trace->out);
}

static void put_slice(Trace *trace, const Event *event) {
    start_record(trace, 'X', event_name(trace->profile, event), event->thread);
    put_moment(trace, event->at_ns);
    fprintf(trace->out, ",\"dur\":%s", microseconds(event->time_ns).text);
    end_record(trace, event);
}

/* Slices of a thread must nest, and a model's timers need not: those get a track of their own. */
static void put_overlapping_slice(Trace *trace, const Event *event) {
    uint64_t id = trace->records;
    for (int ends = 0; ends <= 1; ends++) {
        start_record(trace, ends ? 'e' : 'b', event_name(trace->profile, event), event->thread);
        put_moment(trace, event->at_ns + (ends ? event->time_ns : 0));
        fprintf(trace->out, ",\"id2\":{\"local\":\"%" PRIu64 "\"}", id);
        end_record(trace, event);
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
        put_slice(trace, event);
    }
}

static void put_cut(Trace *trace, uint64_t at_ns, uint64_t dropped) {
    char *name = format_text("trace cut short: %" PRIu64 " later events were dropped", dropped);
    start_record(trace, 'i', name, 0);
    put_moment(trace, at_ns);
    fputs(",\"s\":\"p\"}", trace->out);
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
    Trace trace = {.profile = profile, .out = out, .job_started_at = UINT64_MAX};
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
