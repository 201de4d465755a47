/* MPI_Pcontrol: the standard's pause, resume and flush, or IPM's named regions. */
#include "base/peek.h"
#include "base/settings.h"
#include "pmpi/call.h"
#include "record/counters/counters.h"
#include "record/job/snapshot.h"
#include "record/regions/regions.h"

#include <link.h>
#include <pthread.h>
#include <sys/auxv.h>

enum { IPM_END = -1, PAUSE = 0, RESUME = 1, FLUSH = 2 };

static enum { UNDECIDED, STANDARD, IPM } meaning;

/* Where the program keeps its string literals, which can always be read. */
static struct { uintptr_t start, bytes; } constants;

/* They are in the program's last segment that cannot be written. */
static void find_constants(void) {
    const ElfW(Phdr) *segments = (const ElfW(Phdr) *)getauxval(AT_PHDR);
    for (const ElfW(Phdr) *each = segments; each < segments + getauxval(AT_PHNUM); each++)
        if (each->p_type == PT_LOAD && (each->p_flags & (PF_R | PF_W)) == PF_R) {
            constants.start = _r_debug.r_map->l_addr + each->p_vaddr;
            constants.bytes = each->p_memsz;
        }
}

static void decide_meaning(void) {
    KEEP_ERRNO;
    find_constants();
    bool ipm = !strcmp(setting_text(SETTING_PCONTROL), "ipm");
    __atomic_store_n(&meaning, ipm ? IPM : STANDARD, __ATOMIC_RELEASE);
}

static void mark_ipm_region(int level, const char *text) {
    char copy[LONGEST_REGION_NAME + 1];
    size_t offset = (uintptr_t)text - constants.start, readable = constants.bytes - offset;
    if (offset >= constants.bytes) {
        /* A call with no second argument leaves any value there. */
        readable = peek(copy, (uintptr_t)text, sizeof copy);
        text = copy;
    }
    size_t length = strnlen(text, readable < sizeof copy ? readable : sizeof copy);
    if (!length) {
        if (recorder_get())
            NOTE_ONCE("Some calls of MPI_Pcontrol had no name that could be read.");
        return;
    }
    RegionName name = region_name(text, length);
    if (level == IPM_END)
        region_end(&name, NESTED);
    else
        region_begin(&name);
}

static void pause_run(bool paused) {
    regions_read_usage();
    counters_gather();
    recorders_pause(paused);
}

static void control(int level) {
    KEEP_ERRNO;
    if (level == IPM_END)
        NOTE_ONCE("The program calls MPI_Pcontrol(-1), as it would to mark regions for IPM. "
                  "Set MPIPROF_PCONTROL=ipm to see them.");
    else if (level == FLUSH)
        snapshot_now();
    else if (level == PAUSE || level == RESUME)
        pause_run(level == PAUSE);
}

int wrap_MPI_Pcontrol(int level, const void *extra) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    if (UNLIKELY(__atomic_load_n(&meaning, __ATOMIC_ACQUIRE) == UNDECIDED))
        pthread_once(&once, decide_meaning);
    /* Like any other mark of a region, this does not count as a call. */
    if (meaning == IPM && (level == RESUME || level == IPM_END)) {
        mark_ipm_region(level, extra);
        return REAL(MPI_Pcontrol)(level, extra);
    }
    Call call;
    if (!CALL_BEGIN(&call, FUNCTION_MPI_Pcontrol, KIND_LOCAL))
        return REAL(MPI_Pcontrol)(level, extra);
    call_start(&call);
    call_stop(&call, REAL(MPI_Pcontrol)(level, extra));
    int result = call_end(&call);
    if (meaning == STANDARD)
        control(level);
    return result;
}
