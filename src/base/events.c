#include "base/events.h"

#include <dlfcn.h>
#include <linux/perf_event.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    const char *names; /* parted by spaces */
    uint32_t type;
    uint64_t config;
} Generic;

#define HARDWARE(event) PERF_TYPE_HARDWARE, PERF_COUNT_HW_##event
#define SOFTWARE(event) PERF_TYPE_SOFTWARE, PERF_COUNT_SW_##event
#define CACHE_CONFIG(cache, operation, result) ((cache) | (operation) << 8 | (result) << 16)
#define MISSES(cache, operation)                                                                   \
    PERF_TYPE_HW_CACHE,                                                                            \
        CACHE_CONFIG(PERF_COUNT_HW_CACHE_##cache, PERF_COUNT_HW_CACHE_OP_##operation,              \
                     PERF_COUNT_HW_CACHE_RESULT_MISS)

static const Generic generics[] = {
    {"cycles cpu-cycles PAPI_TOT_CYC", HARDWARE(CPU_CYCLES)},
    {"instructions PAPI_TOT_INS", HARDWARE(INSTRUCTIONS)},
    {"ref-cycles PAPI_REF_CYC", HARDWARE(REF_CPU_CYCLES)},
    {"bus-cycles", HARDWARE(BUS_CYCLES)},
    {"branches branch-instructions PAPI_BR_INS", HARDWARE(BRANCH_INSTRUCTIONS)},
    {"branch-misses PAPI_BR_MSP", HARDWARE(BRANCH_MISSES)},
    {"cache-references", HARDWARE(CACHE_REFERENCES)},
    {"cache-misses", HARDWARE(CACHE_MISSES)},
    {"stalled-cycles-frontend idle-cycles-frontend", HARDWARE(STALLED_CYCLES_FRONTEND)},
    {"stalled-cycles-backend idle-cycles-backend", HARDWARE(STALLED_CYCLES_BACKEND)},
    {"PAPI_L1_LDM", MISSES(L1D, READ)},
    {"PAPI_L1_STM", MISSES(L1D, WRITE)},
    {"PAPI_L1_ICM", MISSES(L1I, READ)},
    {"PAPI_L3_LDM", MISSES(LL, READ)},
    {"PAPI_TLB_IM", MISSES(ITLB, READ)},
    {"task-clock", SOFTWARE(TASK_CLOCK)},
    {"cpu-clock", SOFTWARE(CPU_CLOCK)},
    {"page-faults faults", SOFTWARE(PAGE_FAULTS)},
    {"minor-faults", SOFTWARE(PAGE_FAULTS_MIN)},
    {"major-faults", SOFTWARE(PAGE_FAULTS_MAJ)},
    {"context-switches cs", SOFTWARE(CONTEXT_SWITCHES)},
    {"cpu-migrations migrations", SOFTWARE(CPU_MIGRATIONS)},
    {"alignment-faults", SOFTWARE(ALIGNMENT_FAULTS)},
    {"emulation-faults", SOFTWARE(EMULATION_FAULTS)},
};

/* The place of the name among `words`, or -1. */
static int find_word(const char *words, const char *name, size_t length) {
    for (int place = 0; *words; place++) {
        size_t word_length = strcspn(words, " ");
        if (word_length == length && !strncasecmp(words, name, length))
            return place;
        words += word_length + (words[word_length] != '\0');
    }
    return -1;
}

/* As in "L1-dcache-load-misses". The words are in the order of the kernel's numbers. */
static bool find_cache_event(const char *name, size_t length, Generic *found) {
    for (size_t dash = 0; dash < length; dash++) {
        int cache = name[dash] == '-'
                        ? find_word("L1-dcache L1-icache LLC dTLB iTLB branch node", name, dash)
                        : -1;
        int access = find_word("loads load-misses stores store-misses prefetches prefetch-misses",
                               name + dash + 1, length - dash - 1);
        if (cache >= 0 && access >= 0) {
            *found = (Generic){"", PERF_TYPE_HW_CACHE, CACHE_CONFIG(cache, access / 2, access % 2)};
            return true;
        }
    }
    return false;
}

/* As in "r01c7". */
static bool find_raw_event(const char *name, size_t length, Generic *found) {
    if (length < 2 || length > 17 || *name != 'r' ||
        strspn(name + 1, "0123456789abcdefABCDEF") != length - 1)
        return false;
    *found = (Generic){"", PERF_TYPE_RAW, strtoull(name + 1, NULL, 16)};
    return true;
}

static bool find_generic(const char *name, Generic *found) {
    size_t length = (size_t)(event_suffix(name) - name);
    for (size_t i = 0; i < LENGTH(generics); i++)
        if (find_word(generics[i].names, name, length) >= 0) {
            *found = generics[i];
            return true;
        }
    return find_cache_event(name, length, found) || find_raw_event(name, length, found);
}

const char *event_suffix(const char *name) {
    const char *colon = strchr(name, ':');
    while (colon && find_word("u k uk ku u:k k:u", colon + 1, strlen(colon + 1)) < 0)
        colon = strchr(colon + 1, ':');
    return colon ?: name + strlen(name);
}

/* The library stays loaded and started, since the program's PAPI may share it. */
static const char *resolve_with_libpfm(KernelEvent *event) {
    enum { USER_LEVEL = 8, FOR_PERF_EVENTS = 1, NOT_FOUND = -4 };
    void *library = dlopen("libpfm.so.4", RTLD_NOW | RTLD_LOCAL);
    if (!library) {
        dlerror();
        return "not one of perf's generic names, and libpfm4 is not installed";
    }
    int (*start)(void) = (int (*)(void))dlsym(library, "pfm_initialize");
    int (*encode)(const char *name, int levels, int system, void *request) =
        (int (*)(const char *, int, int, void *))dlsym(library, "pfm_get_os_event_encoding");
    const char *(*describe)(int error) = (const char *(*)(int))dlsym(library, "pfm_strerror");
    /* Some versions fill in all the attributes of their own headers, which may be newer. */
    struct {
        struct perf_event_attr known;
        char newer[128];
    } attributes = {.known.size = PERF_ATTR_SIZE_VER1};
    struct {
        struct perf_event_attr *attributes;
        char **full_name;
        size_t size;
        int results[4];
    } request = {&attributes.known, NULL, sizeof request, {0}};
    char name[EVENT_NAME_BYTES] = "";
    memcpy(name, event->name, (size_t)(event_suffix(event->name) - event->name));
    int error = start();
    error = error ? error : encode(name, USER_LEVEL, FOR_PERF_EVENTS, &request);
    if (error)
        return error == NOT_FOUND ? "not one of perf's generic names, nor of libpfm4's for this "
                                    "processor"
                                  : describe(error);
    const struct perf_event_attr *known = &attributes.known;
    event->type = known->type;
    memcpy(event->config, (uint64_t[]){known->config, known->config1, known->config2},
           sizeof event->config);
    event->modes =
        (known->exclude_user ? 0 : IN_USER_MODE) | (known->exclude_kernel ? 0 : IN_KERNEL_MODE);
    return NULL;
}

/* Hardware events count user mode alone, so that they are the same with and without privilege. */
static void choose_modes(KernelEvent *event) {
    const char *suffix = event_suffix(event->name);
    event->modes_are_given = *suffix;
    if (*suffix)
        event->modes = (strpbrk(suffix, "uU") ? IN_USER_MODE : 0) |
                       (strpbrk(suffix, "kK") ? IN_KERNEL_MODE : 0);
    else if (event_is_software(event) && !strchr(event->name, '=')) /* not libpfm4's ":k=0" */
        event->modes = IN_USER_MODE | IN_KERNEL_MODE;
}

const char *event_resolve(KernelEvent *event) {
    Generic generic;
    const char *trouble = NULL;
    if (find_generic(event->name, &generic)) {
        event->type = generic.type;
        event->config[0] = generic.config;
        event->modes = IN_USER_MODE;
    } else if (!strncasecmp(event->name, "PAPI_", strlen("PAPI_"))) {
        trouble = "no one event stands for this PAPI preset, so name the processor's own events";
    } else {
        trouble = resolve_with_libpfm(event);
    }
    choose_modes(event);
    if (!trouble && event_is_kernel_only(event) && !(event->modes & IN_KERNEL_MODE))
        return "it happens only in the kernel, so leave out the suffix";
    return trouble;
}

bool event_is_software(const KernelEvent *event) { return event->type == PERF_TYPE_SOFTWARE; }

static bool is_clock(uint32_t type, uint64_t config) {
    return type == PERF_TYPE_SOFTWARE &&
           (config == PERF_COUNT_SW_TASK_CLOCK || config == PERF_COUNT_SW_CPU_CLOCK);
}

bool event_is_clock(const KernelEvent *event) { return is_clock(event->type, event->config[0]); }

bool event_is_kernel_only(const KernelEvent *event) {
    return event_is_software(event) && (event->config[0] == PERF_COUNT_SW_CONTEXT_SWITCHES ||
                                        event->config[0] == PERF_COUNT_SW_CPU_MIGRATIONS);
}

bool events_are_same(const char *first, const char *second) {
    Generic a, b;
    return !strcmp(first, second) ||
           (find_generic(first, &a) && find_generic(second, &b) && a.type == b.type &&
            a.config == b.config && !strcmp(event_suffix(first), event_suffix(second)));
}

/* libpfm4's names for them on Intel's, AMD's and Arm's processors. */
static EventMeaning meaning_in_libpfm(const char *name) {
    const char *after_unit = strstr(name, "::");
    name = after_unit ? after_unit + 2 : name;
    size_t length = (size_t)(event_suffix(name) - name);
    if (find_word("UNHALTED_CORE_CYCLES CYCLES_NOT_IN_HALT CPU_CLK_UNHALTED CPU_CYCLES CYCLES "
                  "CPU_CLK_UNHALTED:THREAD_P CPU_CLK_THREAD_UNHALTED:THREAD_P",
                  name, length) >= 0)
        return COUNTS_CYCLES;
    if (find_word("INSTRUCTION_RETIRED INSTRUCTIONS_RETIRED RETIRED_INSTRUCTIONS INST_RETIRED "
                  "INST_RETIRED:ANY_P INSTRUCTIONS",
                  name, length) >= 0)
        return COUNTS_INSTRUCTIONS;
    return COUNTS_OTHER;
}

EventMeaning event_meaning(const char *name) {
    Generic generic;
    if (!find_generic(name, &generic))
        return meaning_in_libpfm(name);
    if (generic.type == PERF_TYPE_HARDWARE && generic.config == PERF_COUNT_HW_CPU_CYCLES)
        return COUNTS_CYCLES;
    if (generic.type == PERF_TYPE_HARDWARE && generic.config == PERF_COUNT_HW_INSTRUCTIONS)
        return COUNTS_INSTRUCTIONS;
    return is_clock(generic.type, generic.config) ? COUNTS_NS : COUNTS_OTHER;
}
