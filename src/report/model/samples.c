#include "report/model/samples.h"

#include "report/model/openmp.h"
#include "report/model/teams.h"

#include <math.h>
#include <stdlib.h>

static const double WORKING = 0.05; /* of the run */

typedef struct {
    bool calls, is_ever_awake, is_in_team;
    bool leads; /* it started MPI or communicates, so the rank's run is its own */
    double counted_ns, busy_ns;
} ThreadLife;

/* The samples of one routine, on one thread or on all. */
typedef struct {
    double time_ns, samples;
    double squares; /* on all: of each thread's time, less what chance adds to that */
    double lead_ns; /* on all: the most time of any thread that leads */
    Id all;         /* on one: the crew of all, plus one */
} Crew;

typedef struct {
    const Profile *profile;
    Index thread_ids, crew_ids;
    VEC(ThreadLife) threads;
    VEC(Crew) crews;
} Weighing;

static bool sample_is_busy(const Profile *profile, const Sample *sample) {
    Activity activity = path_activity(profile, sample->path);
    return activity != ACTIVITY_IDLE && activity != ACTIVITY_BLOCKED;
}

static ThreadLife *life_of(Weighing *weighing, uint32_t thread) {
    return VEC_FOR_KEY(weighing->threads, weighing->thread_ids, thread);
}

static Id own_place_of(const Profile *profile, const Sample *sample) {
    return own_place_under(profile, profile->paths.items[sample->path].stack);
}

static const char *routine_of(const Profile *profile, const Sample *sample) {
    Id place = own_place_of(profile, sample);
    return place == NO_ID ? profile->sites.items[profile->paths.items[sample->path].site].routine
                          : profile->places.items[place].routine;
}

static Crew *crew_of(Weighing *weighing, const Sample *sample, Id thread) {
    uintptr_t key[] = {(uintptr_t)routine_of(weighing->profile, sample), thread};
    return VEC_FOR_KEY(weighing->crews, weighing->crew_ids, key);
}

static void survey_threads(Weighing *weighing, const RankDetail *detail) {
    *life_of(weighing, 0) = (ThreadLife){.calls = true, .leads = true};
    VEC_EACH (cell, detail->cells) {
        ThreadLife *life = life_of(weighing, cell->key.thread);
        life->calls = true;
        life->leads |= cell->compute_weight > 0;
    }
    VEC_EACH (sample, detail->samples) {
        ThreadLife *life = life_of(weighing, sample->thread);
        bool is_busy = sample_is_busy(weighing->profile, sample);
        bool spins =
            sample->cpu_ns && path_activity(weighing->profile, sample->path) == ACTIVITY_IDLE;
        life->is_ever_awake |= sample->samples && (is_busy || spins);
        life->is_in_team |= sample->role != ROLE_NONE;
        life->busy_ns += is_busy ? (double)sample->time_ns : 0;
    }
}

static uint32_t count_working_threads(const Weighing *weighing, const RankDetail *detail) {
    double least_ns = WORKING * (double)rank_run_ns(rank_of(weighing->profile, detail));
    uint32_t count = detail->team.threads;
    VEC_EACH (life, weighing->threads)
        count += !life->is_in_team && life->busy_ns >= least_ns;
    return count ? count : 1;
}

/* A helper that spins in its runtime, or works for a BLAS call, adds nothing to what the leading
 * thread shows meanwhile. */
static bool counts_for_rank(const Profile *profile, const ThreadLife *life, const Sample *sample) {
    if (sample->role == ROLE_WORKER && path_activity(profile, sample->path) == ACTIVITY_IDLE)
        return false;
    return life->leads || (!sample->is_dormant && sample_is_busy(profile, sample) &&
                           own_place_of(profile, sample) != NO_ID);
}

static void choose_samples(Weighing *weighing, RankDetail *detail) {
    VEC_EACH (sample, detail->samples) {
        ThreadLife *life = life_of(weighing, sample->thread);
        sample->is_dormant = !life->calls && !life->is_ever_awake && !life->is_in_team;
        sample->weight = counts_for_rank(weighing->profile, life, sample);
        if (!sample->weight)
            continue;
        life->counted_ns += (double)sample->time_ns;
        const Crew *all = crew_of(weighing, sample, NO_ID);
        Id number = (Id)(all - weighing->crews.items);
        Crew *own = crew_of(weighing, sample, sample->thread);
        *own = (Crew){own->time_ns + (double)sample->time_ns,
                      own->samples + (double)sample->samples, .all = number + 1};
        if (life->leads)
            weighing->crews.items[number].lead_ns =
                fmax(weighing->crews.items[number].lead_ns, own->time_ns);
    }
}

/* A routine's threads number (sum of their times)^2 / (sum of their squared times): eight if eight
 * share it evenly, and one if one does nearly all of it. But it lasts at least as long as a leading
 * thread is in it. */
static double part_in_run(const Crew *all) {
    double side_by_side = ratio(all->squares, all->time_ns * all->time_ns * (1 - 1 / all->samples));
    return fmin(1, fmax(side_by_side, ratio(all->lead_ns, all->time_ns)));
}

static void share_routines(Weighing *weighing, RankDetail *detail) {
    VEC_EACH (own, weighing->crews) {
        if (!own->all)
            continue;
        Crew *all = &weighing->crews.items[own->all - 1];
        all->time_ns += own->time_ns;
        all->samples += own->samples;
        all->squares += own->time_ns * own->time_ns * (1 - 1 / fmax(1, own->samples));
    }
    double fewest = 1 / (double)weighing->threads.count;
    VEC_EACH (sample, detail->samples) {
        const Crew *all = sample->weight ? crew_of(weighing, sample, NO_ID) : NULL;
        if (all && all->samples > 1)
            sample->weight = (float)fmax(fewest, part_in_run(all));
    }
}

/* Different routines overlap too, so the weights shrink until the times fit the run. Sleep goes
 * first: a thread that sleeps while others work is waiting for them. Where several threads call
 * MPI, one's time outside it may be another's inside, which is counted already. */
static void fit_run(const Weighing *weighing, RankDetail *detail) {
    const Profile *profile = weighing->profile;
    const Rank *rank = rank_of(profile, detail);
    double room_ns = (double)less_by(rank_run_ns(rank), detail->in_mpi_ns);
    VEC_EACH (life, weighing->threads)
        room_ns = fmax(room_ns, rank->threads > 1 ? 0 : life->counted_ns);
    double busy_ns = 0, asleep_ns = 0;
    VEC_EACH (sample, detail->samples)
        *(sample_is_busy(profile, sample) ? &busy_ns : &asleep_ns) +=
            sample->weight * (double)sample->time_ns;
    double busy = fmin(1, ratio(room_ns, busy_ns));
    double asleep = fmin(1, ratio(fmax(0, room_ns - busy_ns), asleep_ns));
    VEC_EACH (sample, detail->samples)
        sample->weight *= (float)(sample_is_busy(profile, sample) ? busy : asleep);
}

/* A rank that was cut short may have been sampled after the last reading of its clock. */
static void cut_to_run(const Rank *rank, RankDetail *detail) {
    double sampled_ns = 0, run_ns = (double)rank_run_ns(rank);
    VEC_EACH (sample, detail->samples)
        sampled_ns += sample->weight * (double)sample->time_ns;
    if (sampled_ns > run_ns && rank->state != RANK_FINALIZED)
        VEC_EACH (sample, detail->samples)
            sample->weight *= (float)(fmax(0, run_ns - (double)detail->in_mpi_ns) / sampled_ns);
}

static void weigh_by_thread(const Profile *profile, RankDetail *detail) {
    Weighing weighing = {.profile = profile};
    team_find(profile, detail);
    survey_threads(&weighing, detail);
    detail->working_threads = count_working_threads(&weighing, detail);
    choose_samples(&weighing, detail);
    share_routines(&weighing, detail);
    fit_run(&weighing, detail);
    index_free(&weighing.thread_ids);
    index_free(&weighing.crew_ids);
    free(weighing.threads.items);
    free(weighing.crews.items);
}

void samples_weigh(const Profile *profile, RankDetail *detail) {
    bool has_others = rank_of(profile, detail)->threads > 1;
    VEC_EACH (sample, detail->samples) {
        sample->weight = 1;
        sample->is_dormant = false;
        sample->role = ROLE_NONE;
        has_others |= sample->thread != 0;
    }
    detail->team = (RankTeam){0};
    detail->working_threads = 1;
    if (has_others && profile->sites.count)
        weigh_by_thread(profile, detail);
    cut_to_run(rank_of(profile, detail), detail);
}
