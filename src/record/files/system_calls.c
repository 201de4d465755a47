#include "record/files/system_calls.h"

#include "base/peek.h"

#include <fcntl.h>
#include <sys/syscall.h>

/* How a call's arguments give its file. */
typedef enum {
    BY_DESCRIPTOR,
    BY_PATH,
    BY_DIRECTORY_AND_PATH,
    UNTOLD /* close() gives up its descriptor before it waits */
} Naming;

/* Older headers lack these. */
enum {
    OPENAT2 = 437,
    FACCESSAT2 = 439,
#if defined(__x86_64__)
    RENAMEAT2 = 316,
    COPY_FILE_RANGE = 326,
    PREADV2 = 327,
    PWRITEV2 = 328,
    STATX = 332
#else
    RENAMEAT2 = 276,
    COPY_FILE_RANGE = 285,
    PREADV2 = 286,
    PWRITEV2 = 287,
    STATX = 291
#endif
};

#define READS(number) [number] = {WORK_READ, BY_DESCRIPTOR}
#define WRITES(number) [number] = {WORK_WRITE, BY_DESCRIPTOR}
#define ON_DESCRIPTOR(number) [number] = {WORK_METADATA, BY_DESCRIPTOR}
#define ON_PATH(number) [number] = {WORK_METADATA, BY_PATH}
#define ON_PATH_AT(number) [number] = {WORK_METADATA, BY_DIRECTORY_AND_PATH}

/* clang-format off */
static const struct {
    uint8_t work, naming;
} calls[] = {
    READS(SYS_read), READS(SYS_pread64), READS(SYS_readv), READS(SYS_preadv), READS(PREADV2),
    READS(SYS_readahead), READS(COPY_FILE_RANGE),
    WRITES(SYS_write), WRITES(SYS_pwrite64), WRITES(SYS_writev), WRITES(SYS_pwritev),
    WRITES(PWRITEV2), WRITES(SYS_sendfile), WRITES(SYS_fsync), WRITES(SYS_fdatasync),
    WRITES(SYS_sync_file_range), WRITES(SYS_syncfs), WRITES(SYS_fallocate),
    [SYS_sync] = {WORK_WRITE, UNTOLD}, [SYS_msync] = {WORK_WRITE, UNTOLD},
    [SYS_close] = {WORK_METADATA, UNTOLD},
    ON_DESCRIPTOR(SYS_lseek), ON_DESCRIPTOR(SYS_fstat), ON_DESCRIPTOR(SYS_fstatfs),
    ON_DESCRIPTOR(SYS_flock), ON_DESCRIPTOR(SYS_fcntl), ON_DESCRIPTOR(SYS_ftruncate),
    ON_DESCRIPTOR(SYS_getdents64), ON_DESCRIPTOR(SYS_fchmod), ON_DESCRIPTOR(SYS_fchown),
    ON_DESCRIPTOR(SYS_fgetxattr), ON_DESCRIPTOR(SYS_fsetxattr),
    ON_PATH(SYS_statfs), ON_PATH(SYS_truncate), ON_PATH(SYS_chdir), ON_PATH(SYS_getxattr),
    ON_PATH(SYS_lgetxattr), ON_PATH(SYS_setxattr),
    ON_PATH_AT(SYS_openat), ON_PATH_AT(OPENAT2), ON_PATH_AT(SYS_newfstatat), ON_PATH_AT(STATX),
    ON_PATH_AT(SYS_faccessat), ON_PATH_AT(FACCESSAT2), ON_PATH_AT(SYS_mkdirat),
    ON_PATH_AT(SYS_unlinkat), ON_PATH_AT(SYS_renameat), ON_PATH_AT(RENAMEAT2),
    ON_PATH_AT(SYS_readlinkat), ON_PATH_AT(SYS_linkat), ON_PATH_AT(SYS_fchmodat),
    ON_PATH_AT(SYS_fchownat), ON_PATH_AT(SYS_utimensat), ON_PATH_AT(SYS_mknodat),
    [SYS_symlinkat] = {WORK_METADATA, UNTOLD},
#if defined(__x86_64__)
    ON_DESCRIPTOR(SYS_getdents),
    ON_PATH(SYS_open), ON_PATH(SYS_creat), ON_PATH(SYS_stat), ON_PATH(SYS_lstat),
    ON_PATH(SYS_access), ON_PATH(SYS_mkdir), ON_PATH(SYS_rmdir), ON_PATH(SYS_unlink),
    ON_PATH(SYS_rename), ON_PATH(SYS_readlink), ON_PATH(SYS_link), ON_PATH(SYS_symlink),
    ON_PATH(SYS_chmod), ON_PATH(SYS_chown),
#endif
};
/* clang-format on */

FileWork work_of_number(long number) {
    return (unsigned long)number < LENGTH(calls) ? calls[number].work : WORK_NONE;
}

int descriptor_of_call(const SystemCall *call) {
    bool has_one = work_of_number(call->number) && !call->lost_first_argument &&
                   (calls[call->number].naming == BY_DESCRIPTOR || call->number == SYS_close);
    return has_one ? (int)call->arguments[0] : -1;
}

/* Mostly one page is enough. */
static bool peek_text(char *text, size_t size, uintptr_t address) {
    size_t in_page = SMALLEST_PAGE - address % SMALLEST_PAGE;
    if (in_page < size && memchr(text, '\0', peek(text, address, in_page)))
        return true;
    return memchr(text, '\0', peek(text, address, size));
}

/* Appends the path at `rest`, which lies further on in the same array, to the directory before
 * `end`. That has no symbolic links in it, so a ".." can go until a name has been added. */
static void append_path(char *path, char *end, const char *rest) {
    bool is_real = true;
    for (size_t length; *(rest += strspn(rest, "/")); rest += length) {
        length = strcspn(rest, "/");
        if (is_real && length == 2 && !memcmp(rest, "..", 2)) {
            while (end > path && *--end != '/')
                continue;
        } else if (length != 1 || *rest != '.') {
            *end++ = '/';
            end = (char *)memmove(end, rest, length) + length;
            is_real = false;
        }
    }
    if (end == path)
        *end++ = '/';
    *end = '\0';
}

/* With no path, as in glibc's fstat(), the call is about the descriptor itself. */
static bool find_path(pid_t thread, int directory, uintptr_t address, char path[PATH_MAX]) {
    char first = '\0';
    peek(&first, address, 1);
    path[0] = '\0';
    bool has_directory = first == '/' || descriptor_path(thread, directory, path);
    if (!first)
        return has_directory;
    size_t used = strlen(path);
    char *end = path + used - (used == 1), *rest = path + used + 1;
    if (has_directory && used + 2 < PATH_MAX && peek_text(rest, PATH_MAX - used - 1, address))
        append_path(path, end, rest);
    else
        path[0] = '\0';
    return true;
}

void path_of_name(pid_t thread, uintptr_t name, char path[PATH_MAX]) {
    if (!find_path(thread, AT_FDCWD, name, path))
        path[0] = '\0';
}

/* Programs seldom give any other directory than the working one. */
static bool find_path_at(pid_t thread, const SystemCall *call, char path[PATH_MAX]) {
    char first = '\0';
    if (!call->lost_first_argument)
        return find_path(thread, (int)call->arguments[0], call->arguments[1], path);
    peek(&first, call->arguments[1], 1);
    return !first || find_path(thread, AT_FDCWD, call->arguments[1], path);
}

FileWork work_of_call(pid_t thread, const SystemCall *call, char path[PATH_MAX]) {
    FileWork work = work_of_number(call->number);
    Naming naming = work ? calls[call->number].naming : UNTOLD;
    bool is_file = true;
    path[0] = '\0';
    if (naming == BY_DIRECTORY_AND_PATH)
        is_file = find_path_at(thread, call, path);
    else if (naming == BY_PATH && !call->lost_first_argument)
        is_file = find_path(thread, AT_FDCWD, call->arguments[0], path);
    else if (naming == BY_DESCRIPTOR && !call->lost_first_argument)
        is_file = descriptor_path(thread, (int)call->arguments[0], path);
    return is_file ? work : WORK_NONE;
}
