#include "record/trace.h"

#include "base/settings.h"

static size_t trace_bytes(uint64_t events) {
    return sizeof(ImageTrace) + events * sizeof(ImageEvent);
}

size_t trace_allowance(void) {
    enum { THREADS = 4 };
    return THREADS * setting_number(SETTING_TRACE) * sizeof(ImageEvent);
}

void trace_open(Recorder *own) {
    ImageTrace head = {0};
    own->trace_room = setting_number(SETTING_TRACE);
    if (!own->trace_room)
        return;
    own->trace = store_add(RECORD_TRACE, &head, sizeof head, trace_bytes(own->trace_room), DETAIL);
    if (own->trace)
        return;
    /* With no room for events, it still counts how many were dropped. */
    own->trace_room = 0;
    own->trace = store_add(RECORD_TRACE, &head, sizeof head, sizeof head, ESSENTIAL);
}

void trace_add(Recorder *own, Ref subject, Ticks started, Ticks time, uint64_t bytes,
               int32_t partner) {
    ImageTrace *trace = own->trace;
    if (own->paused)
        return;
    if (trace->count == own->trace_room) {
        trace->dropped++;
        return;
    }
    trace->events[trace->count] = (ImageEvent){started, time, bytes, subject, partner};
    __atomic_store_n(&trace->count, trace->count + 1, __ATOMIC_RELEASE);
}
