/* Small things that the whole recorder uses. */
#ifndef MPIPROF_BASE_H
#define MPIPROF_BASE_H

#include <errno.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define LIKELY(condition) __builtin_expect(!!(condition), 1)
#define UNLIKELY(condition) __builtin_expect(!!(condition), 0)
#define INLINE static inline __attribute__((always_inline))
#define COLD __attribute__((cold, noinline))
#define EXPORT __attribute__((visibility("default")))
/* On a declaration, lets the hot path reach a variable without the global offset table. */
#define HIDDEN __attribute__((visibility("hidden")))
#define LENGTH(array) (sizeof(array) / sizeof *(array))

#define NS_PER_SECOND UINT64_C(1000000000)
#define NS_PER_MS UINT64_C(1000000)

/* Puts errno back as it was when the enclosing block ends. */
#define KEEP_ERRNO __attribute__((cleanup(restore_errno), unused)) const int kept_errno = errno
static inline void restore_errno(const int *kept) { errno = *kept; }

/* Spreads a word over the high bits. */
INLINE uint64_t scatter(uint64_t word) { return word * 0x9e3779b97f4a7c15U; }

#endif
