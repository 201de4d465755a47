/* Each thread's table of counts. */
#ifndef MPIPROF_CELLS_H
#define MPIPROF_CELLS_H

#include "pmpi/recorder.h"

#include <string.h>

/* A key as three words, which the compiler keeps in registers. */
typedef struct __attribute__((may_alias)) {
    uint64_t paths, scope, traffic;
} KeyWords;

_Static_assert(sizeof(KeyWords) == sizeof(ImageCellKey) &&
                   __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__,
               "key_words() must match the layout of a key");

INLINE KeyWords key_words(ImageCellKey key) {
    return (KeyWords){key.path | (uint64_t)key.origin << 32, key.comm | (uint64_t)key.region << 32,
                      (uint32_t)key.partner | (uint64_t)key.size << 32};
}

INLINE uint64_t cell_hash(KeyWords key) {
    return (key.paths + (key.scope << 11)) * 0xc2b2ae3d27d4eb4fU + scatter(key.traffic);
}

INLINE bool cell_has_key(const void *item, const void *wanted) {
    const KeyWords *key = wanted, *own = (const KeyWords *)&((const ImageCell *)item)->key;
    return own->paths == key->paths && own->scope == key->scope && own->traffic == key->traffic;
}

void cells_open(int world_size);

/* Never fails: past a limit, it gives the cell that the key folds into. */
ImageCell *cells_add(Recorder *own, uint64_t paths, uint64_t scope, uint64_t traffic);

INLINE ImageCell *cell_for(Recorder *own, ImageCellKey key) {
    KeyWords words = key_words(key);
    ImageCell *cell = table_find(&own->cells, cell_hash(words), cell_has_key, &words);
    return LIKELY(cell) ? cell : cells_add(own, words.paths, words.scope, words.traffic);
}

void cell_note_call(Recorder *own, ImageCell *cell, Ticks started, Ticks time, Ticks compute,
                    Ref previous);

/* Books a call that took `time`, after `compute` since the call at path `previous`. */
INLINE void cell_count_call(Recorder *own, ImageCell *cell, Ticks started, Ticks time,
                            Ticks compute, Ref previous) {
    cell->calls++;
    cell->time += time;
    cell->time_squares += (TickSquares)time * time;
    cell->compute += compute;
    if (UNLIKELY(time < cell->shortest))
        cell->shortest = time;
    if (UNLIKELY(time > cell->longest))
        cell->longest = time;
    if (UNLIKELY(time + compute >= own->notable))
        cell_note_call(own, cell, started, time, compute, previous);
}

INLINE void cell_count_sent(ImageCell *cell, uint64_t bytes) {
    cell->messages_sent++;
    cell->bytes_sent += bytes;
}

INLINE void cell_count_received(ImageCell *cell, uint64_t bytes) {
    cell->messages_received++;
    cell->bytes_received += bytes;
}

#endif
