/* A stack slot that a walk read, and what it held. */
#ifndef MPIPROF_STEP_H
#define MPIPROF_STEP_H

#include "base/base.h"

typedef struct {
    const uintptr_t *slot;
    uintptr_t expected;
} Step;

typedef enum {
    STEP_RETURN,  /* a return address: another value is another path */
    STEP_POINTER, /* a frame pointer: another value only moves the slots that follow */
    STEP_TOP,     /* a realigned frame's top: another distance is another route to the same path */
    STEP_END      /* never matches, so that the fast loop needs no count */
} StepKind;

extern HIDDEN const uintptr_t never_one;
#define END_STEP ((Step){&never_one, 1})

/* Unlike UNLIKELY, this keeps the code that follows it close by. */
#if __GNUC__ >= 9 || __clang_major__ >= 11
#define SELDOM(condition) __builtin_expect_with_probability(condition, 1, 0.1)
#else
#define SELDOM(condition) UNLIKELY(condition)
#endif

INLINE const Step *first_mismatch(const Step *step) {
    for (;; step += 4) {
        if (SELDOM(*step[0].slot != step[0].expected))
            return step;
        if (SELDOM(*step[1].slot != step[1].expected))
            return step + 1;
        if (SELDOM(*step[2].slot != step[2].expected))
            return step + 2;
        if (SELDOM(*step[3].slot != step[3].expected))
            return step + 3;
    }
}

#endif
