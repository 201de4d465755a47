/* Escaping, units and labels. */
#include "random_profile.h"
#include "report/model/labels.h"

#include <locale.h>
#include <time.h>
#include <wchar.h>

static char written[1024];

#define WRITTEN(call)                                                                              \
    __extension__({                                                                                \
        FILE *out = fmemopen(memset(written, 0, sizeof written), sizeof written, "w");             \
        call;                                                                                      \
        fclose(out);                                                                               \
        written;                                                                                   \
    })

static void test_escapes(void) {
    const char *text = "<a \"\xc3\xa9\">&\033\xff\\x";
    CHECK_TEXT(WRITTEN(put_terminal(out, text)), "<a \"\xc3\xa9\">&\\x1b\\xff\\x");
    CHECK_TEXT(WRITTEN(put_xml(out, text)), "&lt;a &quot;\xc3\xa9&quot;&gt;&amp;\\x1b\\xff\\x5cx");
    CHECK_TEXT(WRITTEN(put_json(out, text)), "\"\\u003ca \\\"\xc3\xa9\\\">&\\\\x1b\\\\xff\\\\x\"");
    CHECK_TEXT(WRITTEN(put_csv(out, text)), "\"<a \"\"\xc3\xa9\"\">&\\x1b\\xff\\x\"");
    CHECK_TEXT(WRITTEN(put_csv(out, "=A1")), "'=A1");
    CHECK_TEXT(WRITTEN(put_csv(out, " @f(a,b)")), "\"' @f(a,b)\"");
    CHECK_TEXT(WRITTEN(put_csv(out, "\t=A1\n")), "\\x09=A1\\x0a");
}

/* The C library judges validity and width. */
static void test_shortened_text_is_printable_and_fits(Random *random) {
    CHECK(setlocale(LC_CTYPE, "C.UTF-8"));
    Profile *profile = profile_new();
    for (int i = 0; i < 5000; i++) {
        const char *text = random_text(profile, random);
        size_t width = random_below(random, 30);
        wchar_t wide[sizeof written];
        size_t filled,
            length = mbstowcs(wide, WRITTEN(filled = put_shortened(out, text, width, i % 3)),
                              sizeof written);
        CHECK(length != (size_t)-1);
        CHECK_EQUAL(wcswidth(wide, length), filled);
        CHECK(filled <= width);
    }
    profile_free(profile);
    CHECK_TEXT(WRITTEN(put_shortened(out, "abcdefghij", 7, KEEP_START)), "abcd...");
    CHECK_TEXT(WRITTEN(put_shortened(out, "abcdefghij", 7, KEEP_END)), "...ghij");
    CHECK_TEXT(WRITTEN(put_shortened(out, "abcdefghij", 7, KEEP_BOTH)), "ab...ij");
}

static void test_units(void) {
    CHECK_TEXT(human_time(999).text, "999 ns");
    CHECK_TEXT(human_time(999999).text, "1.00 ms");
    CHECK_TEXT(human_time(12.34e9).text, "12.3 s");
    CHECK_TEXT(human_time(840e9).text, "14.0 min");
    CHECK_TEXT(human_time(-9000e9).text, "-2.50 h");
    CHECK_TEXT(human_bytes(1023).text, "1023 B");
    CHECK_TEXT(human_bytes(1.5 * 0x1p20).text, "1.50 MiB");
    CHECK_TEXT(human_rate(1024, 0.5e9).text, "2.00 KiB/s");
    CHECK_TEXT(human_rate(1024, 0).text, "-");
    CHECK_TEXT(human_count(99999).text, "99999");
    CHECK_TEXT(human_count(1234567).text, "1.23 M");
    CHECK_TEXT(grouped_digits(UINT64_MAX).text, "18,446,744,073,709,551,615");
    CHECK_TEXT(exact_seconds(UINT64_MAX).text, "18446744073.709551615");
    CHECK_TEXT(size_label(size_bin(1023)).text, "512-1023 B");
    CHECK_TEXT(size_label(size_bin(1024)).text, "1-2 KiB");
    CHECK_TEXT(size_label(size_bin(UINT64_MAX)).text, "8-16 EiB");
}

static void check_rank_list(size_t width, const char *expected) {
    char *list = rank_list((int32_t[]){0, 1, 2, 3, 8, 10, 11, 4000}, 8, width);
    CHECK_TEXT(list, expected);
    free(list);
}

static void test_labels(void) {
    check_rank_list(16, "0-3,8,10-11,4000");
    check_rank_list(14, "0-3,8,...");
    Profile *profile = profile_new();
    Id quarter = profile_group(profile, &(RankRun){0, 4, 16}, 1);
    Id outside = profile_group(profile, &(RankRun){PARTNER_OUTSIDE, 0, 2}, 1);
    CHECK_TEXT(comm_label(profile, profile_comm(profile, quarter, NO_ID, 1)), "ranks 0-60:4 #1");
    Id link = profile_comm(profile, quarter, outside, 0);
    profile->comms.items[link].name = "ocean";
    CHECK_TEXT(comm_label(profile, link), "ocean (ranks 0-60:4 <-> 2 outside)");
    Id inner = profile_region(profile, profile_region(profile, NO_ID, "step"), "halo");
    CHECK_TEXT(region_label(profile, inner), "step/halo");
    profile_free(profile);
}

static void test_dates_agree_with_the_c_library(Random *random) {
    for (int i = 0; i < 2000; i++) {
        uint64_t ns = random_next(random) >> random_below(random, 6);
        char expected[64];
        strftime(expected, sizeof expected, "%F %T UTC", gmtime(&(time_t){ns / 1000000000}));
        CHECK_TEXT(utc_time(ns, true).text, expected);
    }
}

int main(void) {
    test_escapes();
    test_shortened_text_is_printable_and_fits(&(Random){check_seed()});
    test_units();
    test_labels();
    test_dates_agree_with_the_c_library(&(Random){check_seed()});
}
