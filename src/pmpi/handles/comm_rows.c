/* Threads and MPI_Comm_idup let ranks make communicators in different orders, but not those from
 * one parent with one tag. So each is known by its parent and its place among these. */
#include "pmpi/handles/comm_rows.h"

#include "base/clock.h"
#include "base/containers.h"
#include "record/recorder.h"
#include "record/table.h"

#include <string.h>

enum {
    /* Past this age a communicator takes the row of a freed one from the same brood and call path,
     * so that a loop cannot fill the memory. */
    DISTINCT_AGES = 32,
    /* A loop may also make each from the one before, so deeper ones join their parent's brood. */
    DISTINCT_DEPTHS = 8,
    TAG_BINS = 61,     /* a prime, so that tags in even steps fall apart */
    AGEING_BY_TAG = 8, /* faster, since each bin has rows of its own */
    FIRST_UNSEEN_ORDINAL = 1 << 30
};

/* The communicators with equal members. This rank's count of them gives their labels. */
typedef struct Family {
    struct Family *next;
    Ref remote_group;
    bool unseen;
    uint64_t hash, made;
} Family;

/* Those of a family with one line of parents and one bin of tags. */
typedef struct {
    uint64_t hash, made;
    Ticks last_made;
} Brood;

/* Those of a brood that were made on one call path. */
typedef struct {
    const Brood *brood;
    Ref path;
    CommRow *freed; /* a skew heap, with the youngest on top */
} Kin;

struct CommRow {
    CommRow *older[2]; /* below it in the heap, once it is freed */
    Kin *kin;
    ImageComm *record;
    uint64_t first; /* the lineage of the first communicator in it */
};

static Table broods = EMPTY_TABLE, kins = EMPTY_TABLE;

CreationTag tag_of_number(int number) {
    return (CreationTag){(uint32_t)number, 1 + (uint32_t)number % TAG_BINS};
}

CreationTag tag_of_text(const char *text) {
    CreationTag tag = {0};
    for (const char *next = text; next && *next; next++) {
        tag.exact = hash_word(tag.exact, (uint8_t)*next);
        tag.bin = (tag.bin << 8 | (uint8_t)*next) % TAG_BINS;
    }
    tag.bin++;
    return tag;
}

static uint64_t hash_members(const Peers *peers) {
    return peers ? hash_bytes(peers->record->runs, peers->record->run_count * sizeof(RankRun)) : 0;
}

static Family *family_of(const Creation *creation) {
    Peers *members = creation->members;
    const Peers *remote = creation->remote;
    if (!members->record || (remote && !remote->record))
        return NULL;
    Ref remote_group = remote ? ref_of(remote->record) : 0;
    Family *family = members->families;
    while (family && (family->remote_group != remote_group || family->unseen != creation->unseen))
        family = family->next;
    if (!family && (family = store_allocate(sizeof *family))) {
        /* A sum is the same on both sides of an intercommunicator. */
        uint64_t hash = hash_word(hash_members(members) + hash_members(remote), creation->unseen);
        *family = (Family){members->families, remote_group, creation->unseen, hash, 0};
        members->families = family;
    }
    return family;
}

/* Finds the item, or adds a copy of `wanted`. */
static void *intern(Table *table, uint64_t hash, TableMatch *matches, const void *wanted,
                    size_t bytes) {
    void *item = table_find(table, hash, matches, wanted);
    if (!item && table_reserve(table) && (item = store_allocate(bytes)))
        table_add(table, hash, memcpy(item, wanted, bytes));
    return item;
}

static bool is_brood(const void *item, const void *key) {
    return ((const Brood *)item)->hash == ((const Brood *)key)->hash;
}

static Brood *brood_of(const Family *family, const Creation *creation) {
    Brood wanted = {
        .hash = hash_word(hash_word(family->hash, creation->parent.line), creation->tag.bin)};
    return intern(&broods, wanted.hash, is_brood, &wanted, sizeof wanted);
}

static bool is_kin(const void *item, const void *key) {
    const Kin *kin = item, *wanted = key;
    return kin->brood == wanted->brood && kin->path == wanted->path;
}

static Kin *kin_of(const Brood *brood, Ref path) {
    Kin wanted = {brood, path, NULL};
    return intern(&kins, hash_word(brood->hash, path), is_kin, &wanted, sizeof wanted);
}

static CommRow *join_heaps(CommRow *one, CommRow *other) {
    CommRow *joined, **end = &joined;
    while (one && other) {
        CommRow *top = one->record->ordinal > other->record->ordinal ? one : other;
        other = top == one ? other : one;
        one = top->older[1];
        top->older[1] = top->older[0];
        *end = top;
        end = &top->older[0];
    }
    *end = one ? one : other;
    return joined;
}

/* Takes the youngest, which is the same on all ranks in whatever order they freed them. */
static CommRow *reuse_row(Kin *kin) {
    CommRow *reused = kin->freed;
    kin->freed = join_heaps(reused->older[0], reused->older[1]);
    reused->older[0] = reused->older[1] = NULL;
    reused->record->instances++;
    return reused;
}

/* A rank by itself has nobody to agree with. */
static bool needs_agreement(const Creation *creation) {
    return !creation->unseen && (creation->remote || creation->members->size > 1);
}

static CommRow *add_row(const Creation *creation, Kin *kin, uint64_t elders, uint64_t lineage) {
    ImageAgreedComm head = {
        {.group = ref_of(creation->members->record),
         .remote_group = creation->remote ? ref_of(creation->remote->record) : 0,
         .ordinal = (creation->unseen ? FIRST_UNSEEN_ORDINAL : 0) + elders % FIRST_UNSEEN_ORDINAL,
         .created_by = creation->path,
         .instances = 1},
        .lineage = lineage};
    size_t bytes = needs_agreement(creation) ? sizeof head : sizeof head.comm;
    CommRow *row = store_allocate(sizeof *row);
    ImageComm *record = row ? store_add(RECORD_COMM, &head, bytes, bytes, DETAIL) : NULL;
    if (!record) {
        store_release(row, sizeof *row);
        return NULL;
    }
    *row = (CommRow){.kin = kin, .record = record, .first = lineage};
    return row;
}

/* Ranks may yet choose different rows, since call paths and the moments of freeing are their own.
 * This lets the reader tell. */
static void add_to_history(ImageAgreedComm *record, const Creation *creation, uint64_t lineage) {
    uint64_t origin = hash_word(creation->parent.own, creation->tag.exact);
    uint64_t history = hash_word(hash_word(record->latest, origin), lineage);
    __atomic_store_n(&record->latest, (lineage & ~HISTORY_MASK) | (history & HISTORY_MASK),
                     __ATOMIC_RELAXED);
}

/* No rank leaves a blocking creation before all have entered it. So ranks can differ on the order
 * within a brood only if one of them was in two such calls at once. */
static void check_order(Brood *brood, const Creation *creation) {
    if (needs_agreement(creation) && creation->started < brood->last_made)
        NOTE_ONCE("Threads made communicators between the same ranks at once, so their rows may be "
                  "mixed. So may the collectives that `mpiprof status` compares. Totals and "
                  "partners are exact.");
    brood->last_made = clock_now();
}

CommRow *comm_row_claim(const Creation *creation, Lineage *lineage) {
    *lineage = creation->parent;
    Family *family = family_of(creation);
    Brood *brood = family ? brood_of(family, creation) : NULL;
    if (!brood)
        return NULL;
    check_order(brood, creation);
    uint64_t elders = family->made++, place = ++brood->made;
    lineage->own = hash_word(brood->hash, creation->unseen ? 0 : place);
    uint64_t age = lineage->age + place * (creation->tag.bin ? AGEING_BY_TAG : 1);
    bool is_old = age > DISTINCT_AGES;
    lineage->age = is_old ? DISTINCT_AGES : (uint32_t)age;
    Kin *kin = kin_of(brood, creation->path);
    if (!kin)
        return NULL;
    CommRow *row =
        is_old && kin->freed ? reuse_row(kin) : add_row(creation, kin, elders, lineage->own);
    if (row && needs_agreement(creation))
        add_to_history((ImageAgreedComm *)row->record, creation, lineage->own);
    if (row && lineage->depth < DISTINCT_DEPTHS) {
        lineage->depth++;
        lineage->line = row->first;
    }
    return row;
}

void comm_row_release(CommRow *row) { row->kin->freed = join_heaps(row->kin->freed, row); }

ImageComm *comm_row_record(const CommRow *row) { return row->record; }
