/* A file is whole or absent, and trouble with it costs neither the job nor the banner. */
#include "base/output.h"
#include "check.h"
#include "image_builder.h"
#include "report/model/sites.h"
#include "report/views/publish.h"

#include <errno.h>
#include <fcntl.h>
#include <glob.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

static size_t count_files(const char *pattern) {
    glob_t found;
    size_t count = glob(pattern, 0, NULL, &found) ? 0 : found.gl_pathc;
    globfree(&found);
    return count;
}

static void check_file(const char *path, const char *expected) {
    char text[16] = "";
    int file = open(path, O_RDONLY);
    CHECK(read(file, text, sizeof text - 1) >= 0);
    close(file);
    CHECK_TEXT(text, expected);
}

static void start_writing(Output *output, const char *path, const char *text) {
    CHECK(output_open(output, path));
    fputs(text, output->stream);
}

static void test_a_file_changes_only_when_committed(void) {
    Output output;
    umask(027);
    start_writing(&output, "file", "old");
    CHECK(output_commit(&output));
    start_writing(&output, "file", "new");
    fflush(output.stream);
    check_file("file", "old");
    CHECK_EQUAL(count_files("*"), 1);
    output_abandon(&output);
    check_file("file", "old");
    struct stat status;
    CHECK(stat("file", &status) == 0 && (status.st_mode & 0777) == 0640);
    CHECK(chmod("file", 0600) == 0);
    start_writing(&output, "file", "new");
    CHECK(output_commit(&output));
    CHECK(stat("file", &status) == 0 && (status.st_mode & 0777) == 0600);
    CHECK(unlink("file") == 0);
}

static void test_a_link_stays_a_link(void) {
    CHECK(mkdir("links", 0700) == 0 && symlink("../target", "links/link") == 0);
    for (int round = 0; round < 2; round++) {
        Output output;
        start_writing(&output, "links/link", round ? "second" : "first");
        CHECK(output_commit(&output));
        check_file("target", round ? "second" : "first");
    }
    CHECK(unlink("target") == 0 && unlink("links/link") == 0 && rmdir("links") == 0);
}

static void test_a_fifo_is_neither_replaced_nor_waited_for(void) {
    Output output;
    CHECK(mkfifo("fifo", 0600) == 0);
    CHECK(!output_open(&output, "fifo"));
    int reader = open("fifo", O_RDONLY | O_NONBLOCK);
    start_writing(&output, "fifo", "text");
    CHECK(output_commit(&output));
    char text[8];
    CHECK_EQUAL(read(reader, text, sizeof text), 4);
    start_writing(&output, "fifo", "text");
    close(reader);
    CHECK(!output_commit(&output) && errno == EPIPE);
    CHECK(unlink("fifo") == 0);
}

static bool scan_image(Profile *profile, void *image, RankVisitor *visit, void *context) {
    RankDetail detail = {0};
    CHECK(image_detail(profile, image, &detail));
    visit(context, &detail);
    rank_detail_free(&detail);
    if (access("vanishing", F_OK) == 0)
        CHECK(rename("vanishing", "gone") == 0);
    return true;
}

/* `reason` is NULL if it should succeed. */
static void check_publishing(const char *path, const char *reason) {
    ImageHeader *header = new_image(0, 1, SECONDS(1));
    Ref function = add_function(header, "MPI_Barrier", KIND_BARRIER, 0);
    add_cell(header, (ImageCellKey){.path = add_path(header, function, 0, (uint64_t[]){0})}, 7,
             100);
    Image image = copied_at(header, SECONDS(1));
    Profile *profile = profile_new();
    CHECK(profile_add_image(profile, &image));
    profile->source = (DetailSource){scan_image, NULL, &image};
    profile_find_sites(profile);
    char *banner;
    size_t bytes;
    FILE *out = open_memstream(&banner, &bytes);
    CHECK_EQUAL(profile_publish(profile, NULL, path, out), !reason);
    fclose(out);
    CHECK_CONTAINS(banner, "Barrier");
    CHECK_EQUAL(strstr(banner, path) != NULL, !reason);
    CHECK_EQUAL(unlink(path) == 0, !reason);
    if (reason)
        CHECK_CONTAINS(profile->error, reason);
    free(banner);
    profile_free(profile);
    free(header);
}

static void test_the_banner_survives_a_failure_to_write(void) {
    check_publishing("run.xml", NULL);
    check_publishing("nowhere/run.xml", "cannot write nowhere/run.xml: No such file");

    struct rlimit before;
    getrlimit(RLIMIT_FSIZE, &before);
    CHECK(setrlimit(RLIMIT_FSIZE, &(struct rlimit){1000, before.rlim_max}) == 0);
    check_publishing("run.xml", "File too large");
    CHECK(setrlimit(RLIMIT_FSIZE, &before) == 0);

    CHECK(mkdir("vanishing", 0700) == 0);
    check_publishing("vanishing/run.xml", "No such file");
    glob_t left;
    CHECK(glob("gone/.run*", 0, NULL, &left) == 0);
    CHECK(unlink(left.gl_pathv[0]) == 0 && rmdir("gone") == 0);
    globfree(&left);
}

int main(void) {
    char directory[] = "/tmp/mpiprof-test.XXXXXX";
    CHECK(mkdtemp(directory) && chdir(directory) == 0);
    test_a_file_changes_only_when_committed();
    test_a_link_stays_a_link();
    test_a_fifo_is_neither_replaced_nor_waited_for();
    test_the_banner_survives_a_failure_to_write();
    /* This fails if a temporary file was left behind. */
    CHECK(rmdir(directory) == 0);
}
