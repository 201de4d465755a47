#include "record/cells.h"

#include "base/settings.h"
#include "record/overlap.h"
#include "record/stacks/paths.h"

#include <stdlib.h>

/* Telling only so many partners apart keeps an all-to-all from growing with the square. */
static struct {
    uint64_t *admitted; /* a bit for each world rank */
    int64_t room;
} partners;

void cells_open(int world_size) {
    partners.room = (int64_t)setting_number(SETTING_PARTNERS);
    partners.admitted = calloc((size_t)world_size / 64 + 1, sizeof(uint64_t));
}

static bool admit_partner(int32_t partner) {
    if (!partners.admitted)
        return false;
    uint64_t *word = &partners.admitted[partner / 64], bit = UINT64_C(1) << partner % 64;
    if (__atomic_load_n(word, __ATOMIC_RELAXED) & bit)
        return true;
    if (__atomic_load_n(&partners.room, __ATOMIC_RELAXED) <= 0)
        return false;
    if (!(__atomic_fetch_or(word, bit, __ATOMIC_RELAXED) & bit))
        __atomic_sub_fetch(&partners.room, 1, __ATOMIC_RELAXED);
    return true;
}

/* A thread's cells, for the timeline. A search of the image would wait for each record in turn. */
typedef struct CellList {
    const struct CellList *older;
    uint32_t count;
    Ref cells[253];
} CellList;

/* Marks the cells of MPI_Init in a list, which saves a reading the look at each path. No Ref has
 * this bit. */
enum { STARTS_MPI = 1 };

static bool reserve_in_list(Recorder *own, Need need) {
    if (own->cell_list && own->cell_list->count < LENGTH(own->cell_list->cells))
        return true;
    CellList *list = store_allocate_lasting(sizeof *list, need);
    if (list) {
        list->older = own->cell_list;
        __atomic_store_n(&own->cell_list, list, __ATOMIC_RELEASE);
    }
    return list;
}

static void add_to_list(CellList *list, const LiveCell *cell) {
    bool starts_mpi = function_info[paths_function(cell->counts.key.path)].kind == KIND_INIT;
    list->cells[list->count] = ref_of(cell) | (starts_mpi ? STARTS_MPI : 0);
    __atomic_store_n(&list->count, list->count + 1, __ATOMIC_RELEASE);
}

static LiveCell *new_cell(Recorder *own, ImageCellKey key, Need need) {
    LiveCell cell = {{.key = key, .shortest = UINT64_MAX, .thread = ref_of(own)},
                     .next = &own->discarded};
    LiveCell *added = reserve_in_list(own, need)
                          ? store_add(RECORD_CELL, &cell, sizeof cell, sizeof cell, need)
                          : NULL;
    if (added)
        add_to_list(own->cell_list, added);
    return added;
}

static const ImageCell *listed_cell(Ref entry) { return record_at(entry & ~(Ref)STARTS_MPI); }

static void add_to_reading(ImageReading *reading, Ref entry) {
    const ImageCell *cell = listed_cell(entry);
    reading->mpi += entry & STARTS_MPI ? 0 : cell->time;
    reading->calls += cell->calls;
    reading->bytes_sent += cell->bytes_sent;
    reading->bytes_received += cell->bytes_received;
}

/* The cells are seldom in this core's caches, so they are all asked for first. */
static void add_list_to_reading(ImageReading *reading, const CellList *list) {
    uint32_t count = __atomic_load_n(&list->count, __ATOMIC_ACQUIRE);
    for (uint32_t i = 0; i < count; i++) {
        __builtin_prefetch(&listed_cell(list->cells[i])->calls);
        __builtin_prefetch(&listed_cell(list->cells[i])->bytes_received);
    }
    for (uint32_t i = 0; i < count; i++)
        add_to_reading(reading, list->cells[i]);
}

void cells_add_up(const Recorder *of, ImageReading *reading) {
    for (const CellList *list = __atomic_load_n(&of->cell_list, __ATOMIC_ACQUIRE); list;
         list = list->older)
        add_list_to_reading(reading, list);
}

/* The table may be unable to grow by now, so these cells are found through their function. */
static LiveCell *overflow_cell(Recorder *own, Ref path) {
    FunctionId function = paths_function(path);
    if (!own->overflow) {
        KEEP_ERRNO;
        own->overflow = calloc(FUNCTION_COUNT, sizeof(LiveCell *));
    }
    if (own->overflow && !own->overflow[function]) {
        ImageCellKey key = {paths_overflow(function), .partner = PARTNER_FOLDED, .size = SIZE_NONE};
        own->overflow[function] = key.path ? new_cell(own, key, ESSENTIAL) : NULL;
    }
    if (own->overflow && own->overflow[function])
        return own->overflow[function];
    NOTE_ONCE("Memory ran out, and some calls are missing.");
    return &own->discarded;
}

/* The fields' busy low bits fall in different places, so one multiplication mixes them all. */
INLINE uint64_t cell_hash(KeyWords key) {
    return scatter(key.paths + (key.scope << 11) + (key.traffic << 22 | key.traffic >> 42));
}

/* Most paths have one cell, which then lies next to the path's own record. Found from there, it
 * needs no room in the table, and no wait for another part of memory. That is for the first thread
 * alone, as the others would be reading what it writes. */
INLINE Ref *first_cell_of(const Recorder *own, Ref path) {
    return path && !own->next ? &path_at(path)->first_cell : NULL;
}

INLINE LiveCell *find_cell(const Recorder *own, KeyWords words) {
    LiveCell *cell = table_find(&own->cells, cell_hash(words), cell_has_key, &words);
    if (LIKELY(cell))
        return cell;
    const Ref *first = first_cell_of(own, (Ref)words.paths);
    return first && *first && cell_has_key(record_at(*first), &words) ? record_at(*first) : NULL;
}

static __attribute__((noinline)) LiveCell *add_cell(Recorder *own, KeyWords words) {
    ImageCellKey key;
    memcpy(&key, &words, sizeof key);
    /* With the key, a call that is repeated in a pause costs what it would outside one. */
    if (key.region & REGION_PAUSED)
        own->discarded.counts.key = key;
    if (key.region & REGION_PAUSED || !key.path)
        return &own->discarded;
    if (key.partner >= 0 && !admit_partner(key.partner)) {
        key.partner = PARTNER_FOLDED;
        words = key_words(key);
        LiveCell *folded = find_cell(own, words);
        if (folded)
            return folded;
    }
    Ticks began = clock_now();
    Ref *first = first_cell_of(own, key.path);
    bool is_first = first && !*first;
    LiveCell *cell = is_first || table_reserve(&own->cells) ? new_cell(own, key, DETAIL) : NULL;
    if (!cell)
        return overflow_cell(own, key.path);
    if (is_first)
        *first = ref_of(cell);
    else
        table_add(&own->cells, cell_hash(words), cell);
    store_add_cost(clock_now() - began);
    return cell;
}

LiveCell *cells_search(Recorder *own, uint64_t paths, uint64_t scope, uint64_t traffic) {
    enum { FAIR_TRIAL = 32 };
    LiveCell *cell = find_cell(own, (KeyWords){paths, scope, traffic});
    if (UNLIKELY(!cell))
        cell = add_cell(own, (KeyWords){paths, scope, traffic});
    /* A guess that is often wrong costs more than one that always is, which the processor foresees.
     */
    LiveCell *last = own->last_cell;
    uint64_t uses =
        last->counts.calls | last->counts.messages_sent | last->counts.messages_received;
    last->next = ++last->wrong_guesses < FAIR_TRIAL + uses / 4 ? cell : &own->discarded;
    return cell;
}

/* A weighted majority vote: exact whenever one path begins more than half of the time. */
static void vote_for_start(ImageCell *cell, Ref previous, Ticks compute) {
    if (cell->compute_from == previous) {
        cell->compute_from_lead += compute;
    } else if (cell->compute_from_lead >= compute) {
        cell->compute_from_lead -= compute;
    } else {
        cell->compute_from = previous;
        cell->compute_from_lead = compute - cell->compute_from_lead;
    }
}

/* The list is in descending order. */
static void keep_if_long(ImageLongCall *longest, const ImageCell *cell, Ticks started, Ticks time) {
    size_t place = IMAGE_LONG_CALLS - 1;
    if (time <= longest[place].time)
        return;
    for (; place > 0 && time > longest[place - 1].time; place--)
        longest[place] = longest[place - 1];
    longest[place] =
        (ImageLongCall){started, time, cell->key.path, cell->key.comm, cell->key.partner};
}

/* The cost of a call is calibrated with warm caches, which a call after other work does not find.
 * So some of those are timed from their end to here, and as much is taken to have gone before. */
static void count_cold_cost(const Recorder *own, const ImageCell *cell, Ticks started, Ticks time) {
    enum { ONE_IN = 16, LONGEST_IN_NOTABLES = 2 };
    if (scatter(started) > UINT64_MAX / ONE_IN || started != own->thread.entered || cell->calls < 2)
        return;
    Ticks booking = clock_now() - started - time;
    if (booking < LONGEST_IN_NOTABLES * own->notable) /* or else the thread was interrupted */
        store_add_cost(booking * 2 * ONE_IN);
}

void cell_note_call(Recorder *own, ImageCell *cell, Ticks started, Ticks time, Ticks compute,
                    Ref previous) {
    if (cell == &own->discarded.counts)
        return;
    cell->compute_squares += (TickSquares)compute * compute;
    vote_for_start(cell, previous, compute);
    keep_if_long(own->thread.long_calls, cell, started, time);
    if (UNLIKELY(__atomic_load_n(&own->overlap, __ATOMIC_ACQUIRE)))
        overlap_note_call(own, started, time);
    count_cold_cost(own, cell, started, time);
}
