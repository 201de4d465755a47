/* The spans that walks have met, for all threads. All of this is safe in a signal handler: finding
 * a span takes no lock, and the lock for learning one is held with signals blocked. */
#ifndef MPIPROF_SPANS_H
#define MPIPROF_SPANS_H

#include "record/stacks/span.h"

enum { SPAN_BUCKET_BITS = 11, SPAN_BLOCK_BITS = 11 };
extern HIDDEN const Span *span_buckets[1 << SPAN_BUCKET_BITS];

INLINE const Span **spans_bucket(uintptr_t address) {
    return &span_buckets[scatter(address >> SPAN_BLOCK_BITS) >> (64 - SPAN_BUCKET_BITS)];
}

INLINE const Span *spans_known(uintptr_t address) {
    const Span *span = __atomic_load_n(spans_bucket(address), __ATOMIC_ACQUIRE);
    while (span && (address - span->start >= span->bytes ||
                    !(span->permanent || __atomic_load_n(&span->module->loaded, __ATOMIC_RELAXED))))
        span = span->next;
    return span;
}

const Span *spans_learn(uintptr_t address, bool interrupted, bool trusting);

/* libc unloads some libraries of its own without a word, after samples may have met them. So the
 * first `trusting` walk that comes to a library makes sure that it is still the same. */
INLINE bool span_serves(const Span *span, uintptr_t address, bool trusting) {
    return span && address - 1 - span->start < span->bytes &&
           (LIKELY(span->permanent) ||
            (__atomic_load_n(&span->module->loaded, __ATOMIC_RELAXED) &&
             (!trusting || __atomic_load_n(&span->module->trusted, __ATOMIC_RELAXED))));
}

/* `address` is a return address, or one more than that of an `interrupted` instruction. Returns
 * NULL past the memory cap. */
INLINE const Span *spans_find(uintptr_t address, bool interrupted, bool trusting) {
    const Span *span = spans_known(address - 1);
    return LIKELY(span_serves(span, address, trusting))
               ? span
               : spans_learn(address, interrupted, trusting);
}

/* Whether a thread that a signal interrupted here may hold a lock that learning needs. */
bool spans_may_be_locked(uintptr_t address, const uintptr_t *registers, Memory *stack);

#endif
