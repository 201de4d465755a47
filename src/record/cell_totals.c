/* Adds up the cells, which the timeline does up to 32 times a second. Going from record to record
 * would wait for memory at each one. From a list of the cells, those waits overlap. */
#include "record/cells.h"
#include "record/stacks/paths.h"

#include <pthread.h>

typedef struct Page {
    struct Page *previous;
    uint32_t count;
    Ref cells[253]; /* which make it 1 KiB */
} Page;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static Page *newest;
static const Record *listed_up_to;

static bool list_cell(const Record *cell) {
    if (!newest || newest->count == LENGTH(newest->cells)) {
        Page *added = store_allocate_lasting(sizeof *added, SPARE);
        if (!added)
            return false;
        added->previous = newest;
        newest = added;
    }
    newest->cells[newest->count++] = ref_of(cell);
    return true;
}

static void list_new_cells(void) {
    for (const Record *next; (next = store_next(listed_up_to)); listed_up_to = next)
        if (next->type == RECORD_CELL && !list_cell(next))
            return;
}

INLINE void add_cell(ImageReading *sum, const Recorder *of, const ImageCell *cell) {
    if (of && cell->thread != ref_of(of))
        return;
    sum->mpi += function_info[paths_function(cell->key.path)].kind == KIND_INIT ? 0 : cell->time;
    sum->calls += cell->calls;
    sum->bytes_sent += cell->bytes_sent;
    sum->bytes_received += cell->bytes_received;
}

void cells_add_up(const Recorder *of, ImageReading *reading) {
    ImageReading sum = *reading;
    pthread_mutex_lock(&lock);
    list_new_cells();
    for (const Page *page = newest; page; page = page->previous)
        for (const Ref *cell = page->cells; cell < page->cells + page->count; cell++)
            add_cell(&sum, of, record_at(*cell));
    /* Near the memory cap, the list lacks the latest. */
    for (const Record *record = listed_up_to; (record = store_next(record));)
        if (record->type == RECORD_CELL)
            add_cell(&sum, of, (const ImageCell *)record);
    pthread_mutex_unlock(&lock);
    *reading = sum;
}
