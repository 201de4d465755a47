/* Our descriptors stay out of the program's way, and are let go once the program has taken them. */
#include "base/descriptor.h"
#include "check.h"

#include <fcntl.h>
#include <sys/resource.h>
#include <unistd.h>

static int open_scratch(void) { return open(".", O_TMPFILE | O_RDWR, 0600); }
static bool is_open(int number) { return fcntl(number, F_GETFD) >= 0; }

static void test_the_program_gets_the_numbers_that_it_would_without_us(void) {
    close(STDIN_FILENO);
    Descriptor ours = descriptor_adopt(open_scratch());
    int number = descriptor_number(&ours);
    CHECK(number > 32);
    CHECK_EQUAL(fcntl(number, F_GETFD), FD_CLOEXEC);
    int brief = clear_of_standard_streams(open_scratch());
    CHECK(brief > STDERR_FILENO && close(brief) == 0);
    CHECK_EQUAL(open_scratch(), STDIN_FILENO);
    CHECK(descriptor_close(&ours) && !is_open(number));
    CHECK_EQUAL(descriptor_number(&ours), -1);
}

static void test_a_number_that_was_taken_from_us_is_left_alone(void) {
    Descriptor ours = descriptor_adopt(open_scratch());
    int number = descriptor_number(&ours), theirs = open_scratch();
    dup2(theirs, number);
    CHECK_EQUAL(descriptor_number(&ours), -1);
    CHECK(!descriptor_close(&ours) && errno == EBADF);
    CHECK(close(number) == 0 && close(theirs) == 0);
}

static void test_a_failure_to_open_keeps_its_reason(void) {
    Descriptor ours = descriptor_adopt(open("/no/such/file", O_RDONLY));
    CHECK(!ours.open && errno == ENOENT);
}

static void test_a_tight_limit(void) {
    struct rlimit before;
    getrlimit(RLIMIT_NOFILE, &before);
    CHECK(!descriptors_are_scarce());
    setrlimit(RLIMIT_NOFILE, &(struct rlimit){20, before.rlim_max});
    CHECK(descriptors_are_scarce());
    Descriptor ours = descriptor_adopt(open_scratch());
    CHECK(descriptor_number(&ours) > 10 && descriptor_close(&ours));
    setrlimit(RLIMIT_NOFILE, &before);
}

int main(void) {
    test_the_program_gets_the_numbers_that_it_would_without_us();
    test_a_number_that_was_taken_from_us_is_left_alone();
    test_a_failure_to_open_keeps_its_reason();
    test_a_tight_limit();
    return 0;
}
