#include "record/samples/latest.h"

/* A window outlasts the turns of a loop, and yet soon forgets what came before the loop. */
enum { LEAST_SAMPLES = 32, WINDOWS_IN_A_STRETCH = 16 };

/* A caller lies earlier in the image than its callees. */
static Ref common_stack(Ref a, Ref b) {
    while (a && b && a != b) {
        Ref *later = a > b ? &a : &b;
        *later = ((const ImageStack *)record_at(*later))->caller;
    }
    return a == b ? a : 0;
}

static void add_to_window(SampledThread *thread, Ref stack, Ticks now) {
    Window *window = &thread->window;
    Lapse stretch = (Lapse)(now - thread->times.stretch_since);
    if (!window->samples || (window->samples >= LEAST_SAMPLES &&
                             (Lapse)(now - window->since) > stretch / WINDOWS_IN_A_STRETCH))
        *window = (Window){now, 0, stack, window->samples ? window->common : stack};
    window->samples++;
    window->common = common_stack(window->common, stack);
    thread->times.common = common_stack(window->common, window->common_before);
}

void latest_note(SampledThread *thread, Ref stack, Activity activity, Lapse time, Ticks now) {
    ImageThreadTimes *times = &thread->times;
    Ticks began = now - (Ticks)most(time, 0);
    Ticks call_ended =
        thread->recorder ? __atomic_load_n(&thread->recorder->pass_began, __ATOMIC_RELAXED) : 0;
    if (!times->seen || times->activity != activity)
        times->since = began;
    if (call_ended || !times->seen)
        times->stretch_since = call_ended ? call_ended : began;
    times->stack = stack;
    times->activity = activity;
    times->seen = now;
    if (stack)
        add_to_window(thread, stack, now);
}
