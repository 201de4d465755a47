#include "pmpi/run/run.h"

#include "base/log.h"
#include "base/process.h"
#include "base/settings.h"
#include "pmpi/run/delivery.h"
#include "pmpi/run/fallback.h"
#include "pmpi/run/reduction.h"
#include "record/job/directory.h"
#include "record/job/roll_call.h"
#include "record/job/snapshot.h"
#include "record/regions/regions.h"
#include "record/run/ending.h"
#include "record/run/facts.h"
#include "record/run/usage.h"
#include "record/run/watcher.h"
#include "record/stacks/stacks.h"

#include <pthread.h>
#include <unistd.h>

/* If other nodes are slower than this to show themselves, the snapshots give the same profile. */
#define ROLL_CALL_NS (NS_PER_SECOND / 2)

static enum { IDLE, PREPARED, STARTED, FINISHED, OVER } stage;
static Call *finalize_call;
static bool merges_snapshots;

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
    void *memory = node_join(cap + STORE_RESERVE);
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
    char sentence[512];
    if (trouble) {
        JOIN(sentence, "Call paths have only their last frame, without libunwind: ", trouble);
        complain(sentence);
        NOTE_ONCE("Call paths have only their last frame, because libunwind could not be loaded.");
    }
}

bool run_prepare(void) {
    if (stage != IDLE)
        return run_is_active();
    KEEP_ERRNO;
    stage = OVER;
    settings_check(complain);
    clock_choose();
    if (!open_image()) {
        complain("no memory for the tables; the job runs without the profiler");
        return false;
    }
    pthread_atfork(NULL, NULL, leave_to_parent);
    if (!watcher_start())
        NOTE_ONCE("A thread could not be started, so some ranks have no timeline.");
    load_unwinder();
    recorders_start(sizeof(MPI_Request));
    stage = PREPARED;
    __atomic_add_fetch(&image->cost_other, clock_now() - image->started.ticks, __ATOMIC_RELAXED);
    return true;
}

/* The first rank saves what there is at once, so that the directory is never empty; the last
 * makes it whole. */
static void open_output(bool spawned) {
    node->world_size = image->world_size;
    output_choose(spawned);
    uint32_t started = __atomic_add_fetch(&node->ranks_started, 1, __ATOMIC_ACQ_REL);
    if (started == 1 || started == node_ranks())
        snapshot_now();
}

static void record_facts(void) {
    enum { LONGEST_OF_ANY_MPI = 8192 };
    char version[LONGEST_OF_ANY_MPI] = "";
    int length;
    REAL(MPI_Get_library_version)(version, &length);
    facts_record(version);
}

void run_start(MPI_Group world, bool spawned) {
    peers_open(world);
    if (stage != PREPARED)
        return;
    int rank = -1, size = 0;
    REAL(MPI_Group_rank)(world, &rank);
    REAL(MPI_Group_size)(world, &size);
    cells_open(size);
    record_facts();
    image->flags |= spawned ? IMAGE_SPAWNED : 0;
    image->world_size = size;
    image->rank = rank;
    open_output(spawned);
    usage_restart_queue();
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
    stage = FINISHED;
    recorders_pause(false);
    recorders_stop();
    regions_end_all();
    report_path_check();
}

static void seal_image(ClockReading end) {
    watcher_stop();
    ending_averted();
    usage_update();
    usage_end_timeline(end.ticks);
    image->updated = end;
    image->end_code = 0;
    __atomic_store_n(&image->state, RANK_FINALIZED, __ATOMIC_RELEASE);
}

/* The node's last rank to finish writes the snapshot, and may merge them all later. */
static void leave_to_snapshots(void) {
    if (__atomic_add_fetch(&node->ranks_finished, 1, __ATOMIC_ACQ_REL) == node_ranks())
        merges_snapshots = snapshot_now();
}

static void finish(void) {
    Call *call = finalize_call;
    stop_recording();
    if (call) {
        call->previous = call->own->thread.path;
        call->key.region &= ~(Ref)REGION_PAUSED;
        call->started = clock_now();
        call_start(call);
    }
    ClockReading arrived = clock_reading();
    bool together = roll_call_all_present(ROLL_CALL_NS) && reduction_meet();
    /* Time spent looking in vain for other ranks is not part of the run. */
    ClockReading end = together ? clock_reading() : arrived;
    if (call) {
        call->ended = end.ticks;
        call_end(call);
    }
    seal_image(end);
    if (together && reduction_run())
        ending_disarm();
    else
        leave_to_snapshots();
}

void run_finish(Call *finalize) {
    finalize_call = finalize;
    if (stage == STARTED)
        with_neutral_state(finish);
}

void run_close(void) {
    KEEP_ERRNO;
    if (stage == STARTED) {
        stop_recording();
        seal_image(clock_reading());
        leave_to_snapshots();
    }
    if (stage != FINISHED)
        return;
    stage = OVER;
    ending_disarm();
    if (merges_snapshots)
        with_neutral_state(deliver_from_snapshots);
}
