#include "report/model/samples.h"

#include "report/model/sites.h"

#include <math.h>
#include <stdlib.h>

typedef struct {
    bool calls, is_ever_busy;
    bool leads; /* it started MPI or communicates, so the rank's run is its own */
    double counted_ns;
} ThreadLife;

/* The samples of one routine, on one thread or on all. */
typedef struct {
    double time_ns, samples;
    double squares; /* on all: of each thread's time, less what chance adds to that */
    double lead_ns; /* on all: the most time of any thread that leads */
    Id all;         /* on one: the team of all, plus one */
} Team;

typedef struct {
    const Profile *profile;
    Index thread_ids, team_ids;
    VEC(ThreadLife) threads;
    VEC(Team) teams;
    Places places;
} Weighing;

static bool sample_is_busy(const Profile *profile, const Sample *sample) {
    Activity activity = path_activity(profile, sample->path);
    return activity != ACTIVITY_IDLE && activity != ACTIVITY_BLOCKED;
}

static ThreadLife *life_of(Weighing *weighing, uint32_t thread) {
    return VEC_FOR_KEY(weighing->threads, weighing->thread_ids, thread);
}

static Team *team_of(Weighing *weighing, const Sample *sample, Id thread) {
    const Profile *profile = weighing->profile;
    const Site *site = &profile->sites.items[profile->paths.items[sample->path].site];
    uintptr_t key[] = {(uintptr_t)site->routine, thread};
    return VEC_FOR_KEY(weighing->teams, weighing->team_ids, key);
}

static void survey_threads(Weighing *weighing, const RankDetail *detail) {
    *life_of(weighing, 0) = (ThreadLife){.calls = true, .leads = true};
    VEC_EACH (cell, detail->cells) {
        ThreadLife *life = life_of(weighing, cell->key.thread);
        life->calls = true;
        life->leads |= cell->compute_weight > 0;
    }
    VEC_EACH (sample, detail->samples)
        life_of(weighing, sample->thread)->is_ever_busy |=
            sample->samples && sample_is_busy(weighing->profile, sample);
}

static bool is_in_own_code(Weighing *weighing, const Sample *sample) {
    path_places(weighing->profile, sample->path, &weighing->places);
    VEC_EACH (place, weighing->places)
        if (weighing->profile->places.items[*place].layer == LAYER_USER)
            return true;
    return false;
}

/* A helper that spins in its runtime, or works for a BLAS call, adds nothing to what the leading
 * thread shows meanwhile. */
static void choose_samples(Weighing *weighing, RankDetail *detail) {
    VEC_EACH (sample, detail->samples) {
        ThreadLife *life = life_of(weighing, sample->thread);
        sample->is_dormant = !life->calls && !life->is_ever_busy;
        sample->weight =
            life->leads || (!sample->is_dormant && sample_is_busy(weighing->profile, sample) &&
                            is_in_own_code(weighing, sample));
        if (!sample->weight)
            continue;
        life->counted_ns += (double)sample->time_ns;
        const Team *all = team_of(weighing, sample, NO_ID);
        Id number = (Id)(all - weighing->teams.items);
        Team *own = team_of(weighing, sample, sample->thread);
        *own = (Team){own->time_ns + (double)sample->time_ns,
                      own->samples + (double)sample->samples, .all = number + 1};
        if (life->leads)
            weighing->teams.items[number].lead_ns =
                fmax(weighing->teams.items[number].lead_ns, own->time_ns);
    }
}

/* A routine's threads number (sum of their times)^2 / (sum of their squared times): eight if eight
 * share it evenly, and one if one does nearly all of it. But it lasts at least as long as a leading
 * thread is in it. */
static double part_in_run(const Team *all) {
    double side_by_side = ratio(all->squares, all->time_ns * all->time_ns * (1 - 1 / all->samples));
    return fmin(1, fmax(side_by_side, ratio(all->lead_ns, all->time_ns)));
}

static void share_routines(Weighing *weighing, RankDetail *detail) {
    VEC_EACH (own, weighing->teams) {
        if (!own->all)
            continue;
        Team *all = &weighing->teams.items[own->all - 1];
        all->time_ns += own->time_ns;
        all->samples += own->samples;
        all->squares += own->time_ns * own->time_ns * (1 - 1 / fmax(1, own->samples));
    }
    double fewest = 1 / (double)weighing->threads.count;
    VEC_EACH (sample, detail->samples) {
        const Team *all = sample->weight ? team_of(weighing, sample, NO_ID) : NULL;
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
    survey_threads(&weighing, detail);
    choose_samples(&weighing, detail);
    share_routines(&weighing, detail);
    fit_run(&weighing, detail);
    index_free(&weighing.thread_ids);
    index_free(&weighing.team_ids);
    free(weighing.threads.items);
    free(weighing.teams.items);
    free(weighing.places.items);
}

void samples_weigh(const Profile *profile, RankDetail *detail) {
    bool has_others = rank_of(profile, detail)->threads > 1;
    VEC_EACH (sample, detail->samples) {
        sample->weight = 1;
        sample->is_dormant = false;
        has_others |= sample->thread != 0;
    }
    if (has_others && profile->sites.count)
        weigh_by_thread(profile, detail);
    cut_to_run(rank_of(profile, detail), detail);
}
