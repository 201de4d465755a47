#include "base/descriptor.h"

#include <fcntl.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

/* Ours go at the end of the kernel's first table. A higher number would make it grow the table,
 * which takes milliseconds in a process with threads. */
enum { FIRST_TABLE = 64, ROOM_FOR_OURS = 8, AMPLE_LIMIT = 256 };

static int limit_up_to(int most) {
    struct rlimit limit;
    bool lower = getrlimit(RLIMIT_NOFILE, &limit) == 0 && limit.rlim_cur < (rlim_t)most;
    return lower ? (int)limit.rlim_cur : most;
}

bool descriptors_are_scarce(void) { return limit_up_to(AMPLE_LIMIT) < AMPLE_LIMIT; }

static void close_keeping_errno(int number) {
    KEEP_ERRNO;
    close(number);
}

int clear_of_standard_streams(int opened) {
    if (opened < 0 || opened > STDERR_FILENO)
        return opened;
    int moved = fcntl(opened, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
    close_keeping_errno(opened);
    return moved;
}

int anonymous_file(const char *name) {
    enum { CLOSE_ON_EXEC = 1 };
    return clear_of_standard_streams((int)syscall(SYS_memfd_create, name, CLOSE_ON_EXEC));
}

/* It stays where it is if there is no room further up. */
static int move_up(int number) {
    int lowest = limit_up_to(FIRST_TABLE) - ROOM_FOR_OURS;
    int moved = number < lowest ? fcntl(number, F_DUPFD_CLOEXEC, lowest) : -1;
    if (moved < 0) {
        fcntl(number, F_SETFD, FD_CLOEXEC);
        return number;
    }
    close(number);
    return moved;
}

Descriptor descriptor_adopt(int opened) {
    int number = opened < 0 ? -1 : clear_of_standard_streams(move_up(opened));
    Descriptor adopted = descriptor_note(number);
    if (number >= 0 && !adopted.open)
        close_keeping_errno(number);
    return adopted;
}

/* Any thread may ask about a number that another has closed. ThreadSanitizer would report fstat()
 * as a race, and change the program's exit status. */
Descriptor descriptor_note(int number) {
    struct stat file;
    if (number < 0 || fstatat(number, "", &file, AT_EMPTY_PATH) != 0)
        return (Descriptor){0};
    return (Descriptor){true, number, file.st_dev, file.st_ino};
}

int descriptor_number(const Descriptor *descriptor) {
    KEEP_ERRNO;
    Descriptor now = descriptor_note(descriptor->open ? descriptor->number : -1);
    bool same = now.open && now.device == descriptor->device && now.inode == descriptor->inode;
    return same ? now.number : -1;
}

bool descriptor_close(Descriptor *descriptor) {
    int number = descriptor_number(descriptor);
    *descriptor = (Descriptor){0};
    if (number < 0)
        errno = EBADF;
    return number >= 0 && close(number) == 0;
}
