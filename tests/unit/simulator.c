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
                                           .last_path = NO_ID,
                                           .region = NO_ID,
                                           .totals.resident_bytes = 100 << 20};
    }
    return job;
}

static Id frame_at(Profile *profile, const char *function, uint32_t line) {
    Id id = profile_frame(
        profile, (Frame){.module = profile_module(profile, "/bin/model", ""), .offset = line});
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

void compute(Simulation *job, int32_t rank, double ns) { job->ranks[rank].now_ns += ns; }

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
    double before = rank->now_ns - rank->left_ns, wait = fmax(0, ready_ns - rank->now_ns);
    uint64_t time = (uint64_t)(wait + transfer_ns);
    bool sends = bytes && path_leaf(job->profile, path)->kind != KIND_RECEIVE;
    Cell *cell = cell_for(job, rank, path, bytes);
    Id from = before > 0.5 * ratio(cell->compute_ns, cell->calls) || !cell->calls
                  ? rank->last_path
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
    job->waited_ns += wait;
    rank->left_ns = rank->now_ns += (double)time;
    rank->last_path = path;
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

Summary *finish(Simulation *job) {
    collective(job, job->size, call_site(job, "MPI_Finalize", KIND_FINALIZE, "stop", 999), 0, 1000);
    for (int32_t i = 0; i < job->size; i++) {
        Rank *rank = &job->profile->ranks.items[i];
        rank->wall_ns = (uint64_t)job->ranks[i].now_ns + rank->init_ns;
        rank->user_ns = rank->wall_ns - rank->runqueue_ns;
        rank->mpi_ns = job->ranks[i].totals.mpi_ns;
        waiting_add_evidence(job->profile, &job->ranks[i].detail, job->ranks[i].detail.cells.count);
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
