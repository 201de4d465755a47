#include "record/samples/task_files.h"

#include "base/log.h"
#include "base/process.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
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
    ssize_t length = pread(file, line, LINE_BYTES - 1, 0);
    line[length > 0 ? length : 0] = '\0';
    return length > 0;
}

bool task_queued_ns(TaskFiles *kept, pid_t id, uint64_t *queued_ns) {
    char line[LINE_BYTES];
    if (!read_line(keeps_files_of(kept, id) ? &kept->schedule : NULL, id, "schedstat", line))
        return false;
    *queued_ns = strtoull(line + strcspn(line, " "), NULL, 10);
    return true;
}

/* The line is "running", or the call's number, its arguments if there is one, the stack pointer and
 * the address. */
bool task_system_call(TaskFiles *kept, pid_t id, SystemCall *call) {
    char line[LINE_BYTES], *next;
    if (!read_line(keeps_files_of(kept, id) ? &kept->system_call : NULL, id, "syscall", line))
        return false;
    *call = (SystemCall){.number = strtol(line, &next, 10)};
    for (int field = 0; *next == ' '; field++) {
        call->stack_pointer = call->address;
        call->address = strtoull(next + 1, &next, 16);
        if (field == 0)
            call->first_argument = call->address;
    }
    return call->stack_pointer;
}

static bool is_among(long number, const long *numbers, size_t count) {
    while (count && numbers[count - 1] != number)
        count--;
    return count;
}

/* fstat() could wait on the very file system that holds the thread up. */
static bool is_file(uintptr_t descriptor) {
    char path[PATH_BYTES], target[sizeof "pipe:"] = "";
    JOIN(path, "/proc/self/fd/", decimal((int)descriptor).text);
    return readlink(path, target, sizeof target - 1) < 0 || target[0] == '/' ||
           !strcmp(target, "pipe:");
}

Activity activity_of(const SystemCall *call) {
    static const long on_descriptors[] = {
        SYS_read,      SYS_write,     SYS_pread64,    SYS_pwrite64, SYS_readv,
        SYS_writev,    SYS_preadv,    SYS_pwritev,    SYS_lseek,    SYS_close,
        SYS_fstat,     SYS_fstatfs,   SYS_fsync,      SYS_flock,    SYS_fcntl,
        SYS_fdatasync, SYS_ftruncate, SYS_getdents64, SYS_sendfile, SYS_fallocate};
    enum { STATX_X86_64 = 332, STATX_AARCH64 = 291 }; /* older headers lack it */
    static const long on_names[] = {
        SYS_openat,
        SYS_newfstatat,
        SYS_statfs,
        SYS_faccessat,
        SYS_mkdirat,
        SYS_unlinkat,
        SYS_renameat,
        SYS_truncate,
        SYS_readlinkat,
        SYS_sync,
        SYS_syncfs,
        SYS_msync,
#if defined(__x86_64__)
        SYS_open,
        SYS_creat,
        SYS_stat,
        SYS_lstat,
        SYS_access,
        SYS_mkdir,
        SYS_rmdir,
        SYS_unlink,
        SYS_rename,
        SYS_readlink,
        SYS_getdents,
        STATX_X86_64
#else
        STATX_AARCH64
#endif
    };
    bool on_file = is_among(call->number, on_names, LENGTH(on_names)) ||
                   (is_among(call->number, on_descriptors, LENGTH(on_descriptors)) &&
                    is_file(call->first_argument));
    return on_file ? ACTIVITY_IO : ACTIVITY_BLOCKED;
}
