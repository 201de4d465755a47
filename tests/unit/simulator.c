#include "simulator.h"

#include "report/model/sites.h"
#include "report/model/waiting.h"

#include <math.h>
#include <stdlib.h>

static bool scan(Profile *profile, void *state, RankVisitor *visit, void *context) {
    Simulation *job = state;
    for (size_t rank = 0; rank < profile->ranks.count; rank++)
        visit(context, &job->ranks[rank].detail);
    return true;
}

Simulation *simulate(int32_t size) {
    Simulation *job = allocate(1, sizeof *job);
    Profile *profile = job->profile = profile_new();
    job->size = size;
    job->sample_ns = 10 * MILLISECONDS;
    job->dice = (Random){check_seed()};
    job->ranks = allocate((size_t)size, sizeof *job->ranks);
    Id everyone = profile_group(profile, &(RankRun){0, 1, size}, 1);
    job->world = profile_comm(profile, everyone, NO_ID, 0);
    profile->source = (DetailSource){.scan = scan, .state = job};
    const char *program = profile_text(profile, "model");
    for (int32_t rank = 0; rank < size; rank++) {
        char *host = format_text("node%d", rank / 4);
        Id node = profile_node(profile, host);
        free(host);
        *VEC_ADD(profile->ranks) = (Rank){.state = RANK_FINALIZED,
                                          .node = node,
                                          .program = program,
                                          .command = program,
                                          .cpus = profile_text(profile, "0-3"),
                                          .threads = 1};
        job->ranks[rank] = (SimulatedRank){.detail.rank = rank,
                                           .own.last_path = NO_ID,
                                           .region = NO_ID,
                                           .totals.resident_bytes = 100 << 20};
    }
    return job;
}

static Id frame_at(Profile *profile, const char *function, uint32_t line) {
    Id module = profile_module(profile, strncmp(function, "lib", 3) ? "/bin/model" : function, "");
    Id id = profile_frame(profile, (Frame){.module = module, .offset = line});
    profile->frames.items[id].first_symbol = (Id)profile->symbols.count;
    profile->frames.items[id].symbol_count = 1;
    Symbol symbol = {profile_text(profile, function), profile_text(profile, "model.F90"), line};
    *VEC_ADD(profile->symbols) = symbol;
    return id;
}

Id call_site(Simulation *job, const char *function, FunctionKind kind, const char *caller,
             uint32_t line) {
    Profile *profile = job->profile;
    Id outer = profile_stack(profile, NO_ID, frame_at(profile, "main", 1));
    Id stack = profile_stack(profile, outer, frame_at(profile, caller, line));
    return profile_path(profile, profile_leaf(profile, function, kind, 0), stack, 0);
}

Id call_through(Simulation *job, const char *function, FunctionKind kind, const char *callers) {
    Profile *profile = job->profile;
    Id stack = profile_stack(profile, NO_ID, frame_at(profile, "main", 1));
    char *copy = format_text("%s", callers), *rest = copy;
    for (const char *name; (name = strsep(&rest, ":"));) {
        uint32_t line = (uint32_t)strtoul(strsep(&rest, ";"), NULL, 10);
        stack = profile_stack(profile, stack, frame_at(profile, name, line));
    }
    free(copy);
    return profile_path(profile, profile_leaf(profile, function, kind, 0), stack, 0);
}

void compute(Simulation *job, int32_t rank, double ns) { job->ranks[rank].now_ns += ns; }

Id routine(Simulation *job, const char *names, Activity activity) {
    Profile *profile = job->profile;
    Id stack = profile_stack(profile, NO_ID, frame_at(profile, "main", 1));
    char *copy = format_text("%s", names), *rest = copy;
    for (const char *name; (name = strsep(&rest, ";"));)
        stack = profile_stack(
            profile, stack, frame_at(profile, name, 1000 + hash_bytes(name, strlen(name)) % 9000));
    free(copy);
    profile->flags |= IMAGE_SAMPLED;
    return profile_path(profile, profile_activity(profile, activity), stack, 0);
}

static double next_sample_ns(Simulation *job) {
    return job->sample_ns * (0.5 + (double)random_below(&job->dice, 1000) / 999);
}

void spend(Simulation *job, int32_t index, Id path, double ns) {
    SimulatedRank *rank = &job->ranks[index];
    SimulatedThread *own = &rank->own;
    if (!own->until_sample_ns)
        own->until_sample_ns = job->sample_ns * (double)(1 + random_below(&job->dice, 1000)) / 1000;
    uint64_t count = 0;
    for (own->until_sample_ns -= ns; own->until_sample_ns <= 0; count++)
        own->until_sample_ns += next_sample_ns(job);
    if (count)
        *VEC_ADD(own->open) = (Sample){path,
                                       NO_ID,
                                       rank->region,
                                       rank->thread,
                                       .time_ns = count * (uint64_t)job->sample_ns,
                                       .samples = count};
    rank->now_ns += ns;
}

static void book(SimulatedRank *rank, const Sample *more) {
    uint32_t key[] = {more->path,   more->before, more->region,
                      more->thread, more->span,   more->waited};
    Sample *sum = VEC_FOR_KEY(rank->detail.samples, rank->sample_keys, key), earlier = *sum;
    *sum = *more;
    sum->time_ns += earlier.time_ns;
    sum->samples += earlier.samples;
    sum->cpu_ns = sum->time_ns;
    sum->passes += earlier.passes;
}

static void end_burst(SimulatedRank *rank, SimulatedThread *thread) {
    uint64_t span_ns = (uint64_t)(thread->compute_ns + thread->waited_ns);
    VEC_EACH (sample, thread->in_burst) {
        sample->span = span_bin(span_ns);
        sample->waited = waited_bin((uint64_t)thread->waited_ns, span_ns);
        sample->passes = passes_in(sample->time_ns, (uint64_t)thread->compute_ns);
        book(rank, sample);
    }
    thread->in_burst.count = 0;
}

static void follow_call(SimulatedRank *rank, Id path, bool can_wait, double ns) {
    SimulatedThread *own = &rank->own;
    if (own->open.count || rank->now_ns - own->left_ns > own->compute_ns / BURST_GAP_PART)
        end_burst(rank, own);
    if (can_wait && own->open.count) {
        VEC_EACH (sample, own->open) {
            sample->before = path;
            *VEC_ADD(own->in_burst) = *sample;
        }
        own->open.count = 0;
        own->compute_ns = rank->now_ns - own->pass_began_ns;
        own->waited_ns = 0;
    }
    own->waited_ns += ns;
    own->pass_began_ns = can_wait ? rank->now_ns + ns : own->pass_began_ns;
}

void switch_thread(Simulation *job, int32_t index, uint32_t thread, double from_ns) {
    SimulatedRank *rank = &job->ranks[index];
    while (rank->threads.count <= thread || rank->threads.count <= rank->thread)
        *VEC_ADD(rank->threads) =
            (SimulatedThread){.left_ns = from_ns, .last_path = NO_ID, .pass_began_ns = from_ns};
    rank->own.paused_at_ns = rank->now_ns;
    rank->threads.items[rank->thread] = rank->own;
    rank->own = rank->threads.items[rank->thread = thread];
    rank->now_ns = fmax(rank->own.paused_at_ns, from_ns);
}

void join_threads(Simulation *job, int32_t rank) {
    double last_ns = job->ranks[rank].now_ns;
    VEC_EACH (thread, job->ranks[rank].threads)
        last_ns = fmax(last_ns, thread->paused_at_ns);
    switch_thread(job, rank, 0, last_ns);
}

static Cell *cell_for(const Simulation *job, SimulatedRank *rank, Id path, uint64_t bytes) {
    uint32_t size = bytes ? size_bin(bytes) : SIZE_NONE;
    VEC_EACH (cell, rank->detail.cells)
        if (cell->key.path == path && cell->key.size == size && cell->key.thread == rank->thread &&
            cell->key.region == rank->region)
            return cell;
    Cell *cell = VEC_ADD(rank->detail.cells);
    cell->key = (CellKey){path, NO_ID, job->world, rank->region, PARTNER_NONE, size, rank->thread};
    return cell;
}

void call(Simulation *job, int32_t index, Id path, uint64_t bytes, double ready_ns,
          double transfer_ns) {
    SimulatedRank *rank = &job->ranks[index];
    double before = rank->now_ns - rank->own.left_ns, wait = fmax(0, ready_ns - rank->now_ns);
    uint64_t time = (uint64_t)(wait + transfer_ns);
    bool sends = bytes && path_leaf(job->profile, path)->kind != KIND_RECEIVE;
    Cell *cell = cell_for(job, rank, path, bytes);
    Id from = before > 0.5 * ratio(cell->compute_ns, cell->calls) || !cell->calls
                  ? rank->own.last_path
                  : cell->compute_from;
    cell_add(cell, &(Cell){.calls = 1,
                           .time_ns = time,
                           .shortest_ns = time,
                           .longest_ns = time,
                           .messages_sent = sends,
                           .bytes_sent = sends * bytes,
                           .compute_ns = (uint64_t)before,
                           .compute_squares = before * before});
    cell->compute_from = from;
    follow_call(rank, path, kind_can_wait(path_leaf(job->profile, path)->kind), (double)time);
    job->waited_ns += wait;
    rank->own.left_ns = rank->now_ns += (double)time;
    rank->own.last_path = path;
    rank->totals.calls++;
    rank->totals.mpi_ns += time;
    rank->totals.bytes_sent += sends * bytes;
}

void collective(Simulation *job, int32_t count, Id path, uint64_t bytes, double transfer_ns) {
    double last = 0;
    for (int32_t rank = 0; rank < count; rank++)
        last = fmax(last, job->ranks[rank].now_ns);
    for (int32_t rank = 0; rank < count; rank++)
        call(job, rank, path, bytes, last, transfer_ns);
}

void exchange(Simulation *job, Id path, uint64_t bytes, double transfer_ns) {
    double left = job->ranks[job->size - 1].now_ns, first = job->ranks[0].now_ns;
    for (int32_t rank = 0; rank < job->size; rank++) {
        double own = job->ranks[rank].now_ns;
        double right = rank + 1 < job->size ? job->ranks[rank + 1].now_ns : first;
        call(job, rank, path, bytes, fmax(left, right), transfer_ns);
        left = own;
    }
}

void take_readings(Simulation *job) {
    for (SimulatedRank *rank = job->ranks; rank < job->ranks + job->size; rank++) {
        rank->totals.at_ns = (uint64_t)rank->now_ns;
        *VEC_ADD(rank->detail.readings) = rank->totals;
    }
}

static void end_threads(Simulation *job, int32_t index) {
    SimulatedRank *rank = &job->ranks[index];
    join_threads(job, index);
    uint32_t callers = 0;
    VEC_EACH (thread, rank->threads) {
        end_burst(rank, thread);
        VEC_EACH (sample, thread->open)
            book(rank, sample);
        callers += thread->last_path != NO_ID;
        free(thread->open.items);
        free(thread->in_burst.items);
    }
    job->profile->ranks.items[index].threads = callers;
    free(rank->threads.items);
    index_free(&rank->sample_keys);
}

Summary *finish(Simulation *job) {
    for (int32_t rank = 0; rank < job->size; rank++)
        join_threads(job, rank);
    collective(job, job->size, call_site(job, "MPI_Finalize", KIND_FINALIZE, "stop", 999), 0, 1000);
    return cut_short(job);
}

Summary *cut_short(Simulation *job) {
    for (int32_t i = 0; i < job->size; i++) {
        end_threads(job, i);
        Rank *rank = &job->profile->ranks.items[i];
        rank->wall_ns = (uint64_t)job->ranks[i].now_ns + rank->init_ns;
        rank->user_ns = rank->wall_ns - rank->runqueue_ns;
        rank->mpi_ns = job->ranks[i].totals.mpi_ns;
        rank->calls = job->ranks[i].totals.calls;
        waiting_add_evidence(job->profile, &job->ranks[i].detail,
                             job->ranks[i].detail.cells.count - job->ranks[i].unfinished_cells);
    }
    profile_find_sites(job->profile);
    return summary_of(job->profile);
}

void discard(Simulation *job, Summary *summary) {
    summary_free(summary);
    for (int32_t rank = 0; rank < job->size; rank++)
        rank_detail_free(&job->ranks[rank].detail);
    profile_free(job->profile);
    free(job->ranks);
    free(job);
}

char *printed(const Summary *summary, void (*print)(const Summary *summary, FILE *out)) {
    char *text;
    size_t length;
    FILE *out = open_memstream(&text, &length);
    print(summary, out);
    fclose(out);
    return text;
}
