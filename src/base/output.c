#include "base/output.h"

#include "base/containers.h"
#include "base/descriptor.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

enum { BUFFER_BYTES = 1 << 20, MOST_LINKS = 40, NAME_ATTEMPTS = 100, READER_PATIENCE_MS = 60000 };

Privacy output_privacy;

/* A write to a pipe whose reader has left, without the SIGPIPE that would end the job. */
static ssize_t write_without_sigpipe(int descriptor, const char *data, size_t bytes) {
    sigset_t pipe_only, before;
    sigemptyset(&pipe_only);
    sigaddset(&pipe_only, SIGPIPE);
    pthread_sigmask(SIG_BLOCK, &pipe_only, &before);
    ssize_t written = write(descriptor, data, bytes);
    int error = errno;
    if (written < (ssize_t)bytes && !sigismember(&before, SIGPIPE))
        sigtimedwait(&pipe_only, NULL, &(struct timespec){0});
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    errno = error;
    return written;
}

/* Returns 0 or an errno. */
static int write_all(int descriptor, const char *data, size_t bytes) {
    while (bytes) {
        ssize_t written = write_without_sigpipe(descriptor, data, bytes);
        if (written >= 0) {
            data += written;
            bytes -= (size_t)written;
        } else if (errno == EAGAIN) {
            if (!poll(&(struct pollfd){descriptor, POLLOUT, 0}, 1, READER_PATIENCE_MS))
                return ETIMEDOUT;
        } else if (errno != EINTR) {
            return errno;
        }
    }
    return 0;
}

/* Keeps the first error, which stdio would lose. */
static ssize_t write_stream(void *cookie, const char *data, size_t bytes) {
    Output *output = cookie;
    if (!output->error)
        output->error = bytes > output->room ? EFBIG : write_all(output->descriptor, data, bytes);
    output->room -= bytes;
    return output->error ? 0 : (ssize_t)bytes;
}

static int directory_length(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? (int)(slash + 1 - path) : 0;
}

/* Unlike realpath(), this also follows a link to a file that does not exist yet. */
static char *follow_links(const char *start) {
    char *path = format_text("%s", start), target[PATH_MAX];
    for (int links = 0; links < MOST_LINKS; links++) {
        ssize_t length = readlink(path, target, sizeof target);
        if (length <= 0)
            break;
        char *next = format_text("%.*s%.*s", target[0] == '/' ? 0 : directory_length(path), path,
                                 (int)length, target);
        free(path);
        path = next;
    }
    return path;
}

/* Not mkstemp(), whose mode ignores the umask. */
static int create_temporary(Output *output) {
    int length = directory_length(output->path), descriptor = -1;
    for (int attempt = 0; attempt < NAME_ATTEMPTS; attempt++) {
        free(output->temporary);
        output->temporary = format_text("%.*s.%.200s.%d-%d.tmp", length, output->path,
                                        output->path + length, getpid(), attempt);
        descriptor = open_with(output_privacy, output->temporary, O_WRONLY | O_CREAT | O_EXCL);
        if (descriptor >= 0 || errno != EEXIST)
            break;
    }
    return descriptor;
}

/* Such as /dev/stdout. Replacing the file behind it would lose the log. */
static int standard_stream_of(const struct stat *target) {
    struct stat stream;
    for (int descriptor = STDOUT_FILENO; descriptor <= STDERR_FILENO; descriptor++)
        if (fstat(descriptor, &stream) == 0 && stream.st_dev == target->st_dev &&
            stream.st_ino == target->st_ino)
            return descriptor;
    return -1;
}

/* `target` is NULL if nothing is there yet. */
static int open_descriptor(Output *output, const char *path, const struct stat *target) {
    if (target && !S_ISREG(target->st_mode))
        return open(path, O_WRONLY | O_NONBLOCK | O_NOCTTY | O_CLOEXEC);
    struct rlimit limit;
    if (getrlimit(RLIMIT_FSIZE, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY)
        output->room = limit.rlim_cur;
    if (target && standard_stream_of(target) >= 0) {
        output->room -=
            (rlim_t)target->st_size < output->room ? (rlim_t)target->st_size : output->room;
        return fcntl(standard_stream_of(target), F_DUPFD_CLOEXEC, 0);
    }
    if (target && access(path, W_OK) != 0)
        return -1;
    /* In a spool, a link that was not there a moment ago is a stranger's. */
    output->path = output_privacy && !target ? format_text("%s", path) : follow_links(path);
    int descriptor = create_temporary(output);
    if (target && descriptor >= 0 && !output_privacy)
        fchmod(descriptor, target->st_mode & ACCESSPERMS);
    return descriptor;
}

static bool release(Output *output, int error) {
    free(output->path);
    free(output->temporary);
    free(output->buffer);
    *output = (Output){0};
    errno = error;
    return !error;
}

bool output_open(Output *output, const char *path) {
    *output = (Output){.room = ULLONG_MAX};
    struct stat target;
    bool exists = (!output_privacy || lstat(path, &target) == 0) && stat(path, &target) == 0;
    if (!exists && errno != ENOENT)
        return false;
    if (exists && output_privacy && is_strangers(path))
        return release(output, EPERM);
    output->buffer = reallocate(NULL, BUFFER_BYTES, 1);
    output->descriptor =
        clear_of_standard_streams(open_descriptor(output, path, exists ? &target : NULL));
    if (output->descriptor < 0)
        return release(output, errno == ENXIO ? EPIPE : errno);
    output->stream = fopencookie(output, "w", (cookie_io_functions_t){.write = write_stream});
    if (!output->stream) {
        output_abandon(output);
        out_of_memory();
    }
    /* Parallel file systems are slow at small writes. */
    setvbuf(output->stream, output->buffer, _IOFBF, BUFFER_BYTES);
    return true;
}

bool output_commit(Output *output) {
    if (output->stream)
        fclose(output->stream);
    int error = output->error;
    if (close(output->descriptor) != 0 && !error)
        error = errno;
    if (output->temporary && !error && rename(output->temporary, output->path) != 0)
        error = errno;
    if (output->temporary && error)
        unlink(output->temporary);
    return release(output, error);
}

void output_abandon(Output *output) {
    output->error = ECANCELED;
    output_commit(output);
}
