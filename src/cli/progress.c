/* One line of progress on a terminal, and nothing anywhere else. */
#include "base/clock.h"
#include "cli/cli.h"

#include <unistd.h>

enum { QUIET_MS = 1000, REDRAW_MS = 100 };

static bool on_terminal, visible;
static uint64_t next_ms;

static uint64_t now_ms(void) { return monotonic_ns() / NS_PER_MS; }

void progress_start(void) {
    on_terminal = isatty(STDERR_FILENO);
    next_ms = now_ms() + QUIET_MS;
}

static bool is_due(void) { return on_terminal && now_ms() >= next_ms; }

static void draw(const char *what, Brief amount) {
    fprintf(stderr, "\rmpiprof: %s: %s\033[K", what, amount.text);
    visible = true;
    next_ms = now_ms() + REDRAW_MS;
}

void progress_show(const char *what, uint64_t done, uint64_t total) {
    if (done >= total)
        progress_clear();
    else if (is_due())
        draw(what, brief("%.0f%%", 100.0 * (double)done / (double)total));
}

void progress_count(const char *what, uint64_t done) {
    if (is_due())
        draw(what, grouped_digits(done));
}

void progress_clear(void) {
    if (visible)
        fputs("\r\033[K", stderr);
    visible = false;
}
