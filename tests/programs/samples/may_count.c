/* Succeeds if this user may time their own threads with a perf event. */
#include <linux/perf_event.h>
#include <sys/syscall.h>
#include <unistd.h>

int main(void) {
    struct perf_event_attr event = {
        .type = PERF_TYPE_SOFTWARE, .size = sizeof event, .exclude_kernel = 1, .exclude_hv = 1};
    return syscall(SYS_perf_event_open, &event, 0, -1, -1, 0) < 0;
}
