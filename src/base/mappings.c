#include "base/mappings.h"

#include "base/descriptor.h"
#include "base/own_io.h"

#include <fcntl.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

/* "START-END r-xp OFFSET DEVICE INODE PATH" */
static bool parse_line(const char *line, Mapping *mapping) {
    char *rest;
    mapping->path = strchr(line, '/');
    if (!mapping->path || strlen(mapping->path) >= PATH_MAX)
        return false;
    mapping->start = strtoull(line, &rest, 16);
    mapping->end = strtoull(rest + 1, &rest, 16);
    mapping->is_code = rest[strlen(" r-")] == 'x';
    return true;
}

/* Plain system calls, unlike libc's, cannot cancel the thread. */
void mappings_visit(bool (*visit)(void *context, const Mapping *mapping), void *context) {
    int maps = clear_of_standard_streams(
        (int)syscall(SYS_openat, AT_FDCWD, "/proc/self/maps", O_RDONLY | O_CLOEXEC));
    if (maps < 0)
        return;
    char text[2 * PATH_MAX];
    bool goes_on = true;
    ssize_t got;
    for (size_t held = 0;
         goes_on &&
         (got = own_read(syscall(SYS_read, maps, text + held, sizeof text - held))) > 0;) {
        char *line = text, *end = text + held + got;
        for (char *newline; goes_on && (newline = memchr(line, '\n', (size_t)(end - line)));
             line = newline + 1) {
            Mapping mapping;
            *newline = '\0';
            goes_on = !parse_line(line, &mapping) || visit(context, &mapping);
        }
        held = (size_t)(end - line);
        memmove(text, line, held);
    }
    syscall(SYS_close, maps);
}
