#include "base/peek.h"

#include "base/descriptor.h"
#include "base/own_io.h"

#include <fcntl.h>
#include <sys/syscall.h>
#include <sys/uio.h>
#include <unistd.h>

/* Plain system calls, unlike libc's, cannot cancel the thread. */
static bool copy_through_pipe(void *to, uintptr_t from, size_t bytes) {
    int ends[2];
    if (pipe2(ends, O_CLOEXEC | O_NONBLOCK) != 0)
        return false;
    int out = clear_of_standard_streams(ends[0]), in = clear_of_standard_streams(ends[1]);
    bool copied = out >= 0 && own_write(syscall(SYS_write, in, from, bytes)) == (long)bytes &&
                  own_read(syscall(SYS_read, out, to, bytes)) == (long)bytes;
    syscall(SYS_close, in);
    syscall(SYS_close, out);
    return copied;
}

static bool peek_in_page(void *to, uintptr_t from, size_t bytes) {
    struct iovec local = {to, bytes}, remote = {(void *)from, bytes};
    /* The process's own id is of no use once its first thread has ended. */
    if (syscall(SYS_process_vm_readv, syscall(SYS_gettid), &local, 1L, &remote, 1L, 0L) >= 0)
        return true;
    /* Some containers and emulators refuse that call. */
    return errno != EFAULT && copy_through_pipe(to, from, bytes);
}

static size_t part_within(size_t block, uintptr_t from, size_t bytes) {
    size_t rest = block - from % block;
    return rest < bytes ? rest : bytes;
}

size_t peek(void *to, uintptr_t from, size_t bytes) {
    KEEP_ERRNO;
    size_t done = 0;
    while (done < bytes) {
        size_t part = part_within(SMALLEST_PAGE, from + done, bytes - done);
        if (!peek_in_page((char *)to + done, from + done, part))
            break;
        done += part;
    }
    return done;
}

size_t memory_peek(Memory *memory, void *to, uintptr_t from, size_t bytes) {
    size_t done = 0;
    while (done < bytes) {
        uintptr_t at = from + done, start = at - at % WINDOW_BYTES, end = start + WINDOW_BYTES;
        if (!end || (memory->window_end != end && !peek(memory->window, start, WINDOW_BYTES)))
            break;
        memory->window_end = end;
        size_t part = part_within(WINDOW_BYTES, at, bytes - done);
        memcpy((char *)to + done, memory->window + (at - start), part);
        done += part;
    }
    return done;
}
