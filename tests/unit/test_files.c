/* Files' names fold under their caps, and linked-in code for input and output is known by name. */
#include "check.h"
#include "report/formats/image/merge.h"
#include "report/model/files.h"
#include "report/model/sites.h"

#include <fnmatch.h>

static const char *shown(Profile *profile, const char *name) {
    return file_label(profile, files_find(profile, name));
}

static void add_numbered(Profile *profile, const char *format, int first, int end) {
    for (int number = first; number < end; number++)
        files_add(profile, profile_format(profile, format, number));
}

static void test_a_family_folds_only_when_it_is_large(void) {
    Profile *profile = profile_new();
    add_numbered(profile, "/run7/fort.%d", 10, 10 + MOST_IN_FAMILY);
    CHECK_TEXT(shown(profile, "/run7/fort.12"), "/run7/fort.12");
    files_add(profile, "/run7/fort.99");
    CHECK_TEXT(shown(profile, "/run7/fort.12"), "/run7/fort.*");
    add_numbered(profile, "/2019/MERRA2.%d.A1.nc4", 20190701, 20190710);
    add_numbered(profile, "/2019/MERRA2.%d.A3.nc4", 20190701, 20195000);
    CHECK_TEXT(shown(profile, "/2019/MERRA2.20190702.A1.nc4"), "/2019/MERRA2.*.A1.nc4");
    CHECK_TEXT(shown(profile, "/2019/MERRA2.20194999.A3.nc4"), "/2019/MERRA2.*.A3.nc4");
    CHECK_EQUAL(profile->file_names->count, 3);
    CHECK_TEXT(files_pattern(profile, "/a1/b22.3", "/a1/b4.3"), "/a1/b*.3");
    profile_free(profile);
}

static const char *random_name(Profile *profile, Random *random, uint64_t variety) {
    char name[FILE_NAME_BYTES], *end = name;
    for (int part = 0; part < 3; part++) {
        *end++ = '/';
        for (uint64_t word = random_below(random, part ? variety : 3) + 1; word; word /= 26)
            *end++ = (char)('a' + word % 26);
        if (random_below(random, 2))
            end += sprintf(end, "%d", (int)random_below(random, 30));
    }
    *end = '\0';
    return profile_text(profile, name);
}

static void check_stands_for(const char *label, const char *name) {
    const char *rest = strstr(label, OTHER_FILES);
    char *pattern = rest ? format_text("%.*s*", (int)(rest - label), label) : strdup(label);
    if (fnmatch(pattern, name, rest ? 0 : FNM_PATHNAME))
        CHECK_FAIL("%s does not stand for %s", label, name);
    free(pattern);
}

static void merge_into(Profile *to, const Profile *from, bool for_detail) {
    Bytes packed = {0};
    profile_pack(from, for_detail, &packed);
    profile_merge_packed(to, &packed);
    free(packed.items);
}

/* Each rank must find its own names in the merged tables, under the root's Ids. */
static void test_merged_names_stand_for_all(Random *random, uint64_t variety) {
    enum { RANKS = 3, NAMES = 500 };
    static const char *names[RANKS * NAMES];
    Profile *root = profile_new(), *copy = profile_new();
    for (size_t rank = 0; rank < RANKS; rank++) {
        Profile *own = profile_new();
        for (size_t i = 0; i < NAMES; i++)
            files_add(own, names[rank * NAMES + i] = random_name(root, random, variety));
        merge_into(root, own, false);
        profile_free(own);
    }
    CHECK(root->file_names->count <= MOST_FILE_NAMES + 1);
    profile_span_world(root, 1);
    merge_into(copy, root, true);
    for (size_t i = 0; i < LENGTH(names); i++) {
        CHECK_EQUAL(files_find(copy, names[i]), files_find(root, names[i]));
        check_stands_for(shown(copy, names[i]), names[i]);
    }
    profile_free(root);
    profile_free(copy);
}

static void test_names_with_no_likeness_fold_by_directory(void) {
    Profile *profile = profile_new();
    for (int i = 0; i < 26 * 26; i++)
        files_add(profile, profile_format(profile, "/tmp/%c%c", 'a' + i / 26, 'a' + i % 26));
    files_add(profile, "/data/met.nc");
    CHECK_TEXT(shown(profile, "/tmp/zz"), "/tmp/" OTHER_FILES);
    CHECK_TEXT(shown(profile, "/data/met.nc"), "/data/met.nc");
    profile_free(profile);
}

/* The routines are in one program, outermost first. */
static Id sampled_path(Profile *profile, const char *const *routines) {
    Id stack = NO_ID, module = profile_module(profile, "/model", "");
    for (; *routines; routines++) {
        const char *name = profile_text(profile, *routines);
        Id id = profile_frame(profile, (Frame){.module = module, .offset = (uintptr_t)name});
        profile->frames.items[id].first_symbol = (Id)profile->symbols.count;
        profile->frames.items[id].symbol_count = 1;
        *VEC_ADD(profile->symbols) = (Symbol){name, profile_text(profile, ""), 0};
        stack = profile_stack(profile, stack, id);
    }
    return profile_path(profile, profile_activity(profile, ACTIVITY_COMPUTE), stack, 0);
}

static void test_linked_in_libraries_are_known_by_name(void) {
    static const struct {
        const char *routines[6];
        FileWork work;
        const char *site;
    } cases[] = {
        {{"main", "load", "for_read_seq_lis_xmit", "cvt_text_to_ieee_t"}, WORK_FORMATTING, "load"},
        {{"main", "dump", "for_write_seq_xmit", "for__put_sf"}, WORK_LIBRARY, "dump"},
        {{"main", "get", "nc_get_vara_float", "H5Dread", "inflate"}, WORK_COMPRESSION, "get"},
        {{"main", "get", "nc_open", "snprintf"}, WORK_LIBRARY, "get"},
        {{"main", "filter", "deflate"}, WORK_NONE, "deflate"},
        {{"main", "for_each_cell"}, WORK_NONE, "for_each_cell"},
    };
    Profile *profile = profile_new();
    profile->flags = IMAGE_SAMPLED | IMAGE_FILES;
    for (size_t i = 0; i < LENGTH(cases); i++)
        CHECK_EQUAL(sampled_path(profile, cases[i].routines), i);
    profile_find_sites(profile);
    for (Id id = 0; id < LENGTH(cases); id++) {
        const Path *path = &profile->paths.items[id];
        CHECK_EQUAL(path->work, cases[id].work);
        CHECK_TEXT(profile->sites.items[path->site].routine, cases[id].site);
    }
    profile_free(profile);
}

int main(void) {
    Random random = {check_seed()};
    test_a_family_folds_only_when_it_is_large();
    test_names_with_no_likeness_fold_by_directory();
    test_merged_names_stand_for_all(&random, 2);
    test_merged_names_stand_for_all(&random, 300);
    test_linked_in_libraries_are_known_by_name();
}
