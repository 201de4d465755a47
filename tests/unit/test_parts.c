/* A profile that is written and summed in parts is the same as one from a single scan, and so is a
 * report from its stored sums. */
#include "random_profile.h"
#include "report/formats/appendix.h"
#include "report/formats/image/merge.h"
#include "report/formats/open.h"
#include "report/model/redundancy.h"
#include "report/model/sites.h"
#include "report/views/banner/banner.h"
#include "report/views/html/html.h"
#include "report/views/part.h"
#include "report/views/publish.h"
#include "simulator.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#define FILE_NAME "job.xml.gz"

static Random dice;

/* Some of the ranks of a whole profile. */
typedef struct {
    Profile *whole;
    DetailSource source;
    RankRange ranks;
    RankVisitor *visit;
    void *context;
} Slicing;

static void visit_if_within(void *context, RankDetail *detail) {
    Slicing *slicing = context;
    if (detail->rank >= slicing->ranks.first && detail->rank < slicing->ranks.end)
        slicing->visit(slicing->context, detail);
}

static bool scan_range(Profile *profile, void *state, RankVisitor *visit, void *context) {
    (void)profile;
    Slicing *slicing = state;
    slicing->visit = visit;
    slicing->context = context;
    return slicing->source.scan(slicing->whole, slicing->source.state, visit_if_within, slicing);
}

/* What a scribe knows: the tables, and of the ranks only its own. */
static Profile *tables_for(const Profile *whole, RankRange ranks) {
    Bytes packed = {0};
    profile_pack(whole, true, &packed);
    Profile *tables = profile_new();
    profile_merge_packed(tables, &packed);
    free(packed.items);
    tables->absent = whole->absent;
    tables->lacking = whole->lacking;
    for (int32_t rank = ranks.first; rank < ranks.end; rank++)
        tables->ranks.items[rank] = whole->ranks.items[rank];
    profile_find_sites(tables);
    return tables;
}

static int32_t split(RankRange ranks) {
    return ranks.first + 1 + (int32_t)random_below(&dice, (uint64_t)(ranks.end - ranks.first));
}

static void join_rest(Part *part, Slicing job, RankRange rest, Bytes *text);

/* Appends the text of the ranks, which it shares among a random tree of writers. */
static Bytes sums_of(Slicing job, RankRange ranks, Bytes *text) {
    job.ranks = (RankRange){ranks.first, split(ranks)};
    Profile *tables = tables_for(job.whole, job.ranks);
    tables->source = (DetailSource){.scan = scan_range, .state = &job};
    Part part;
    part_start(&part, tables, true, NULL, text);
    CHECK(part_scan(&part));
    join_rest(&part, job, (RankRange){job.ranks.end, ranks.end}, text);
    Bytes packed = {0};
    part_pack(&part, ranks, &packed);
    part_free(&part);
    profile_free(tables);
    return packed;
}

static void join_rest(Part *part, Slicing job, RankRange rest, Bytes *text) {
    while (rest.first < rest.end) {
        RankRange next = {rest.first, split(rest)};
        Bytes packed = sums_of(job, next, text);
        CHECK(part_join(part, next, &packed));
        free(packed.items);
        rest.first = next.end;
    }
}

static char *all_that_is_printed(const Summary *summary) {
    char *full = printed(summary, banner_print_full), *json = printed(summary, banner_print_json);
    char *both = format_text("%s%s", full, json);
    free(full);
    free(json);
    return both;
}

static char *report_of(Profile *profile) {
    Summary *summary = summary_of(profile);
    if (!summary)
        CHECK_FAIL("%s", profile->error);
    char *report = all_that_is_printed(summary);
    summary_free(summary);
    return report;
}

/* Real numbers that are added in another order may differ in their last digits. */
static void check_same_report(char *report, const char *expected) {
    for (const char *a = report, *b = expected; *a || *b;) {
        char *past_a = (char *)a + 1, *past_b = (char *)b + 1;
        bool is_same = *a == *b;
        if (*a >= '0' && *a <= '9' && *b >= '0' && *b <= '9') {
            double x = strtod(a, &past_a), y = strtod(b, &past_b);
            is_same = x == y || fabs(x - y) <= 1e-12 * y + 1.5e-9;
        }
        if (!is_same)
            CHECK_FAIL("the reports part at\n%.300s\nand\n%.300s", a - (a - report > 99) * 99,
                       b - (b - expected > 99) * 99);
        a = past_a, b = past_b;
    }
    free(report);
}

/* As rank 0 does it, but that it stores the sums however few the rows are. Gives its report. */
static char *write_in_parts(Profile *whole) {
    int32_t size = (int32_t)whole->ranks.count;
    Slicing job = {whole, whole->source, .ranks = {0, split((RankRange){0, size})}};
    whole->source = (DetailSource){.scan = scan_range, .state = &job};
    FILE *file = fopen(FILE_NAME, "w");
    Part part;
    Bytes text = {0};
    part_start(&part, whole, true, file, NULL);
    sink_switch(&part.sink, AS_TAGS);
    xml_write_head(part.writer);
    CHECK(part_scan(&part));
    join_rest(&part, job, (RankRange){job.ranks.end, size}, &text);
    sink_put(&part.sink, text.items, text.count);
    sink_switch(&part.sink, AS_TAGS);
    xml_write_tail(part.writer);
    summary_store(part.summary, &part.sink);
    summary_finish(part.summary);
    char *report = all_that_is_printed(part.summary);
    CHECK(fclose(file) == 0);
    free(text.items);
    part_free(&part);
    whole->source = job.source;
    return report;
}

static char *written(Profile *profile, bool (*write)(Profile *profile, FILE *out)) {
    char *text;
    size_t bytes;
    FILE *out = open_memstream(&text, &bytes);
    if (!write(profile, out))
        CHECK_FAIL("%s", profile->error);
    fclose(out);
    return text;
}

static Profile *reopen(void) {
    Profile *profile = profile_new();
    if (!profile_open(profile, FILE_NAME))
        CHECK_FAIL("%s", profile->error);
    profile->location = profile_text(profile, "");
    return profile;
}

static bool refuse_scan(Profile *profile, void *state, RankVisitor *visit, void *context) {
    (void)state, (void)visit, (void)context;
    return profile_fail(profile, "it was scanned");
}

static void check_parts(Profile *whole) {
    whole->location = profile_text(whole, "");
    char *expected = report_of(whole), *xml = written(whole, xml_write);
    check_same_report(write_in_parts(whole), expected);

    Profile *read = reopen();
    char *xml_read = written(read, xml_write);
    CHECK_TEXT(xml_read, xml);
    char *page = written(whole, html_write); /* it shows sums that no banner does */
    check_same_report(written(read, html_write), page);
    free(page);
    read->source.scan = refuse_scan;
    check_same_report(report_of(read), expected);
    profile_free(read);
    free(xml_read);
    free(xml);
    free(expected);
}

/* Unlike a random profile it has findings, with code and regions. */
static Simulation *uneven_job(void) {
    Simulation *job = simulate(5 + (int32_t)random_below(&dice, 12));
    job->sample_ns = 2 * MILLISECONDS;
    Id halo = call_site(job, "MPI_Sendrecv", KIND_RECEIVE, "halo", 10);
    Id sum = call_site(job, "MPI_Allreduce", KIND_REDUCTION, "solve", 20);
    Id dynamics = routine(job, "step;dynamics", ACTIVITY_COMPUTE);
    Id chemistry = routine(job, "step;chemistry", ACTIVITY_COMPUTE);
    int32_t late = (int32_t)random_below(&dice, (uint64_t)job->size);
    for (int step = 0; step < 40; step++) {
        for (int32_t rank = 0; rank < job->size; rank++) {
            job->ranks[rank].region = profile_region(job->profile, NO_ID, step ? "step" : "first");
            spend(job, rank, dynamics, (double)(4 + random_below(&dice, 2)) * MILLISECONDS);
        }
        exchange(job, halo, 4096, 20 * MICROSECONDS);
        for (int32_t rank = 0; rank < job->size; rank++)
            spend(job, rank, chemistry, (rank == late ? 20 : 5) * MILLISECONDS);
        collective(job, job->size, sum, 8, 10 * MICROSECONDS);
        take_readings(job);
    }
    return job;
}

static void parts_of_a_run_give_its_findings(void) {
    Simulation *job = uneven_job();
    Summary *summary = finish(job);
    CHECK(summary->findings.count);
    CHECK_CONTAINS(summary->findings.items[0].text, "chemistry");
    CHECK_CONTAINS(summary->findings.items[0].text, "in the region step");
    check_parts(job->profile);
    discard(job, summary);
}

static bool uses_stored_sums(void) {
    Profile *profile = reopen();
    profile->source.scan = refuse_scan;
    Summary *summary = summary_of(profile);
    if (summary)
        free(all_that_is_printed(summary));
    summary_free(summary);
    profile_free(profile);
    return summary;
}

/* Puts other sums at the end of the file, where they are found first. */
static void append_sums(const Bytes *packed, off_t file_bytes) {
    CHECK(truncate(FILE_NAME, file_bytes) == 0);
    FILE *file = fopen(FILE_NAME, "a+");
    Sink sink = sink_new(file, NULL);
    sink.given_bytes = (uint64_t)file_bytes;
    checksum_add_file(&sink.of_all, fileno(file), sink.given_bytes);
    sink.of_start = sink.of_all;
    appendix_write(&sink, 'S', packed);
    sink_free(&sink);
    fclose(file);
}

/* Forged ones may give a wrong report, but the sanitizers must find nothing. */
static void forged_sums_do_no_harm(int rounds, off_t file_bytes) {
    int descriptor = open(FILE_NAME, O_RDONLY), refused = 0;
    Bytes packed = {0}, forged = {0};
    CHECK(appendix_read(descriptor, 'S', &packed));
    close(descriptor);
    for (int round = 0; round < rounds; round++) {
        forged.count = 0;
        bytes_append(&forged, packed.items, packed.count);
        for (int changes = 0; changes < 8; changes++) {
            char *byte = &forged.items[random_below(&dice, forged.count)];
            *byte = (char)((*byte & 0x80) | (round % 2 ? 0 : random_below(&dice, 4)));
        }
        append_sums(&forged, file_bytes);
        refused += !uses_stored_sums();
    }
    CHECK(refused < rounds);
    packed.count--;
    append_sums(&packed, file_bytes);
    CHECK(!uses_stored_sums());
    free(packed.items);
    free(forged.items);
}

static void stored_sums_are_used_only_when_they_fit(int forgeries) {
    Simulation *job = uneven_job();
    Summary *summary = finish(job);
    free(write_in_parts(job->profile));
    discard(job, summary);
    CHECK(uses_stored_sums());
    setenv("MPIPROF_SKIP", "chemistry", 1);
    CHECK(!uses_stored_sums());
    setenv("MPIPROF_SKIP", "no_such_routine", 1);
    CHECK(uses_stored_sums());
    unsetenv("MPIPROF_SKIP");

    struct stat file;
    CHECK(stat(FILE_NAME, &file) == 0);
    forged_sums_do_no_harm(forgeries, file.st_size);
    CHECK(truncate(FILE_NAME, file.st_size) == 0);
    CHECK(uses_stored_sums());
    int descriptor = open(FILE_NAME, O_WRONLY);
    CHECK_EQUAL(pwrite(descriptor, "harm", 4, file.st_size - 100), 4);
    close(descriptor);
    CHECK(!uses_stored_sums());
}

static void long_appendices_are_found_only_in_place(void) {
    Bytes first = {0}, second = {0}, read = {0};
    while (first.count < 200000)
        *VEC_ADD(first) = (char)random_next(&dice);
    FILE *file = fopen(FILE_NAME, "w+");
    Sink sink = sink_new(file, NULL);
    appendix_write(&sink, 'A', &first);
    appendix_write(&sink, 'B', &second);
    fflush(file);
    CHECK(appendix_read(fileno(file), 'B', &read) && !read.count);
    CHECK(!appendix_read(fileno(file), 'C', &read));
    CHECK(appendix_read(fileno(file), 'A', &read) && read.count == first.count);
    CHECK(!memcmp(read.items, first.items, first.count));
    CHECK(ftruncate(fileno(file), ftell(file) - 1) == 0);
    CHECK(!appendix_read(fileno(file), 'A', &read));
    fclose(file);
    sink_free(&sink);
    free(first.items);
    free(read.items);
}

static void damage_is_noticed_however_far_into_the_file(void) {
    enum { TEXT_BYTES = SINK_CHECKED_BYTES + 1000 };
    char *text = allocate(TEXT_BYTES, 1);
    Bytes content = {0};
    FILE *file = fopen(FILE_NAME, "w+");
    Sink sink = sink_new(file, NULL);
    sink_put(&sink, text, TEXT_BYTES);
    appendix_write(&sink, 'A', &content);
    fflush(file);
    CHECK(appendix_follows_whole_file(fileno(file), 'A'));
    CHECK_EQUAL(pwrite(fileno(file), "x", 1, TEXT_BYTES - 1), 1);
    CHECK(!appendix_follows_whole_file(fileno(file), 'A'));
    fclose(file);
    sink_free(&sink);
    free(text);
}

static uint64_t checksum_in_pieces(const char *data, size_t bytes, size_t longest) {
    Checksum checksum = {0};
    for (size_t done = 0, piece; done < bytes; done += piece) {
        piece = random_below(&dice, (bytes - done < longest ? bytes - done : longest) + 1);
        checksum_add(&checksum, data + done, piece);
    }
    return checksum_value(&checksum);
}

static void a_checksum_sees_each_bit_and_the_length_but_not_the_pieces(void) {
    char data[301] = "";
    for (int round = 0; round < 2000; round++) {
        size_t bytes = 1 + random_below(&dice, sizeof data - 1), at = random_below(&dice, bytes);
        uint64_t value = checksum_in_pieces(data, bytes, bytes);
        CHECK(value == checksum_in_pieces(data, bytes, 5));
        CHECK(value != checksum_in_pieces(data, bytes + 1, bytes));
        data[at] = (char)(data[at] ^ 1 << round % 8);
        CHECK(value != checksum_in_pieces(data, bytes, bytes));
    }
}

/* At 2.7 ticks to a nanosecond. */
static void few_calls_need_no_squares(void) {
    for (int round = 0; round < 1000; round++) {
        Cell cell = {.calls = 1 + random_below(&dice, 3), .shortest_ns = UINT64_MAX};
        double sum_ns = 0;
        for (uint64_t call = 0; call < cell.calls; call++) {
            double ns = (double)(9 + random_below(&dice, UINT64_C(1) << round % 40)) / 2.7;
            cell.time_ns = (uint64_t)(sum_ns += ns);
            cell.shortest_ns = (uint64_t)fmin((double)cell.shortest_ns, ns);
            cell.longest_ns = (uint64_t)fmax((double)cell.longest_ns, ns);
            cell.time_squares += ns * ns;
        }
        Cell other = cell;
        other.time_squares = cell.time_squares * 2 + 100;
        cell_round_squares(&cell);
        cell_round_squares(&other);
        CHECK(cell_redundancies(&cell) & QUANTITY_BIT(QUANTITY_CALL_time_squares));
        CHECK(!(cell_redundancies(&other) & QUANTITY_BIT(QUANTITY_CALL_time_squares)));
    }
}

int main(void) {
    char directory[] = "/tmp/mpiprof-test.XXXXXX";
    CHECK(mkdtemp(directory) && chdir(directory) == 0);
    dice = (Random){check_seed()};
    for (int round = 0; round < 20; round++) {
        Profile *profile = random_profile(&dice, 30);
        check_parts(profile);
        profile_free(profile);
    }
    for (int round = 0; round < 3; round++)
        parts_of_a_run_give_its_findings();
    stored_sums_are_used_only_when_they_fit(60);
    long_appendices_are_found_only_in_place();
    damage_is_noticed_however_far_into_the_file();
    a_checksum_sees_each_bit_and_the_length_but_not_the_pieces();
    few_calls_need_no_squares();
    CHECK(unlink(FILE_NAME) == 0 && rmdir(directory) == 0);
}
