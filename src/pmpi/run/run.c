#include "pmpi/run/run.h"

#include "base/log.h"
#include "base/process.h"
#include "base/settings.h"
#include "pmpi/handles/requests.h"
#include "pmpi/run/apart.h"
#include "pmpi/run/background.h"
#include "pmpi/run/fallback.h"
#include "pmpi/run/reduction.h"
#include "pmpi/run/relay.h"
#include "pmpi/run/roll_call.h"
#include "record/binding/placement.h"
#include "record/counters/counters.h"
#include "record/front.h"
#include "record/image_memory.h"
#include "record/job/directory.h"
#include "record/regions/regions.h"
#include "record/run/ending.h"
#include "record/run/facts.h"
#include "record/run/usage.h"
#include "record/run/watcher.h"
#include "record/samples/sampler.h"
#include "record/stacks/stacks.h"
#include "record/stacks/tools.h"
#include "record/trace.h"

#include <pthread.h>
#include <unistd.h>

static enum { IDLE, PREPARED, STARTED, FINISHED, OVER } stage;
static Call *finalize_call;
static Outcome outcome = NOT_GATHERED;

bool run_has_begun(void) { return stage != IDLE; }
bool run_is_active(void) { return stage == PREPARED || stage == STARTED; }

static void leave_to_parent(void) {
    stage = OVER;
    recorders_disown();
    ending_disarm();
    node_close_socket();
}

static void complain(const char *sentence) {
    if (launched_rank() == 0)
        SAY(sentence);
}

static bool open_image(void) {
    enum { MOST_BYTES = INT32_MAX };
    size_t cap = (setting_number(SETTING_MEMORY) << 20) + trace_allowance();
    cap = cap < MOST_BYTES ? cap : MOST_BYTES;
    void *memory = image_memory_open(cap + STORE_RESERVE);
    if (!memory)
        return false;
    store_open(memory, cap);
    image->rank = -1;
    image->pid = getpid();
    image->state = RANK_RUNNING;
    image->flags = clock_counts_cycles ? IMAGE_CYCLE_COUNTER : 0;
    usage_start();
    return true;
}

static void load_unwinder(void) {
    const char *trouble = stacks_open();
    tools_open();
    char sentence[512];
    if (trouble) {
        JOIN(sentence, "Call paths have only their last frame, without libunwind: ", trouble);
        complain(sentence);
        NOTE_ONCE("Call paths have only their last frame, because libunwind could not be loaded.");
    }
}

static void prepare(void) {
    KEEP_ERRNO;
    stage = OVER;
    settings_check(complain);
    clock_choose();
    if (!open_image()) {
        complain("no memory for the tables; the job runs without the profiler");
        return;
    }
    pthread_atfork(NULL, NULL, leave_to_parent);
    load_unwinder();
    background_prepare();
    recorders_start(sizeof(MPI_Request));
    stage = PREPARED;
    store_add_cost(clock_now() - image->started.ticks);
}

bool run_prepare(void) {
    if (stage == IDLE)
        with_ample_stack(prepare);
    return run_is_active();
}

static void record_facts(void) {
    enum { LONGEST_OF_ANY_MPI = 8192 };
    char version[LONGEST_OF_ANY_MPI] = "";
    int length;
    REAL(MPI_Get_library_version)(version, &length);
    facts_record(version);
}

void run_start(MPI_Group world, bool spawned, bool has_world) {
    peers_open(world);
    if (stage == STARTED && has_world)
        roll_call_take();
    if (stage != PREPARED)
        return;
    int rank = -1, size = 0;
    REAL(MPI_Group_rank)(world, &rank);
    REAL(MPI_Group_size)(world, &size);
    cells_open(size);
    record_facts();
    if (rank == 0)
        facts_record_user();
    image->flags |= spawned ? IMAGE_SPAWNED : 0;
    image->world_size = size;
    image->rank = rank;
    if (has_world)
        roll_call_take();
    else
        roll_call_attend();
    usage_restart_queue();
    store_add_cost(ticks_in(front->loading_ns));
    stage = STARTED;
    ending_arm();
}

static void report_path_check(void) {
    uint64_t checked = 0, differing = 0;
    for (const Recorder *each = recorders_first(); each; each = each->next) {
        checked += each->paths_checked;
        differing += each->paths_differing;
    }
    if (checked)
        SAY("checked ", decimal((int64_t)checked).text,
            " call paths against libunwind: ", decimal((int64_t)differing).text, " differ");
}

static void stop_recording(void) {
    Ticks began = clock_now();
    stage = FINISHED;
    counters_stop();
    sampler_stop();
    recorders_pause(false);
    recorders_stop();
    regions_end_all();
    report_path_check();
    store_add_cost(clock_now() - began);
}

static void seal_image(ClockReading end) {
    watcher_stop();
    placement_stop();
    sampler_seal();
    ending_averted();
    usage_update();
    usage_end_timeline(end.ticks);
    image->updated = end;
    image->end_code = 0;
    __atomic_store_n(&image->state, RANK_FINALIZED, __ATOMIC_RELEASE);
}

/* The ranks' clocks may be on either side of the limit, so rank 0's decides. */
static bool agree_to_skip(void) {
    return node->keep_after_ns &&
           relay_await_root(&(Relay){.comm = MPI_COMM_WORLD}, job_is_short());
}

static Outcome skip_profile(void) {
    if (own_seat == node->seats)
        output_discard();
    return SKIPPED;
}

static Outcome make_profile(void) {
    if (agree_to_skip())
        return skip_profile();
    return background_start(finalize_call) ? PENDING : reduction_run();
}

static void settle(Outcome known) {
    outcome = known;
    if (outcome == WRITTEN || outcome == SKIPPED)
        ending_disarm();
    else if (outcome != PENDING)
        fallback_finish();
}

static void finish(void) {
    Call *call = finalize_call;
    stop_recording();
    if (call) {
        requests_book_unseen(call->own);
        call->previous = call->own->thread.path;
        call->key.region &= ~(Ref)REGION_PAUSED;
        call->started = clock_now();
        call_start(call);
    }
    bool together = node_verdict() >= TOGETHER && reduction_meet();
    ClockReading end = clock_reading();
    if (call) {
        call->ended = end.ticks;
        call_end(call);
    }
    seal_image(end);
    settle(together ? make_profile() : NOT_GATHERED);
}

void run_finish(Call *finalize) {
    finalize_call = finalize;
    if (stage == STARTED)
        with_neutral_state(finish);
}

static void await_profile(void) {
    KEEP_ERRNO;
    settle(background_await());
}

void run_await_profile(void) {
    if (stage == FINISHED && outcome == PENDING)
        with_ample_stack(await_profile);
}

static void close_run(void) {
    KEEP_ERRNO;
    if (stage == STARTED) {
        stop_recording();
        seal_image(clock_reading());
        fallback_finish();
    }
    if (stage != FINISHED)
        return;
    stage = OVER;
    ending_disarm();
    if (outcome == NOT_GATHERED)
        fallback_deliver();
}

void run_close(void) { with_ample_stack(close_run); }
