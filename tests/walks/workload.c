#include "workload.h"

#include "../programs/shapes.h"

static _Thread_local struct {
    int depth;
    void (*bottom)(void);
    Trail *trail;
} task __attribute__((tls_model("initial-exec")));

/* One shape lies between each two notes. */
static NOINLINE void reach_bottom(void) {
    Trail *trail = task.trail;
    trail->addresses[trail->count] = (uintptr_t)__builtin_return_address(0);
    trail->count++;
    if (task.depth--)
        descend(1);
    else
        task.bottom();
    trail->count--;
}

__attribute__((visibility("default"))) void workload(unsigned first_seed, int depth,
                                                     void (*bottom)(void), Trail *trail) {
    __typeof__(task) outer = task;
    seed = first_seed;
    task = (__typeof__(task)){depth, bottom, trail};
    reach_bottom();
    task = outer;
}
