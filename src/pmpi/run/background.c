#include "pmpi/run/background.h"

#include "base/environment.h"
#include "base/peek.h"
#include "pmpi/run/apart.h"
#include "pmpi/run/awaiting.h"
#include "pmpi/run/delivery.h"
#include "pmpi/run/relay.h"
#include "pmpi/run/scribes.h"
#include "record/job/node.h"
#include "record/run/own_thread.h"
#include "report/formats/image/merge.h"

#include <dlfcn.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/resource.h>

static struct {
    uintptr_t address;
    uint64_t first_bytes;
} unmapper;

static bool is_taken;
static uint64_t left_ns, returned_ns; /* when rank 0 went on with MPI_Finalize, and came back */

static uint64_t start_of_unmapper(void) {
    uint64_t bytes = 0;
    peek(&bytes, unmapper.address, sizeof bytes);
    return bytes;
}

void background_prepare(void) {
    unmapper.address = (uintptr_t)dlsym(RTLD_NEXT, "munmap");
    unmapper.first_bytes = start_of_unmapper();
}

/* For some networks MPI patches libc's munmap(), and undoes that as it ends, when no other thread
 * may be in it. And a thread that allocates reserves 64 MiB of address space for good. */
static bool thread_is_harmless(void) {
    struct rlimit limit;
    return start_of_unmapper() == unmapper.first_bytes && getrlimit(RLIMIT_AS, &limit) == 0 &&
           limit.rlim_cur == RLIM_INFINITY && own_thread_is_modest(END_STACK_BYTES);
}

typedef struct {
    Profile *profile;
    Bytes copy;
    RankDetail details[RANKS_PER_SCRIBE];
    bool is_whole;
} Gathering;

static const Seat *seat_of(int32_t rank) {
    const Seat *seat = node->seats;
    while (seat->rank != rank && seat + 1 < node->seats + node_ranks())
        seat++;
    return seat;
}

static const ImageHeader *copy_image(int32_t rank, Bytes *copy) {
    uint64_t used;
    if (!node_read(seat_of(rank), offsetof(ImageHeader, used), &used, sizeof used))
        return NULL;
    VEC_RESERVE(*copy, used);
    return node_read(seat_of(rank), 0, copy->items, used) ? (ImageHeader *)copy->items : NULL;
}

static uint64_t time_waited(void) {
    uint64_t returned = __atomic_load_n(&returned_ns, __ATOMIC_RELAXED);
    return left_ns - image->updated.monotonic_ns + (returned ? monotonic_ns() - returned : 0);
}

static void gather(void *context) {
    Gathering *all = context;
    all->profile = profile_new();
    for (int32_t rank = 0; rank < image->world_size; rank++) {
        const ImageHeader *header = rank ? copy_image(rank, &all->copy) : image;
        if (!header ||
            !profile_add_final_image(all->profile, &(Image){header, header->used, header->updated},
                                     &all->details[rank]))
            return;
    }
    profile_span_world(all->profile, image->world_size);
    all->profile->source = first_scribes_source(all->details);
    all->profile->time_waited = time_waited;
    all->is_whole = true;
}

static void write_profile(void) {
    Gathering all = {0};
    survive_out_of_memory(gather, &all);
    free(all.copy.items);
    if (all.is_whole)
        deliver_profile(all.profile);
    Outcome outcome = node->cleaned_up ? WRITTEN : all.is_whole ? NOT_WRITTEN : NOT_GATHERED;
    __atomic_store_n(&node->outcome, outcome, __ATOMIC_RELEASE);
    profile_free(all.profile);
    for (size_t i = 0; i < LENGTH(all.details); i++)
        rank_detail_free(&all.details[i]);
}

static bool take_work(void) { return !__atomic_exchange_n(&is_taken, true, __ATOMIC_ACQ_REL); }

static void let_faults_leave_snapshot(void) {
    sigset_t faults;
    sigemptyset(&faults);
    sigaddset(&faults, SIGSEGV);
    pthread_sigmask(SIG_UNBLOCK, &faults, NULL);
}

/* A library's destructor may call MPI_Finalize with the loader's lock held, which the work needs.
 * The thread then stays in dladdr(), and leaves the work to the one that has the lock. */
static void work_in_thread(void) {
    sleep_ns(4 * NS_PER_MS); /* MPI and the launcher need the cores at first */
    let_faults_leave_snapshot();
    dladdr(&is_taken, &(Dl_info){0});
    if (take_work())
        with_neutral_state_on_this_stack(write_profile);
}

bool background_start(bool can_await) {
    if (!IS_OPEN_MPI || image->world_size > RANKS_PER_SCRIBE || !node_holds_job())
        return false;
    Relay vote = {.comm = MPI_COMM_WORLD, .failed = !can_await || !thread_is_harmless()};
    relay_agree(&vote);
    if (vote.failed)
        return false;
    __atomic_store_n(&node->has_writer, true, __ATOMIC_RELEASE);
    left_ns = monotonic_ns();
    if (image->rank == 0 && environment_freeze()) /* MPI_Finalize unsets variables */
        own_thread_start(work_in_thread, END_STACK_BYTES);
    return true;
}

static Outcome outcome_so_far(void) { return __atomic_load_n(&node->outcome, __ATOMIC_ACQUIRE); }

/* After an error in the vote, rank 0 may not have begun. */
static Outcome await_rank_0(void) {
    for (uint64_t started = monotonic_ns(); node_is_writing(); nap_since(started))
        if (__atomic_load_n(&node->withdrawn, __ATOMIC_ACQUIRE) || node_has_lost(seat_of(0)))
            return node->cleaned_up ? WRITTEN : NOT_GATHERED;
    return outcome_so_far();
}

Outcome background_await(void) {
    if (image->rank)
        return await_rank_0();
    __atomic_store_n(&returned_ns, monotonic_ns(), __ATOMIC_RELAXED);
    if (take_work()) {
        own_thread_abandon();
        with_neutral_state(write_profile);
    } else {
        own_thread_join();
    }
    return outcome_so_far();
}
