#include "record/recorder.h"

#include "base/clock.h"
#include "base/settings.h"
#include "record/binding/placement.h"
#include "record/counters/counters.h"
#include "record/files/bytes.h"
#include "record/nesting.h"
#include "record/overlap.h"
#include "record/regions/regions.h"
#include "record/samples/sampler.h"
#include "record/stacks/check.h"
#include "record/stacks/unwinder.h"
#include "record/trace.h"

#include <pthread.h>
#include <stdlib.h>

#define NOTABLE_NS 2000

static Recorder stand_in = {.alerts = ALERT_STOPPED};
_Thread_local Recorder *recorder = &stand_in;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_key_t thread_end;
static Recorder *recorders;
static bool recording;
static Ref paused;
static uint32_t handle_bytes;

Recorder *recorders_first(void) { return __atomic_load_n(&recorders, __ATOMIC_ACQUIRE); }

/* Its counts stay, and the next new thread carries on in them. */
static void release(void *ended) {
    Recorder *own = ended;
    if (!__atomic_load_n(&recording, __ATOMIC_ACQUIRE))
        return;
    nesting_close_left_call(own);
    regions_end_all();
    sampler_lose_recorder();
    recorder = &stand_in;
    routes_leave_stack(&own->routes);
    own->thread.polling_since = 0;
    __atomic_store_n(&own->thread.ended, true, __ATOMIC_RELEASE);
}

static void count_events(Recorder *own) {
    __atomic_store_n(&own->is_observed, true, __ATOMIC_RELAXED);
    __atomic_or_fetch(&own->alerts, ALERT_COUNTING, __ATOMIC_RELEASE);
}

/* It is filled in where it lies, being too large for a small stack. */
static Recorder *add_recorder(void) {
    Routes routes;
    Recorder *added = routes_open(&routes) ? store_add(RECORD_THREAD, &(Record){0}, sizeof(Record),
                                                       sizeof *added, ESSENTIAL)
                                           : NULL;
    if (!added) {
        NOTE_ONCE("Memory ran out, and the calls of some threads are missing.");
        return NULL;
    }
    added->thread.handle_bytes = handle_bytes;
    added->alerts = setting_number(SETTING_CHECK_PATHS) ? ALERT_CHECK_PATHS : 0;
    added->paused = paused;
    added->notable = ticks_in(NOTABLE_NS);
    added->routes = routes;
    added->cells = (Table)EMPTY_TABLE;
    added->next = recorders;
    for (size_t i = 0; i < LENGTH(added->comms); i++)
        added->comms[i].handle = NO_HANDLE;
    added->last_cell = added->discarded.next = &added->discarded;
    trace_open(added);
    added->is_observed = added->trace;
    if (counters_are_on())
        count_events(added);
    overlap_add_thread(added);
    __atomic_store_n(&recorders, added, __ATOMIC_RELEASE);
    return added;
}

static Recorder *claim_recorder(void) {
    pthread_mutex_lock(&lock);
    Recorder *own = recorders;
    while (own && !__atomic_load_n(&own->thread.ended, __ATOMIC_ACQUIRE))
        own = own->next;
    if (!own)
        own = add_recorder();
    if (own)
        own->thread.ended = false;
    pthread_mutex_unlock(&lock);
    return own;
}

Recorder *recorder_get(void) {
    if (!__atomic_load_n(&recording, __ATOMIC_ACQUIRE))
        return NULL;
    if (recorder != &stand_in)
        return recorder;
    KEEP_ERRNO;
    Recorder *own = claim_recorder();
    if (!own)
        return NULL;
    own->thread.left = clock_now();
    pthread_setspecific(thread_end, own);
    sampler_gain_recorder(own);
    return recorder = own;
}

static void check_path(Recorder *own, FunctionId function, Entry entry) {
    KEEP_ERRNO;
    Route *before = own->routes.last;
    const Route *route = routes_find(&own->routes, function, entry, &(Ticks){clock_now()});
    own->paths_checked++;
    if (!libunwind_confirms(route->path, entry, route->is_from_python))
        own->paths_differing++;
    own->routes.last = before;
}

Recorder *recorder_admit(FunctionId function, Entry entry) {
    Recorder *own = recorder_get();
    if (!own || nesting_is_inside(own, function, entry))
        return NULL;
    uint32_t alerts = __atomic_load_n(&own->alerts, __ATOMIC_ACQUIRE);
    if (alerts & ALERT_CODE_UNLOADED) {
        __atomic_and_fetch(&own->alerts, ~ALERT_CODE_UNLOADED, __ATOMIC_ACQ_REL);
        routes_forget(&own->routes);
    }
    if (alerts & ALERT_FAULTED) {
        __atomic_and_fetch(&own->alerts, ~ALERT_FAULTED, __ATOMIC_ACQ_REL);
        recorders_clear_suspicion();
    }
    if (alerts & SAMPLER_ALERTS) {
        __atomic_and_fetch(&own->alerts, ~SAMPLER_ALERTS, __ATOMIC_ACQ_REL);
        sampler_call_begins(function);
    }
    if (alerts & ALERT_CHECK_PATHS && unwinder_is_loaded())
        check_path(own, function, entry);
    if (alerts & ALERT_COUNTING)
        counters_call_begins();
    return own;
}

void recorder_observe(Recorder *own, Ref path, Ticks started, Ticks time, uint64_t bytes,
                      int32_t partner) {
    if (own->trace)
        trace_add(own, path, started, time, bytes, partner);
    counters_call_ends();
}

void recorders_count_events(void) {
    pthread_mutex_lock(&lock);
    for (Recorder *each = recorders; each; each = each->next)
        count_events(each);
    pthread_mutex_unlock(&lock);
}

void recorders_alert(uint32_t alert) {
    for (Recorder *each = recorders_first(); each; each = each->next)
        __atomic_or_fetch(&each->alerts, alert, __ATOMIC_RELEASE);
}

void recorders_clear_suspicion(void) {
    if (__atomic_load_n(&image->state, __ATOMIC_ACQUIRE) == RANK_RUNNING)
        __atomic_store_n(&image->end_code, 0, __ATOMIC_RELAXED);
}

void recorders_pause(bool wanted) {
    pthread_mutex_lock(&lock);
    if (wanted && !paused) {
        image->paused_since = clock_now();
    } else if (!wanted && paused) {
        image->paused += clock_now() - image->paused_since;
        image->paused_since = 0;
    }
    paused = wanted ? REGION_PAUSED : 0;
    for (Recorder *each = recorders; each; each = each->next)
        __atomic_store_n(&each->paused, paused, __ATOMIC_RELAXED);
    sampler_pause(wanted);
    file_bytes_pause(wanted);
    pthread_mutex_unlock(&lock);
}

static bool is_in_call(void) { return recorder->open_call; }

static void thread_changed(ProgramThread *thread) {
    sampler_thread_changed(thread);
    placement_thread_changed(thread);
    counters_thread_changed(thread);
    file_bytes_thread_changed(thread);
}

void recorders_start(size_t request_bytes) {
    static const ThreadObserver observer = {thread_changed, is_in_call};
    front->observe_threads(&observer);
    handle_bytes = (uint32_t)request_bytes;
    __atomic_store_n(&recording, pthread_key_create(&thread_end, release) == 0, __ATOMIC_RELEASE);
}

void recorders_stop(void) {
    file_bytes_stop();
    __atomic_store_n(&recording, false, __ATOMIC_RELEASE);
    recorders_alert(ALERT_STOPPED);
}

void recorders_disown(void) {
    sampler_disown();
    placement_disown();
    counters_disown();
    file_bytes_disown();
    recording = false;
    recorders = NULL;
    recorder = &stand_in;
}

void *scratch_grow(Scratch *scratch, size_t bytes) {
    KEEP_ERRNO;
    free(scratch->memory);
    scratch->memory = malloc(2 * bytes);
    scratch->bytes = scratch->memory ? 2 * bytes : 0;
    return scratch->memory;
}
