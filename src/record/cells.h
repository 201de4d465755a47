/* Each thread's table of counts. */
#ifndef MPIPROF_CELLS_H
#define MPIPROF_CELLS_H

#include "record/recorder.h"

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

INLINE bool cell_has_key(const void *item, const void *wanted) {
    const KeyWords *key = wanted, *own = (const KeyWords *)&((const ImageCell *)item)->key;
    return LIKELY(own->paths == key->paths) && LIKELY(own->scope == key->scope) &&
           LIKELY(own->traffic == key->traffic);
}

void cells_open(int world_size);

/* Adds the totals of one thread, which may be running, to `reading`. */
void cells_add_up(const Recorder *of, ImageReading *reading);

/* Never fails: past a limit, it gives the cell that the key folds into. */
LiveCell *cells_search(Recorder *own, uint64_t paths, uint64_t scope, uint64_t traffic);

/* Programs repeat themselves, so first try the cell that followed the previous one before. */
INLINE ImageCell *cell_for(Recorder *own, ImageCellKey key) {
    KeyWords words = key_words(key);
    LiveCell *cell = own->last_cell->next;
    if (UNLIKELY(!cell_has_key(cell, &words)))
        cell = cells_search(own, words.paths, words.scope, words.traffic);
    own->last_cell = cell;
    return &cell->counts;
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
