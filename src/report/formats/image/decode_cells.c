/* An image's cells, with the calls that are not in any of them yet. */
#include "report/formats/image/decoder.h"

#include <stdlib.h>
#include <string.h>

/* With a table of its own, since an Index would copy every key. */
void sum_equal_cells(RankDetail *detail) {
    size_t mask = 1, distinct = 0;
    while (mask < 2 * detail->cells.count)
        mask = 2 * mask + 1;
    uint32_t *places = allocate(mask + 1, sizeof *places); /* of cells, plus one */
    Cell *cells = detail->cells.items;
    VEC_EACH (cell, detail->cells) {
        size_t i = hash_bytes(&cell->key, sizeof cell->key) & mask;
        while (places[i] && memcmp(&cells[places[i] - 1].key, &cell->key, sizeof cell->key) != 0)
            i = (i + 1) & mask;
        if (places[i]) {
            cell_add(&cells[places[i] - 1], cell);
            continue;
        }
        if (cell != &cells[distinct])
            cells[distinct] = *cell;
        places[i] = (uint32_t)++distinct;
    }
    detail->cells.count = distinct;
    free(places);
}

static CellKey decode_key(Decoder *decoder, ImageCellKey key) {
    /* Ids are given in order of first use, which an initialiser would leave to the compiler. */
    CellKey decoded = {.partner = decode_partner(decoder, key.partner),
                       .size = key.size < SIZE_COUNT ? key.size : SIZE_NONE};
    decoded.path = decode_path(decoder, key.path);
    decoded.origin = decode_path(decoder, key.origin);
    decoded.comm = decode_comm(decoder, key.comm);
    decoded.region = decode_region(decoder, key.region);
    return decoded;
}

static void add_counted(Decoder *decoder, const ImageCell *counted, RankDetail *detail) {
    if (!(counted->calls | counted->messages_sent | counted->messages_received |
          counted->bytes_sent | counted->bytes_received))
        return;
    Cell cell = {.key = decode_key(decoder, counted->key),
                 .calls = counted->calls,
                 .time_ns = decode_ticks(decoder, counted->time),
                 .longest_ns = decode_ticks(decoder, counted->longest),
                 .time_squares = decode_squares(decoder, counted->time_squares),
                 .messages_sent = counted->messages_sent,
                 .bytes_sent = counted->bytes_sent,
                 .messages_received = counted->messages_received,
                 .bytes_received = counted->bytes_received,
                 .compute_ns = decode_ticks(decoder, counted->compute),
                 .compute_squares = decode_squares(decoder, counted->compute_squares),
                 .synchronised_ns = decode_ticks(decoder, counted->synchronised)};
    cell.compute_from = decode_path(decoder, counted->compute_from);
    cell.shortest_ns = counted->shortest < counted->longest
                           ? decode_ticks(decoder, counted->shortest)
                           : cell.longest_ns;
    if (cell.key.path != NO_ID)
        *VEC_ADD(detail->cells) = cell;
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

void decode_finished_calls(Decoder *decoder, RankDetail *detail) {
    DECODER_EACH (ImageCell, cell, decoder, RECORD_CELL)
        add_counted(decoder, cell, detail);
    DECODER_EACH (ImageRequest, request, decoder, RECORD_REQUEST)
        if (request->active && request->unbooked)
            add_one_call(decode_key(decoder, request->key),
                         decode_ticks(decoder, request->post_time),
                         decode_ticks(decoder, request->post_compute), detail);
    sum_equal_cells(detail);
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
        add_one_call(decode_key(decoder, key), decode_age(decoder, thread->entered),
                     thread->left ? decode_span(decoder, thread->left, thread->entered) : 0,
                     detail);
    }
}
