/* Whatever is written is read back the same, and nothing less than a whole file passes. */
#include "base/text.h"
#include "random_profile.h"
#include "report/formats/open.h"
#include "report/formats/xml/numbers.h"
#include "report/formats/xml/xml.h"
#include "report/model/scan.h"

#include <inttypes.h>
#include <stddef.h>
#include <sys/mman.h>
#include <unistd.h>

typedef struct {
    char *text;
    size_t bytes;
} Document;

static Document write_document(Profile *profile) {
    Document document;
    FILE *out = open_memstream(&document.text, &document.bytes);
    CHECK(xml_write(profile, out));
    fclose(out);
    return document;
}

static bool open_document(Profile *profile, Document document) {
    int file = memfd_create("profile", 0);
    CHECK_EQUAL(write(file, document.text, document.bytes), document.bytes);
    bool opened = profile_open(profile, brief("/proc/self/fd/%d", file).text);
    close(file);
    return opened;
}

/* The comparisons go by the model's own layout, so they notice a field that the format forgets. */
#define SAME_BYTES(a, b, first, last)                                                              \
    CHECK(!memcmp(&(a)->first, &(b)->first,                                                        \
                  (size_t)((const char *)(&(a)->last + 1) - (const char *)&(a)->first)))
#define SAME_REST(a, b, first)                                                                     \
    CHECK(!memcmp(&(a)->first, &(b)->first,                                                        \
                  (size_t)((const char *)((a) + 1) - (const char *)&(a)->first)))
#define SAME_FIELD(field, ...) SAME_BYTES(a, b, field, field);
#define AS_SAME(...) STORED(SAME_FIELD, __VA_ARGS__)
#define EACH_PAIR(array)                                                                           \
    CHECK_EQUAL(read->array.count, written->array.count);                                          \
    for (__typeof__(*written->array.items) *a = read->array.items, *b = written->array.items;      \
         b && b < written->array.items + written->array.count; a++, b++)

static void check_job(const Profile *read, const Profile *written) {
    CHECK_TEXT(read->producer, written->producer);
    CHECK_TEXT(read->mpi_library, written->mpi_library);
    SAME_BYTES(read, written, flags, absent);
    EACH_PAIR (settings)
        CHECK_TEXT(*a, *b);
    EACH_PAIR (notes)
        CHECK_TEXT(*a, *b);
    EACH_PAIR (nodes)
        CHECK_TEXT(*a, *b);
    EACH_PAIR (counters)
        CHECK_TEXT(*a, *b);
    EACH_PAIR (machines) {
        SAME_BYTES(a, b, node, flags);
        CHECK_TEXT(a->online, b->online);
        CHECK_TEXT(a->allowed, b->allowed);
        CHECK_TEXT(a->siblings, b->siblings);
        SAME_REST(a, b, sibling_stride);
    }
    EACH_PAIR (ranks) {
        SAME_BYTES(a, b, state, node);
        CHECK_TEXT(a->program, b->program);
        CHECK_TEXT(a->command, b->command);
        CHECK_TEXT(a->cpus, b->cpus);
        CHECK_EQUAL(a->threads, b->threads);
        SAME_REST(a, b, started_at);
    }
}

static void check_paths(const Profile *read, const Profile *written) {
    EACH_PAIR (leaves) {
        CHECK_TEXT(a->name, b->name);
        SAME_REST(a, b, kind);
    }
    EACH_PAIR (modules) {
        CHECK_TEXT(a->path, b->path);
        CHECK_TEXT(a->build_id, b->build_id);
    }
    EACH_PAIR (symbols) {
        CHECK_TEXT(a->function, b->function);
        CHECK_TEXT(a->file, b->file);
        CHECK_EQUAL(a->line, b->line);
    }
    EACH_PAIR (frames) {
        SAME_BYTES(a, b, kind, module);
        SAME_BYTES(a, b, offset, symbol_count);
    }
    EACH_PAIR (stacks)
        SAME_REST(a, b, caller);
    EACH_PAIR (paths)
        SAME_REST(a, b, leaf);
}

static void check_comms_and_regions(const Profile *read, const Profile *written) {
    EACH_PAIR (groups) {
        SAME_REST(a, b, run_count);
        CHECK(!memcmp(a->runs, b->runs, a->run_count * sizeof *a->runs));
    }
    EACH_PAIR (comms) {
        SAME_BYTES(a, b, group, ordinal);
        CHECK_TEXT(a->name, b->name);
        CHECK_EQUAL(a->created_by, b->created_by);
        SAME_REST(a, b, instances);
    }
    EACH_PAIR (regions) {
        CHECK_EQUAL(a->parent, b->parent);
        CHECK_TEXT(a->name, b->name);
    }
    EACH_PAIR (floors)
        SAME_REST(a, b, key);
}

typedef struct {
    const Profile *written;
    size_t ranks;
} Comparison;

static void check_detail(void *context, RankDetail *read) {
    Comparison *comparison = context;
    const RankDetail *written = random_detail(comparison->written, (size_t)read->rank);
    EACH_PAIR (cells) {
        SAME_BYTES(a, b, key, key);
        CALL_QUANTITIES(AS_SAME)
    }
    EACH_PAIR (samples) {
        SAME_BYTES(a, b, path, waited);
        CHECK_EQUAL(a->time_ns, b->time_ns);
        SAMPLE_QUANTITIES(AS_SAME)
    }
    EACH_PAIR (threads) {
        SAME_BYTES(a, b, thread, last_path);
        SAME_BYTES(a, b, age_ns, is_worker);
    }
    EACH_PAIR (overlaps) {
        CHECK_EQUAL(a->thread, b->thread);
        SAME_REST(a, b, timed_ns);
    }
    EACH_PAIR (readings)
        SAME_REST(a, b, at_ns);
    EACH_PAIR (long_calls)
        SAME_BYTES(a, b, started_at, partner);
    EACH_PAIR (regions)
        SAME_REST(a, b, region);
    EACH_PAIR (positions) {
        CHECK_EQUAL(a->state, b->state);
        SAME_BYTES(a, b, for_ns, thread);
    }
    EACH_PAIR (pending) {
        SAME_BYTES(a, b, kind, awaited);
        SAME_REST(a, b, path);
    }
    EACH_PAIR (collectives)
        SAME_REST(a, b, comm);
    EACH_PAIR (counts)
        SAME_REST(a, b, counter);
    EACH_PAIR (events)
        SAME_REST(a, b, at_ns);
    CHECK_EQUAL(read->dropped_events, written->dropped_events);
    comparison->ranks++;
}

static void test_round_trip(Random *random) {
    Profile *written = random_profile(random, 64), *read = profile_new();
    written->absent = (unsigned)random_below(random, 2 * ABSENT_SIDES);
    Document document = write_document(written);
    if (!open_document(read, document))
        CHECK_FAIL("%s", read->error);
    check_job(read, written);
    check_paths(read, written);
    check_comms_and_regions(read, written);
    size_t present = 0;
    VEC_EACH (rank, written->ranks)
        present += rank->state != RANK_MISSING;
    for (int scan = 0; scan < 2; scan++) {
        Comparison comparison = {written, 0};
        if (!profile_scan(read, check_detail, &comparison))
            CHECK_FAIL("%s", read->error);
        CHECK_EQUAL(comparison.ranks, present);
    }
    free(document.text);
    profile_free(read);
    profile_free(written);
}

static void ignore_detail(void *context, RankDetail *detail) { (void)context, (void)detail; }

static void test_every_cut_is_noticed(Random *random) {
    Profile *written = random_profile(random, 8);
    Document whole = write_document(written);
    for (size_t bytes = 1; bytes < whole.bytes - 1; bytes += 1 + random_below(random, 100)) {
        Profile *read = profile_new();
        CHECK(!open_document(read, (Document){whole.text, bytes}) ||
              !profile_scan(read, ignore_detail, NULL));
        CHECK_CONTAINS(read->error, "the file is truncated");
        profile_free(read);
    }
    free(whole.text);
    profile_free(written);
}

static void check_number(uint64_t number) {
    const Field field = {.type = FIELD_COUNT};
    char text[MOST_FIELD_BYTES] = "";
    char *end = format_field(text, &field, &number);
    *end = 0;
    CHECK_TEXT(text, brief("%" PRIu64, number).text);
    uint64_t parsed = ~number;
    CHECK(parse_field(text, &field, (Bounds){0}, &parsed) == end);
    CHECK_EQUAL(parsed, number);
}

static void test_numbers_agree_with_the_c_library(Random *random) {
    for (uint64_t power = 1, digits = 0; digits < 20; power *= 10, digits++) {
        check_number(power - 1);
        check_number(power);
    }
    check_number(UINT64_MAX);
    for (int i = 0; i < 100000; i++)
        check_number(random_next(random) >> random_below(random, 64));
}

int main(void) {
    Random random = {check_seed()};
    test_numbers_agree_with_the_c_library(&random);
    for (int i = 0; i < 150; i++)
        test_round_trip(&random);
    test_every_cut_is_noticed(&random);
}
