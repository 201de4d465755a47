/* One line of progress on a terminal, and nothing anywhere else. */
#include "cli/cli.h"

#include <time.h>
#include <unistd.h>

enum { QUIET_MS = 1000, REDRAW_MS = 100 };

static bool on_terminal, visible;
static uint64_t next_ms;

static uint64_t now_ms(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (uint64_t)now.tv_sec * 1000 + (uint64_t)now.tv_nsec / 1000000;
}

void progress_start(void) {
    on_terminal = isatty(STDERR_FILENO);
    next_ms = now_ms() + QUIET_MS;
}

void progress_show(const char *what, uint64_t done, uint64_t total) {
    if (!on_terminal || !total || now_ms() < next_ms)
        return;
    fprintf(stderr, "\rmpiprof: %s: %.0f%%\033[K", what, 100.0 * (double)done / (double)total);
    visible = true;
    next_ms = now_ms() + REDRAW_MS;
}

void progress_clear(void) {
    if (visible)
        fputs("\r\033[K", stderr);
    visible = false;
}
