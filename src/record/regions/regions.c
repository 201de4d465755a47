#include "record/regions/regions.h"

#include "base/clock.h"
#include "base/containers.h"
#include "record/counters/counters.h"
#include "record/regions/early.h"
#include "record/trace.h"

#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <time.h>

/* Reading CPU time and peak memory takes system calls, so it is done at most this often. */
#define USAGE_INTERVAL_NS 500000

/* A visit to a region, from its begin to its end. */
typedef struct {
    uint64_t hash;
    ImageRegion *began_in; /* counts the entry; NULL past the limit on regions */
    ImageRegion *now_in;   /* counts the time; differs once it has outlived its parent */
    Ticks time;            /* before its present stretch */
    uint64_t flops_before; /* the thread's count when that stretch began */
    Ticks paused_before;
    bool early; /* it began before MPI_Init */
} Visit;

struct Regions {
    size_t depth, suspended_count;
    size_t spare_ends; /* of regions that the limit on depth left out or ended early */
    Visit open[DEEPEST_REGION], suspended[DEEPEST_REGION];
    Visit set_aside[DEEPEST_REGION]; /* for extract(), since the stack may be small */
    Table known;
    Ticks look_due, usage_due, usage_interval;
    uint64_t flops, cpu_ns, peak_bytes;
};

RegionName region_name(const char *text, size_t length) {
    return (RegionName){text, length, hash_bytes(text, length)};
}

static bool has_parent(const void *item, const void *key) {
    return ((const ImageRegion *)item)->parent == *(const Ref *)key;
}

/* A name that is too long is cut between two characters of UTF-8. */
static size_t kept_length(const RegionName *name) {
    if (name->length <= LONGEST_REGION_NAME)
        return name->length;
    size_t length = LONGEST_REGION_NAME;
    while (length > LONGEST_REGION_NAME - 3 && (name->text[length] & 0xc0) == 0x80)
        length--;
    return length;
}

static ImageRegion *store_region(Ref parent, const RegionName *name) {
    union {
        ImageRegion head;
        char bytes[sizeof(ImageRegion) + LONGEST_REGION_NAME];
    } record = {.head = {.parent = parent, .shortest = UINT64_MAX}};
    size_t length = kept_length(name), bytes = offsetof(ImageRegion, name) + length;
    memcpy(record.bytes + offsetof(ImageRegion, name), name->text, length);
    return store_add(RECORD_REGION, &record, bytes, bytes + 1, DETAIL);
}

static size_t name_room(const ImageRegion *region) {
    return region->record.bytes - offsetof(ImageRegion, name) - 1;
}

static COLD ImageRegion *add_region(Table *known, uint64_t key, Ref parent,
                                    const RegionName *name) {
    bool room = known->count < MOST_REGIONS && table_reserve(known);
    ImageRegion *region = room ? store_region(parent, name) : NULL;
    if (region)
        table_add(known, key, region);
    else
        NOTE_ONCE("There were too many regions; the later ones count as the region around them.");
    return region;
}

/* The region of this name within the innermost open one. */
INLINE ImageRegion *child_region(Recorder *own, const RegionName *name) {
    Ref parent = own->thread.region;
    uint64_t key = name->hash ^ scatter(parent);
    ImageRegion *region = table_find(&own->regions->known, key, has_parent, &parent);
    return LIKELY(region) ? region : add_region(&own->regions->known, key, parent, name);
}

/* Gives the CPU time and memory growth since the last reading to the regions that are open. */
static COLD void read_usage(const Recorder *own, Ticks now) {
    KEEP_ERRNO;
    Regions *regions = own->regions;
    /* getrusage() knows the CPU time only as of the scheduler's last tick. */
    struct timespec cpu;
    struct rusage usage;
    regions->usage_due = now + regions->usage_interval;
    if (clock_gettime(CLOCK_THREAD_CPUTIME_ID, &cpu) != 0 || getrusage(RUSAGE_THREAD, &usage) != 0)
        return;
    uint64_t cpu_ns = (uint64_t)cpu.tv_sec * NS_PER_SECOND + (uint64_t)cpu.tv_nsec;
    uint64_t peak_bytes = (uint64_t)usage.ru_maxrss * 1024;
    for (size_t i = 0; !own->paused && i < regions->depth; i++) {
        ImageRegion *region = regions->open[i].now_in;
        if (region && cpu_ns >= regions->cpu_ns) {
            region->cpu_ns += cpu_ns - regions->cpu_ns;
            region->peak_growth_bytes += peak_bytes - regions->peak_bytes;
        }
    }
    regions->cpu_ns = cpu_ns;
    regions->peak_bytes = peak_bytes;
}

/* Counters are read at every boundary, so with them the next look is always due. */
static COLD void look_closer(const Recorder *own, Ticks now) {
    Regions *regions = own->regions;
    if (now >= regions->usage_due)
        read_usage(own, now);
    counters_region_changes(now);
    regions->look_due = counters_are_on() ? 0 : regions->usage_due;
}

INLINE Ticks boundary(const Recorder *own) {
    Ticks now = clock_now();
    if (UNLIKELY(now >= own->regions->look_due))
        look_closer(own, now);
    return now;
}

static void begin_from_early(const RegionName *name, bool suspended);

static COLD Recorder *prepare(void) {
    KEEP_ERRNO;
    Recorder *own = recorder_get();
    if (own && !own->regions && (own->regions = malloc(sizeof(Regions))))
        *own->regions =
            (Regions){.known = EMPTY_TABLE, .usage_interval = ticks_in(USAGE_INTERVAL_NS)};
    if (!own || !own->regions)
        return NULL;
    early_hand_over(begin_from_early);
    return own;
}

INLINE Recorder *ready_recorder(void) {
    Recorder *own = recorder;
    return LIKELY(own->regions && !(own->alerts & ALERT_STOPPED)) ? own : prepare();
}

/* Counters agree between cores only to within a few ticks. */
INLINE Ticks less(Ticks whole, Ticks part) { return whole > part ? whole - part : 0; }

/* For how long MPI_Pcontrol has paused the run so far. */
INLINE Ticks paused_by(Ticks now) {
    Ticks since = image->paused_since;
    return image->paused + (UNLIKELY(since) ? less(now, since) : 0);
}

INLINE void push(Recorder *own, Visit visit, ImageRegion *region, Ticks now) {
    visit.now_in = region;
    visit.flops_before = own->regions->flops;
    visit.paused_before = paused_by(now);
    own->regions->open[own->regions->depth++] = visit;
    if (region) {
        region->open_since = now;
        own->thread.region = ref_of(region);
    }
}

INLINE Visit pop(Recorder *own, Ticks now) {
    Visit visit = own->regions->open[--own->regions->depth];
    ImageRegion *region = visit.now_in;
    if (region) {
        Ticks stretch = less(now, region->open_since);
        if (UNLIKELY(own->trace))
            trace_add(own, ref_of(region), region->open_since, stretch, 0, PARTNER_NONE);
        stretch = less(stretch, paused_by(now) - visit.paused_before);
        region->open_since = 0;
        region->time += stretch;
        region->flops += own->regions->flops - visit.flops_before;
        visit.time += stretch;
        own->thread.region = region->parent;
    }
    return visit;
}

static void carry_on(Recorder *own, Visit visit, Ticks now) {
    ImageRegion *region = NULL;
    if (visit.began_in)
        region = child_region(
            own, &(RegionName){visit.began_in->name, name_room(visit.began_in), visit.hash});
    push(own, visit, region, now);
}

INLINE void conclude(Visit visit, bool misnested) {
    ImageRegion *region = visit.began_in;
    if (!region)
        return;
    region->misnested += misnested;
    /* An entry that lies within a pause does not count. */
    if (UNLIKELY(!visit.time && recorder->paused)) {
        region->entries--;
        return;
    }
    region->time_squares += (TickSquares)visit.time * visit.time;
    if (visit.time < region->shortest)
        region->shortest = visit.time;
    if (visit.time > region->longest)
        region->longest = visit.time;
}

/* One more than the index of the latest visit with this name; 0 if there is none. */
INLINE size_t find_visit(const Visit *visits, size_t count, const RegionName *name) {
    while (count && visits[count - 1].hash != name->hash)
        count--;
    return count;
}

/* Takes out the open visit at `depth`, counted from 1, from under those that began inside it. */
static Visit extract(Recorder *own, size_t depth, Nesting nesting, Ticks now) {
    Visit *inner = own->regions->set_aside;
    size_t count = 0;
    while (own->regions->depth > depth)
        inner[count++] = pop(own, now);
    Visit visit = pop(own, now);
    while (count--)
        if (nesting == OVERLAPPING)
            carry_on(own, inner[count], now);
        else
            conclude(inner[count], true);
    return visit;
}

static bool take_suspended(Regions *regions, const RegionName *name, Visit *visit) {
    size_t place = find_visit(regions->suspended, regions->suspended_count, name);
    if (!place)
        return false;
    *visit = regions->suspended[place - 1];
    regions->suspended[place - 1] = regions->suspended[--regions->suspended_count];
    return true;
}

static COLD void report_stray(Recorder *own, const RegionName *name) {
    if (own->regions->spare_ends) {
        own->regions->spare_ends--;
        return;
    }
    ImageRegion *region = child_region(own, name);
    if (region)
        region->misnested++;
}

/* At the limit of depth, a name that is open already may well have lost its end. */
static COLD bool make_room(Recorder *own, const RegionName *name, Ticks now) {
    size_t depth = find_visit(own->regions->open, DEEPEST_REGION, name);
    NOTE_ONCE("Regions were nested more than 64 deep; the deepest were ended early or left out.");
    if (depth)
        conclude(extract(own, depth, OVERLAPPING, now), false);
    own->regions->spare_ends++;
    return depth;
}

void region_begin(const RegionName *name) {
    Recorder *own = ready_recorder();
    if (UNLIKELY(!own)) {
        early_begin(name);
        return;
    }
    Ticks now = boundary(own);
    if (UNLIKELY(own->regions->depth == DEEPEST_REGION) && !make_room(own, name, now))
        return;
    ImageRegion *region = child_region(own, name);
    if (region)
        region->entries++;
    push(own, (Visit){.hash = name->hash, .began_in = region}, region, now);
}

void region_end(const RegionName *name, Nesting nesting) {
    Recorder *own = ready_recorder();
    if (UNLIKELY(!own)) {
        early_end(name);
        return;
    }
    Regions *regions = own->regions;
    Ticks now = boundary(own);
    size_t depth = find_visit(regions->open, regions->depth, name);
    Visit visit;
    if (LIKELY(depth && depth == regions->depth))
        conclude(pop(own, now), false);
    else if (depth)
        conclude(extract(own, depth, nesting, now), false);
    else if (take_suspended(regions, name, &visit))
        conclude(visit, false);
    else
        report_stray(own, name);
}

void region_suspend(const RegionName *name) {
    Recorder *own = ready_recorder();
    if (!own) {
        early_suspend(name, true);
        return;
    }
    Regions *regions = own->regions;
    size_t depth = find_visit(regions->open, regions->depth, name);
    if (!depth || regions->suspended_count == DEEPEST_REGION) {
        report_stray(own, name);
        return;
    }
    Visit visit = extract(own, depth, OVERLAPPING, boundary(own));
    regions->suspended[regions->suspended_count++] = visit;
}

void region_resume(const RegionName *name) {
    Recorder *own = ready_recorder();
    Visit visit;
    if (!own)
        early_suspend(name, false);
    else if (own->regions->depth < DEEPEST_REGION && take_suspended(own->regions, name, &visit))
        carry_on(own, visit, boundary(own));
    else
        report_stray(own, name);
}

void region_add_flops(uint64_t flops) {
    const Recorder *own = ready_recorder();
    if (own && !own->paused)
        own->regions->flops += flops;
}

void region_rename(const RegionName *name, const char *text) {
    early_rename(name, text);
    if (!recorder_get())
        return;
    for (const Record *record = NULL; (record = store_next(record));) {
        ImageRegion *region = (ImageRegion *)record;
        if (record->type == RECORD_REGION && name_room(region) >= name->length &&
            !strcmp(region->name, name->text))
            strncpy(region->name, text, name->length);
    }
}

static void begin_from_early(const RegionName *name, bool suspended) {
    region_begin(name);
    recorder->regions->open[recorder->regions->depth - 1].early = true;
    if (suspended)
        region_suspend(name);
}

void regions_read_usage(void) {
    if (recorder->regions)
        read_usage(recorder, clock_now());
}

void regions_start(void) {
    if (early_close())
        prepare();
}

/* One that began before MPI_Init may well end after MPI_Finalize. */
static void cut_short(Visit visit) { conclude(visit, !visit.early); }

void regions_end_all(void) {
    Recorder *own = recorder;
    Regions *regions = own->regions;
    if (!regions)
        return;
    Ticks now = clock_now();
    read_usage(own, now);
    counters_region_changes(now);
    while (regions->depth)
        cut_short(pop(own, now));
    while (regions->suspended_count)
        cut_short(regions->suspended[--regions->suspended_count]);
    regions->spare_ends = regions->look_due = regions->usage_due = 0;
}
