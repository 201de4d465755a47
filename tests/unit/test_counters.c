/* The counters' arithmetic that needs a processor with counters: direct reads, and multiplexing. */
#include "base/event_plan.h"
#include "check.h"
#include "record/counters/event_page.h"
#include "report/model/counts.h"

#include <math.h>

static struct perf_event_mmap_page page;
static uint64_t register_value;
static int switches_to_come;

/* The kernel may move the event at any moment, and then rewrites the page. */
static uint64_t read_register(uint32_t number) {
    CHECK_EQUAL(number, 2);
    if (switches_to_come-- > 0) {
        page.lock += 2;
        page.offset += 1000;
    }
    return register_value;
}

static uint64_t read_stamp(void) { return (UINT64_C(1) << 60) + 3000; }

static bool read_page(PageValues *values) {
    return event_page_read(&page, (Registers){read_register, read_stamp}, values);
}

static void pages_are_read_as_the_kernel_says(void) {
    PageValues values;
    /* A counter of 48 bits starts below zero, and has counted 500 since. */
    page = (struct perf_event_mmap_page){
        .index = 3, .offset = 7000 + (1L << 46), .time_enabled = 90, .time_running = 90};
    page.pmc_width = 48;
    register_value = (UINT64_C(1) << 48) - (1L << 46) + 500;
    CHECK(!read_page(&values));
    page.capabilities = MAY_READ_COUNTER;
    CHECK(read_page(&values));
    CHECK_EQUAL(values.count, 7500);
    switches_to_come = 2;
    CHECK(read_page(&values));
    CHECK_EQUAL(values.count, 9500);

    page.time_running = 40;
    CHECK(!read_page(&values));
    /* Three stamps make 1.5 ns, and the page is 1,000 stamps old. */
    page.capabilities |= MAY_READ_TIME;
    page.time_shift = 31;
    page.time_mult = 1U << 30;
    page.time_offset = -((UINT64_C(1) << 59) + 1000);
    CHECK(read_page(&values));
    CHECK_EQUAL(values.enabled_ns, 590);
    CHECK_EQUAL(values.running_ns, 540);
    page.index = 0;
    CHECK(!read_page(&values));
}

static CounterSum sum_of(const Count *counts, size_t size) {
    CounterSum sum = {0};
    for (size_t i = 0; i < size; i++) {
        CounterSum more = counter_sum_of(&(RegionCount){.outside = counts[i]});
        counter_sum_add(&sum, &more);
    }
    return sum;
}

static void multiplexed_counts_are_scaled_part_by_part(void) {
    const Count parts[] = {
        {UINT64_C(1) << 60 | 1, 50, 0}, {100, 40, 30}, {900, 60, 0}, {0, 50, 50}};
    CounterSum exact = sum_of(parts, 1), scaled = sum_of(parts + 1, 2);
    CounterSum with_unseen = sum_of(parts + 1, 3), unseen = sum_of(parts + 3, 1);
    CHECK(!count_is_estimate(&exact.outside) && count_is_estimate(&scaled.outside));
    CHECK_EQUAL(count_value(&exact.outside), UINT64_C(1) << 60 | 1);
    CHECK_EQUAL(count_value(&scaled.outside), 1300);
    CHECK_EQUAL(count_value(&with_unseen.outside), 1950);
    CHECK(!count_is_known(&unseen.outside));
    CHECK(isnan(ipc_of((IpcPair){0, 1}, (CounterSum[]){unseen, exact}, false)));
    CHECK(isnan(ipc_of((IpcPair){0, 1}, (CounterSum[]){exact, unseen}, false)));
}

static void only_like_events_give_a_ratio(void) {
    Profile *profile = profile_new();
    profile_counter(profile, "PAPI_TOT_CYC");
    profile_counter(profile, "instructions:k");
    CHECK_EQUAL(ipc_pair(profile).cycles, NO_ID);
    CHECK_EQUAL(profile_counter(profile, "skx::INSTRUCTION_RETIRED"), 2);
    CHECK_EQUAL(ipc_pair(profile).instructions, 2);
    profile_free(profile);
}

static void check_event(const char *name, uint32_t type, uint64_t config, unsigned modes) {
    KernelEvent event = {0};
    strcpy(event.name, name);
    CHECK(!event_resolve(&event));
    CHECK_EQUAL(event.type, type);
    CHECK_EQUAL(event.config[0], config);
    CHECK_EQUAL(event.modes, modes);
}

/* The numbers are those that `perf stat -vv` prints. */
static void names_are_those_of_perf(void) {
    check_event("cpu-cycles", 0, 0, IN_USER_MODE);
    check_event("PAPI_BR_MSP", 0, 5, IN_USER_MODE);
    check_event("instructions:uk", 0, 1, IN_USER_MODE | IN_KERNEL_MODE);
    check_event("cs", 1, 3, IN_USER_MODE | IN_KERNEL_MODE);
    check_event("page-faults:k", 1, 2, IN_KERNEL_MODE);
    check_event("page-faults:u:k", 1, 2, IN_USER_MODE | IN_KERNEL_MODE);
    check_event("cycles:k:u", 0, 0, IN_USER_MODE | IN_KERNEL_MODE);
    check_event("L1-dcache-load-misses", 3, 0x10000, IN_USER_MODE);
    check_event("LLC-stores", 3, 0x102, IN_USER_MODE);
    check_event("dTLB-prefetch-misses", 3, 0x10203, IN_USER_MODE);
    check_event("r01c7", 4, 0x1c7, IN_USER_MODE);
}

static void names_that_are_left_out_keep_their_reason(void) {
    static EventPlan plan;
    event_plan_make(&plan, "cs:u,,CS:U, cs:u");
    CHECK_TEXT(plan.trouble, "cs:u (it happens only in the kernel, so leave out the suffix)");
    char names[8192] = "", *end = names;
    for (int i = 0; i < 400; i++)
        end += sprintf(end, "PAPI_%d,", i);
    event_plan_make(&plan, names);
    CHECK_CONTAINS(plan.trouble, "PAPI_15 (no one event stands for this PAPI preset");
    CHECK_CONTAINS(plan.trouble, "); and 384 more");
}

static void valgrind_meets_no_rdpmc(void) {
    static EventPlan plan;
    setenv("LD_PRELOAD", "/usr/libexec/valgrind/vgpreload_core-amd64-linux.so", true);
    event_plan_make(&plan, "cycles");
    CHECK(!plan.allows_rdpmc);
}

int main(void) {
    names_that_are_left_out_keep_their_reason();
    pages_are_read_as_the_kernel_says();
    multiplexed_counts_are_scaled_part_by_part();
    only_like_events_give_a_ratio();
    names_are_those_of_perf();
    valgrind_meets_no_rdpmc();
    return EXIT_SUCCESS;
}
