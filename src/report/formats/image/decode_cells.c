/* An image's cells, with the calls that are not in any of them yet. */
#include "report/formats/image/decoder.h"
#include "report/model/redundancy.h"

#include <stdlib.h>
#include <string.h>

static bool cell_has_key(const void *cells, Id id, const void *key) {
    return !memcmp(&((const Cell *)cells)[id].key, key, sizeof(CellKey));
}

void sum_equal_cells(RankDetail *detail) {
    IdTable distinct = {0};
    id_table_reserve(&distinct, detail->cells.count);
    Cell *cells = detail->cells.items;
    VEC_EACH (cell, detail->cells) {
        size_t known = distinct.count;
        uint64_t hash = hash_bytes(&cell->key, sizeof cell->key);
        Id id = id_table_add(&distinct, hash, cell_has_key, cells, &cell->key);
        if (id < known)
            cell_add(&cells[id], cell);
        else if (cell != &cells[id])
            cells[id] = *cell;
    }
    detail->cells.count = distinct.count;
    free(distinct.slots);
}

void keep_only_traffic(const Profile *profile, RankDetail *detail) {
    Id *path_plus_one = allocate(profile->leaves.count, sizeof(Id)); /* one for each function */
    Cell *kept = detail->cells.items;
    VEC_EACH (cell, detail->cells) {
        if (cell->key.partner < 0 || !(cell->messages_sent | cell->messages_received))
            continue;
        Id *path = &path_plus_one[profile->paths.items[cell->key.path].leaf];
        *path = *path ? *path : cell->key.path + 1;
        *kept++ = (Cell){
            .key = {*path - 1, NO_ID, cell->key.comm, NO_ID, cell->key.partner, .size = SIZE_NONE},
            .messages_sent = cell->messages_sent,
            .messages_received = cell->messages_received,
            .compute_from = NO_ID};
    }
    detail->cells.count = (size_t)(kept - detail->cells.items);
    sum_equal_cells(detail);
    free(path_plus_one);
}

static CellKey decode_key(Decoder *decoder, ImageCellKey key, uint32_t thread) {
    /* Ids are given in order of first use, which an initialiser would leave to the compiler. */
    CellKey decoded = {.partner = decode_partner(decoder, key.partner),
                       .size = key.size < SIZE_COUNT ? key.size : SIZE_NONE,
                       .thread = thread};
    decoded.path = decode_path(decoder, key.path);
    decoded.origin = decode_path(decoder, key.origin);
    decoded.comm = decode_comm(decoder, key.comm);
    decoded.region = decode_region(decoder, key.region);
    return decoded;
}

static void add_counted(Decoder *decoder, const ImageCell *record, RankDetail *detail) {
    ImageCell room;
    const ImageCell *from =
        with_all_quantities(record, decoder->layout.cell_bytes, &room, IMAGE_CELL_BYTES);
    if (!(from->calls | from->messages_sent | from->messages_received | from->bytes_sent |
          from->bytes_received))
        return;
    Cell *to = VEC_ADD(detail->cells);
    to->key = decode_key(decoder, from->key, decode_thread(decoder, from->thread));
    CALL_QUANTITIES(AS_DECODING)
    if (from->shortest > from->longest)
        to->shortest_ns = to->longest_ns;
    cell_round_squares(to);
    if (to->key.path == NO_ID)
        detail->cells.count--;
}

/* The thread that learns that a send was cancelled takes it back in a cell of its own. */
static void return_cancelled_sends(RankDetail *detail) {
    VEC_EACH (debt, detail->cells) {
        for (size_t i = 0; (int64_t)debt->messages_sent < 0 && i < detail->cells.count; i++) {
            Cell *sender = &detail->cells.items[i];
            if (sender == debt || memcmp(&sender->key, &debt->key, offsetof(CellKey, thread)) != 0)
                continue;
            debt->messages_sent += sender->messages_sent;
            debt->bytes_sent += sender->bytes_sent;
            sender->messages_sent = sender->bytes_sent = 0;
        }
    }
}

static void add_one_call(CellKey key, uint64_t time_ns, uint64_t compute_ns, RankDetail *detail) {
    Cell cell = {.key = key,
                 .calls = 1,
                 .time_ns = time_ns,
                 .shortest_ns = time_ns,
                 .longest_ns = time_ns,
                 .time_squares = (double)time_ns * (double)time_ns,
                 .compute_ns = compute_ns,
                 .compute_squares = (double)compute_ns * (double)compute_ns,
                 .compute_from = NO_ID};
    if (key.path != NO_ID)
        *VEC_ADD(detail->cells) = cell;
}

static void add_overlap(const Decoder *decoder, const ImageOverlap *from, RankDetail *detail) {
    *VEC_ADD(detail->overlaps) =
        (Overlap){decode_thread(decoder, from->thread), decode_ticks(decoder, from->timed),
                  decode_ticks(decoder, from->held), decode_ticks(decoder, from->alone)};
}

void decode_finished_calls(Decoder *decoder, RankDetail *detail) {
    /* With room for the calls under way. */
    VEC_RESERVE(detail->cells, detail->cells.count + decoder->records[RECORD_CELL].count +
                                   decoder->records[RECORD_THREAD].count);
    DECODER_EACH (ImageCell, cell, decoder, RECORD_CELL)
        add_counted(decoder, cell, detail);
    DECODER_EACH (ImageOverlap, overlap, decoder, RECORD_OVERLAP)
        add_overlap(decoder, overlap, detail);
    DECODER_EACH (ImageRequest, request, decoder, RECORD_REQUEST)
        if (request->active && request->unbooked)
            add_one_call(decode_key(decoder, request->key, 0),
                         decode_ticks(decoder, request->post_time),
                         decode_ticks(decoder, request->post_compute), detail);
    sum_equal_cells(detail);
    if (decoder->records[RECORD_THREAD].count > 1)
        return_cancelled_sends(detail);
}

void decode_calls_under_way(Decoder *decoder, RankDetail *detail) {
    DECODER_EACH (ImageThread, thread, decoder, RECORD_THREAD) {
        if (!is_in_recorded_call(decoder, thread))
            continue;
        ImageCellKey key = {.path = thread->path,
                            .comm = thread->comm,
                            .region = thread->region,
                            .partner = thread->partner,
                            .size = SIZE_NONE};
        uint32_t number = decoder->profile->absent & ABSENT_THREADS
                              ? 0
                              : decode_thread(decoder, decoder_ref(decoder, thread));
        add_one_call(decode_key(decoder, key, number), decode_age(decoder, thread->entered),
                     thread->left ? decode_span(decoder, thread->left, thread->entered) : 0,
                     detail);
    }
}
