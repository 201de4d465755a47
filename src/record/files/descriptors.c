#include "record/files/descriptors.h"

#include "base/descriptor.h"
#include "base/log.h"
#include "base/own_io.h"

#include <dirent.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

typedef struct {
    char text[64];
} TaskPath;

static TaskPath task_path(pid_t thread, const char *name, const char *number) {
    TaskPath path;
    JOIN(path.text, "/proc/self/task/", decimal(thread).text, "/", name, number);
    return path;
}

static int task_open(pid_t thread, const char *name) {
    return clear_of_standard_streams(
        (int)syscall(SYS_openat, AT_FDCWD, task_path(thread, name, "").text, O_RDONLY | O_CLOEXEC));
}

bool task_read(pid_t thread, const char *name, char *text, size_t size) {
    int file = task_open(thread, name);
    ssize_t length = file < 0 ? 0 : own_read(syscall(SYS_read, file, text, size - 1));
    if (file >= 0)
        syscall(SYS_close, file);
    text[length > 0 ? length : 0] = '\0';
    return length > 0;
}

static bool is_terminal(const char *path) {
    return !strncmp(path, "/dev/pt", strlen("/dev/pt")) ||
           !strncmp(path, "/dev/tty", strlen("/dev/tty"));
}

bool descriptor_path(pid_t thread, int descriptor, char path[PATH_MAX]) {
    static const char *const streams[] = {"(standard input)", STANDARD_OUTPUT, STANDARD_ERROR};
    static const char deleted[] = " (deleted)";
    TaskPath link = descriptor == AT_FDCWD ? task_path(thread, "cwd", "")
                                           : task_path(thread, "fd/", decimal(descriptor).text);
    long length = syscall(SYS_readlinkat, AT_FDCWD, link.text, path, PATH_MAX - 1);
    if (length <= 0)
        return false;
    path[length] = '\0';
    if ((size_t)length >= sizeof deleted && !strcmp(path + length - strlen(deleted), deleted))
        path[(size_t)length - strlen(deleted)] = '\0';
    if (path[0] == '/' && !is_terminal(path))
        return true;
    return (unsigned)descriptor < LENGTH(streams) &&
           join(path, PATH_MAX, (const char *const[]){streams[descriptor], NULL});
}

/* lseek() would wait for another thread's read() on the same file. */
uint64_t descriptor_position(pid_t thread, int descriptor) {
    char name[32], text[32];
    JOIN(name, "fdinfo/", decimal(descriptor).text);
    return task_read(thread, name, text, sizeof text)
               ? strtoull(text + strcspn(text, "\t"), NULL, 10)
               : 0;
}

bool descriptors_visit(pid_t thread, bool (*visit)(void *context, int descriptor), void *context) {
    _Alignas(struct dirent64) char entries[1024];
    int directory = task_open(thread, "fd");
    bool goes_on = directory >= 0;
    for (long got;
         goes_on && (got = syscall(SYS_getdents64, directory, entries, sizeof entries)) > 0;)
        for (long at = 0; goes_on && at < got;) {
            const struct dirent64 *entry = (const struct dirent64 *)(entries + at);
            int descriptor = (int)strtol(entry->d_name, NULL, 10);
            if (entry->d_name[0] != '.' && descriptor != directory)
                goes_on = visit(context, descriptor);
            at += entry->d_reclen;
        }
    if (directory >= 0)
        syscall(SYS_close, directory);
    return goes_on;
}
