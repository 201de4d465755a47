#include "pmpi/run/apart.h"

#include "base/log.h"
#include "base/side_stack.h"

#include <fenv.h>
#include <locale.h>

enum { START_STACK_BYTES = 256 << 10 };

void with_neutral_state_on_this_stack(void (*work)(void)) {
    fenv_t floating_point;
    sigset_t signals;
    fegetenv(&floating_point);
    fesetenv(FE_DFL_ENV);
    locale_t plain = newlocale(LC_ALL_MASK, "C", NULL), previous = uselocale(plain);
    shield_writes(&signals);
    work();
    unshield_writes(&signals);
    uselocale(previous);
    if (plain)
        freelocale(plain);
    fesetenv(&floating_point);
}

static void run_neutrally(void *context) {
    void (**work)(void) = context;
    with_neutral_state_on_this_stack(*work);
}

static void run_plainly(void *context) {
    void (**work)(void) = context;
    (*work)();
}

void with_ample_stack(void (*work)(void)) {
    if (!on_side_stack(START_STACK_BYTES, run_plainly, (void *)&work))
        work();
}

void with_neutral_state(void (*work)(void)) {
    KEEP_ERRNO;
    if (!on_side_stack(END_STACK_BYTES, run_neutrally, (void *)&work))
        run_neutrally((void *)&work);
}
