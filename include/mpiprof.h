/* Regions for mpiprof, from C and C++. There is nothing to link, but for -ldl before glibc 2.34,
 * and without the profiler the calls do nothing.
 *
 *     mpiprof_begin("dynamics");
 *     ...
 *     mpiprof_end("dynamics");
 */
#ifndef MPIPROF_H
#define MPIPROF_H

#include <dlfcn.h>
#include <stdint.h>
#include <string.h>

/* The profiler exports one function, whose actions keep their numbers in every release.
 * `amount` is the length of the name, or a count of operations. */
enum { MPIPROF_BEGIN, MPIPROF_END, MPIPROF_SUSPEND, MPIPROF_RESUME, MPIPROF_FLOPS };
typedef void MpiprofMark(int action, const char *name, uint64_t amount);

static inline void mpiprof_absent_(int action, const char *name, uint64_t amount) {
    (void)action, (void)name, (void)amount;
}

static inline void mpiprof_call_(int action, const char *name, uint64_t amount) {
    static MpiprofMark *kept;
    MpiprofMark *mark = __atomic_load_n(&kept, __ATOMIC_RELAXED);
    if (!mark) {
        void *found = dlsym(dlopen(NULL, RTLD_LAZY), "mpiprof_mark");
        mark = mpiprof_absent_;
        if (found)
            memcpy(&mark, &found, sizeof mark);
        else
            dlerror();
        __atomic_store_n(&kept, mark, __ATOMIC_RELAXED);
    }
    mark(action, name, amount);
}

/* Regions nest, on each thread. */
static inline void mpiprof_begin(const char *name) {
    mpiprof_call_(MPIPROF_BEGIN, name, strlen(name));
}

static inline void mpiprof_end(const char *name) { mpiprof_call_(MPIPROF_END, name, strlen(name)); }

/* Leaves a stretch out of an open region, without ending the entry. */
static inline void mpiprof_suspend(const char *name) {
    mpiprof_call_(MPIPROF_SUSPEND, name, strlen(name));
}

static inline void mpiprof_resume(const char *name) {
    mpiprof_call_(MPIPROF_RESUME, name, strlen(name));
}

/* Adds floating-point operations to the thread's open regions. */
static inline void mpiprof_flops(uint64_t count) { mpiprof_call_(MPIPROF_FLOPS, NULL, count); }

#endif
