#include "base/own_io.h"

void (*own_io_observer)(Direction direction, uint64_t bytes);

static ssize_t report(Direction direction, ssize_t result) {
    if (result > 0 && __atomic_load_n(&own_io_observer, __ATOMIC_ACQUIRE))
        own_io_observer(direction, (uint64_t)result);
    return result;
}

ssize_t own_read(ssize_t result) { return report(BYTES_READ, result); }
ssize_t own_write(ssize_t result) { return report(BYTES_WRITTEN, result); }
