#include "report/formats/checksum.h"

#include "base/containers.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { ROW_BYTES = CHECKSUM_LANES * sizeof(uint64_t) };

/* Written out, so that the lanes stay in registers. */
static void add_rows(uint64_t *restrict lanes, const char *restrict data, size_t rows) {
    for (uint64_t row[CHECKSUM_LANES]; rows--; data += ROW_BYTES) {
        memcpy(row, data, ROW_BYTES);
        lanes[0] = hash_word(lanes[0], row[0]);
        lanes[1] = hash_word(lanes[1], row[1]);
        lanes[2] = hash_word(lanes[2], row[2]);
        lanes[3] = hash_word(lanes[3], row[3]);
    }
}

void checksum_add(Checksum *checksum, const void *data, size_t bytes) {
    char *rest = (char *)checksum->rest;
    for (size_t done = 0, piece; done < bytes; done += piece, checksum->bytes += piece) {
        size_t held = checksum->bytes % ROW_BYTES, left = bytes - done;
        if (!held && left >= ROW_BYTES) {
            piece = left - left % ROW_BYTES;
            add_rows(checksum->lanes, (const char *)data + done, piece / ROW_BYTES);
            continue;
        }
        piece = left < ROW_BYTES - held ? left : ROW_BYTES - held;
        memcpy(rest + held, (const char *)data + done, piece);
        add_rows(checksum->lanes, rest, (held + piece) / ROW_BYTES);
    }
}

void checksum_add_file(Checksum *checksum, int descriptor, uint64_t bytes) {
    enum { PIECE_BYTES = 256 << 10 };
    char *piece = reallocate(NULL, PIECE_BYTES, 1);
    for (uint64_t done = 0; done < bytes;) {
        size_t wanted = bytes - done < PIECE_BYTES ? bytes - done : PIECE_BYTES;
        ssize_t got = pread(descriptor, piece, wanted, (off_t)done);
        if (got <= 0)
            break;
        checksum_add(checksum, piece, (size_t)got);
        done += (size_t)got;
    }
    free(piece);
}

uint64_t checksum_value(const Checksum *checksum) {
    uint64_t value = hash_word(checksum->bytes, hash_bytes(checksum->lanes, ROW_BYTES));
    return hash_word(value, hash_bytes(checksum->rest, checksum->bytes % ROW_BYTES));
}
