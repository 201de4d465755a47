/* MPI_Pcontrol: the standard's pause, resume and flush, or IPM's named regions. */
#include "pmpi/call.h"
#include "pmpi/regions/regions.h"
#include "pmpi/run/snapshot.h"
#include "report/settings.h"

#include <sys/uio.h>
#include <unistd.h>

enum { IPM_END = -1, PAUSE = 0, RESUME = 1, FLUSH = 2 };

/* A call with no second argument leaves any value there, so let the kernel try the address. */
static bool copy_name(const void *address, char *name, size_t size) {
    enum { SMALLEST_PAGE = 4096 };
    size_t in_page = SMALLEST_PAGE - (uintptr_t)address % SMALLEST_PAGE;
    size_t first = in_page < size - 1 ? in_page : size - 1;
    struct iovec to = {name, size - 1};
    struct iovec from[] = {{(void *)address, first}, {(char *)address + first, size - 1 - first}};
    ssize_t copied = process_vm_readv(getpid(), &to, 1, from, LENGTH(from), 0);
    name[copied > 0 ? copied : 0] = '\0';
    return name[0];
}

static void mark_ipm_region(int level, const void *address) {
    char text[LONGEST_REGION_NAME + 1];
    if ((level != RESUME && level != IPM_END) || !copy_name(address, text, sizeof text))
        return;
    RegionName name = region_name(text, strlen(text));
    if (level == IPM_END)
        region_end(&name, NESTED);
    else
        region_begin(&name);
}

static void control(int level, const void *extra) {
    KEEP_ERRNO;
    if (!strcmp(setting_text(SETTING_PCONTROL), "ipm"))
        mark_ipm_region(level, extra);
    else if (level == IPM_END)
        NOTE_ONCE("The program calls MPI_Pcontrol(-1), as it would to mark regions for IPM. "
                  "Set MPIPROF_PCONTROL=ipm to see them.");
    else if (level == FLUSH)
        snapshot_now();
    else if (level == PAUSE || level == RESUME)
        recorders_pause(level == PAUSE);
}

int wrap_MPI_Pcontrol(int level, const void *extra) {
    Call call;
    if (!CALL_BEGIN(&call, FUNCTION_MPI_Pcontrol, KIND_LOCAL))
        return REAL(MPI_Pcontrol)(level, extra);
    call_start(&call);
    call_stop(&call, REAL(MPI_Pcontrol)(level, extra));
    int result = call_end(&call);
    control(level, extra);
    return result;
}
