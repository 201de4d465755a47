#include "base/log.h"

#include "base/own_io.h"
#include "base/streams.h"

#include <poll.h>
#include <string.h>
#include <unistd.h>

static const int write_signals[] = {SIGPIPE, SIGXFSZ};

Digits decimal(int64_t number) {
    Digits digits = {{'-'}};
    uint64_t magnitude = number < 0 ? -(uint64_t)number : (uint64_t)number;
    size_t length = number < 0 ? 2 : 1;
    for (uint64_t rest = magnitude; rest >= 10; rest /= 10)
        length++;
    do
        digits.text[--length] = (char)('0' + magnitude % 10);
    while (magnitude /= 10);
    return digits;
}

bool join(char *buffer, size_t size, const char *const *parts) {
    size_t used = 0;
    for (; *parts; parts++)
        for (const char *next = *parts; *next; next++) {
            if (used + 1 == size) {
                buffer[used] = '\0';
                return false;
            }
            buffer[used++] = *next;
        }
    buffer[used] = '\0';
    return true;
}

void say(const char *const *parts) {
    if (!log_is_wanted())
        return;
    KEEP_ERRNO;
    char line[1024] = ""; /* small, as a signal handler may have little stack */
    join(line, sizeof line, parts);
    size_t length = strlen(line);
    for (size_t i = 0; i < length; i++)
        if ((unsigned char)line[i] < ' ' || line[i] == '\x7f')
            line[i] = '?';
    line[length] = '\n';
    sigset_t previous;
    shield_writes(&previous);
    write_all(job_error(), line, length + 1);
    unshield_writes(&previous);
}

bool log_is_wanted(void) { return !streams->is_silent; }
bool notices_wanted(void) { return streams->banner != BANNER_TO_NOWHERE; }

static bool becomes_writable(int file) {
    return poll(&(struct pollfd){.fd = file, .events = POLLOUT}, 1, 5000) > 0;
}

bool write_all(int file, const void *data, size_t bytes) {
    for (const char *next = data, *end = next + bytes; next < end;) {
        ssize_t written = own_write(write(file, next, (size_t)(end - next)));
        if (written >= 0)
            next += written;
        else if (errno != EINTR && !(errno == EAGAIN && becomes_writable(file)))
            return false;
    }
    return true;
}

void shield_writes(sigset_t *previous) {
    sigset_t blocked;
    sigemptyset(&blocked);
    for (size_t i = 0; i < LENGTH(write_signals); i++)
        sigaddset(&blocked, write_signals[i]);
    pthread_sigmask(SIG_BLOCK, &blocked, previous);
}

void unshield_writes(const sigset_t *previous) {
    KEEP_ERRNO;
    /* One that the program had blocked may be pending for the program, so it stays. */
    sigset_t ours;
    sigemptyset(&ours);
    for (size_t i = 0; i < LENGTH(write_signals); i++)
        if (!sigismember(previous, write_signals[i]))
            sigaddset(&ours, write_signals[i]);
    while (sigtimedwait(&ours, NULL, &(struct timespec){0}) > 0)
        continue;
    pthread_sigmask(SIG_SETMASK, previous, NULL);
}
