#include "base/privacy.h"

#include "base/descriptor.h"
#include "base/spawn.h"

#include <fcntl.h>
#include <limits.h>
#include <string.h>
#include <unistd.h>

static const mode_t directory_modes[] = {0777, 0750, 0700}, file_modes[] = {0666, 0640, 0600};

/* A group that the users write through, or that is the user's own, is not the staff. */
Privacy privacy_in_spool(const struct stat *directory) {
    bool group_is_users =
        (directory->st_mode & (S_IWGRP | S_IWOTH)) == S_IWGRP || directory->st_gid == getegid();
    return directory->st_mode & S_ISGID && !group_is_users ? PRIVACY_STAFF : PRIVACY_OWNER;
}

Privacy privacy_in(const struct stat *directory, bool works_there) {
    mode_t mode = directory->st_mode;
    bool is_spool = mode & S_IWOTH
                        ? mode & S_ISVTX || (directory->st_uid != geteuid() && !works_there)
                        : mode & S_IWGRP && mode & S_ISVTX && !works_there;
    return is_spool ? privacy_in_spool(directory) : PRIVACY_NONE;
}

static bool owns_directory_of(uid_t user, const char *path) {
    char parent[PATH_MAX] = ".";
    const char *slash = strrchr(path, '/');
    if (slash && (size_t)(slash + 1 - path) < sizeof parent)
        *(char *)mempcpy(parent, path, (size_t)(slash + 1 - path)) = '\0';
    struct stat status;
    return stat(parent, &status) == 0 && status.st_uid == user;
}

static bool shows_stranger(const struct stat *status, const char *path) {
    return (!S_ISDIR(status->st_mode) && status->st_nlink > 1) ||
           (status->st_uid != geteuid() && status->st_uid != 0 &&
            !owns_directory_of(status->st_uid, path));
}

bool is_strangers(const char *path) {
    KEEP_ERRNO;
    struct stat status;
    return lstat(path, &status) == 0 && shows_stranger(&status, path);
}

typedef struct {
    const char *path;
    int error;
} NewDirectory;

static int make_without_umask(void *context) {
    NewDirectory *wanted = context;
    umask(0);
    wanted->error = mkdir(wanted->path, directory_modes[PRIVACY_STAFF]) == 0 ? 0 : errno;
    return 0;
}

/* chmod() by a user who is not of the staff would clear the setgid bit, and our umask is also that
 * of the program's threads.  */
static bool make_again_for_staff(const char *path) {
    NewDirectory wanted = {path, 0};
    if (!call_with_own_umask(make_without_umask, &wanted))
        return mkdir(path, directory_modes[PRIVACY_STAFF]) == 0;
    errno = wanted.error;
    return !wanted.error;
}

bool make_directory_with(Privacy privacy, const char *path) {
    struct stat made;
    if (mkdir(path, directory_modes[privacy]) != 0)
        return false;
    bool umask_bars_staff = privacy == PRIVACY_STAFF && lstat(path, &made) == 0 &&
                            directory_modes[privacy] & ~made.st_mode;
    return !umask_bars_staff || rmdir(path) != 0 || make_again_for_staff(path);
}

int open_with(Privacy privacy, const char *path, int flags) {
    flags |= O_CLOEXEC | (privacy ? O_NOFOLLOW | O_NONBLOCK : 0);
    int file = clear_of_standard_streams(open(path, flags, file_modes[privacy]));
    struct stat status;
    if (file < 0 || !privacy)
        return file;
    if (fstat(file, &status) != 0 || (!(flags & O_EXCL) && shows_stranger(&status, path))) {
        close(file);
        errno = EPERM;
        return -1;
    }
    /* A file that was there already keeps the mode that its owner gave it. */
    if (S_ISREG(status.st_mode) && !status.st_size && flags & O_CREAT &&
        file_modes[privacy] & ~status.st_mode)
        fchmod(file, file_modes[privacy]);
    return file;
}
