#include "record/samples/task_files.h"

#include "base/log.h"
#include "base/own_io.h"
#include "base/process.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { PATH_BYTES = 64, LINE_BYTES = 256 };

void task_files_close(TaskFiles *kept) {
    descriptor_close(&kept->schedule);
    descriptor_close(&kept->system_call);
    kept->id = 0;
}

static bool keeps_files_of(TaskFiles *kept, pid_t id) {
    if (kept && !kept->id && !descriptors_are_scarce())
        kept->id = id;
    return kept && kept->id == id;
}

static bool read_line(Descriptor *kept, pid_t id, const char *name, char line[LINE_BYTES]) {
    char path[PATH_BYTES];
    JOIN(path, "/proc/self/task/", decimal(id).text, "/", name);
    if (!kept)
        return read_small_file(path, line, LINE_BYTES);
    int file = descriptor_number(kept);
    if (file < 0) {
        *kept = descriptor_adopt(open(path, O_RDONLY | O_CLOEXEC));
        file = descriptor_number(kept);
    }
    ssize_t length = own_read(pread(file, line, LINE_BYTES - 1, 0));
    line[length > 0 ? length : 0] = '\0';
    return length > 0;
}

bool task_schedule(TaskFiles *kept, pid_t id, uint64_t *queued_ns, uint64_t *turns) {
    char line[LINE_BYTES], *next;
    if (!read_line(keeps_files_of(kept, id) ? &kept->schedule : NULL, id, "schedstat", line))
        return false;
    *queued_ns = strtoull(line + strcspn(line, " "), &next, 10);
    *turns = strtoull(next, NULL, 10);
    return true;
}

/* The line is "running", or the call's number, its arguments if there is one, the stack pointer and
 * the address. */
bool task_system_call(TaskFiles *kept, pid_t id, SystemCall *call) {
    char line[LINE_BYTES], *next;
    if (!read_line(keeps_files_of(kept, id) ? &kept->system_call : NULL, id, "syscall", line))
        return false;
    *call = (SystemCall){.number = strtol(line, &next, 10)};
    for (size_t field = 0; *next == ' '; field++) {
        call->stack_pointer = call->address;
        call->address = strtoull(next + 1, &next, 16);
        if (field < LENGTH(call->arguments))
            call->arguments[field] = call->address;
    }
    return call->stack_pointer;
}
