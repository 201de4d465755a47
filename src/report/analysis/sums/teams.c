#include "report/analysis/sums/teams.h"

#include "report/model/files.h"
#include "report/model/threads.h"

#include <stdlib.h>

/* One thread's samples. Those that do not tell where it was are shared out among those that do. */
typedef struct {
    TeamRole role;
    double placed_ns, unplaced_ns, samples;
    double polling_ns;    /* between polls */
    double poll_waits_ns; /* the part of that which counts as waiting in MPI */
} Member;

typedef struct {
    Id part;
    PartTimes times;
    double workers_ns; /* their part of the work */
    uint32_t threads;  /* that were seen at work */
} Share;

typedef struct {
    Teams *teams;
    const RankDetail *detail;
    double size; /* the threads for each leader */
    Index member_ids, share_ids, pair_ids;
    VEC(Member) members;
    VEC(Share) shares;
    VEC(double) pair_ns; /* by part and thread */
    Share stray;         /* of workers, in a region that is not known */
    double stray_mpi_ns;
} Account;

Teams teams_new(const Profile *profile) {
    Teams teams = {profile, .code = team_parts_new(profile)};
    if (teams.code.parts.count) {
        teams.times = allocate(teams.code.parts.count, sizeof *teams.times);
        teams.path_ns = allocate(profile->paths.count, sizeof *teams.path_ns);
    }
    return teams;
}

void teams_free(Teams *teams) {
    team_parts_free(&teams->code);
    free(teams->times);
    free(teams->path_ns);
}

static Member *member_of(Account *account, uint32_t thread) {
    return VEC_FOR_KEY(account->members, account->member_ids, thread);
}

static Share *share_of(Account *account, Id part) {
    Share *share = VEC_FOR_KEY(account->shares, account->share_ids, part);
    share->part = part;
    return share;
}

static bool is_serial(const Account *account, Id part) {
    return part != NO_ID && account->teams->code.parts.items[part].is_serial;
}

/* Whether the leader's samples, which are added first, would tell how long a worker's region took.
 */
static bool is_known_region(const Account *account, Id part) {
    return part != NO_ID && !is_serial(account, part) &&
           (!account->teams->code.parts.items[part].is_body_only ||
            index_find(&account->share_ids, &part, sizeof part) != NO_ID);
}

static bool is_between_polls(const Profile *profile, const Sample *sample) {
    return sample->before != NO_ID && !sample->span &&
           path_leaf(profile, sample->before)->kind == KIND_POLL;
}

/* A worker that sleeps at no known place is idle, but one that runs there is like any other. */
static bool is_placed(const Account *account, const Sample *sample) {
    if (sample->role == ROLE_LEADER)
        return part_of_path(&account->teams->code, sample->path) != NO_ID;
    return account->teams->profile->paths.items[sample->path].stack != NO_ID;
}

static void survey_members(Account *account) {
    const Profile *profile = account->teams->profile;
    VEC_EACH (sample, account->detail->samples) {
        Member *member = member_of(account, sample->thread);
        member->role = sample->role;
        if (sample->role == ROLE_NONE && path_activity(profile, sample->path) != ACTIVITY_IDLE)
            account->teams->outsiders_ns += (double)sample->cpu_ns;
        member->samples += (double)sample->samples;
        member->polling_ns += is_between_polls(profile, sample) ? (double)sample->time_ns : 0;
        if (is_placed(account, sample))
            member->placed_ns += (double)sample->time_ns;
        else if (sample->role == ROLE_LEADER || sample_needs_core(profile, sample))
            member->unplaced_ns += (double)sample->time_ns;
    }
    VEC_EACH (cell, account->detail->cells)
        member_of(account, cell->key.thread)->poll_waits_ns +=
            (double)less_by(cell->wait_ns, cell->time_ns);
}

static double scale_of(Account *account, const Sample *sample) {
    const Member *member = member_of(account, sample->thread);
    double scale = 1 + ratio(member->unplaced_ns, member->placed_ns);
    if (is_between_polls(account->teams->profile, sample))
        scale *= 1 - fmin(1, ratio(member->poll_waits_ns, member->polling_ns));
    return scale;
}

static void add_work(Account *account, Share *share, const Sample *sample, double scale) {
    bool needs_core = sample_needs_core(account->teams->profile, sample);
    double ns = scale * (double)sample->time_ns;
    double net_ns = needs_core ? fmin(ns, scale * (double)sample->cpu_ns) : ns;
    Id pair[] = {share->part, sample->thread};
    size_t known = account->pair_ns.count;
    double own_ns = *VEC_FOR_KEY(account->pair_ns, account->pair_ids, pair) += net_ns;
    share->threads += account->pair_ns.count > known;
    share->times.work_ns += ns;
    share->times.idle_ns -= ns;
    share->times.net_ns += net_ns;
    share->times.busiest_ns = fmax(share->times.busiest_ns, own_ns);
    share->workers_ns += sample->role == ROLE_WORKER ? ns : 0;
}

static void add_sample(Account *account, const Sample *sample) {
    Teams *teams = account->teams;
    Id part = part_of_path(&teams->code, sample->path);
    double scale = scale_of(account, sample), ns = scale * (double)sample->time_ns;
    bool is_idle = path_activity(teams->profile, sample->path) == ACTIVITY_IDLE;
    if (sample->role == ROLE_LEADER) {
        PartTimes *times = &share_of(account, part)->times;
        times->wall_ns += ns / account->detail->team.leaders;
        times->idle_ns += ns * account->size;
    } else if (!is_known_region(account, part)) {
        if (!is_idle)
            add_work(account, &account->stray, sample, scale);
        return;
    }
    if (!is_idle)
        add_work(account, share_of(account, part), sample, scale);
    if (is_idle != is_serial(account, part))
        teams->path_ns[sample->path] += ns;
}

/* While any thread of a region holds the rank up in MPI, the others' idleness is MPI's loss. */
static void add_call(Account *account, const Cell *cell) {
    TeamRole role = member_of(account, cell->key.thread)->role;
    Id part = part_of_path(&account->teams->code, cell->key.path);
    double in_mpi_ns = cell->time_weight * (double)cell->time_ns;
    if (part == NO_ID || (role == ROLE_WORKER && !is_known_region(account, part))) {
        account->stray_mpi_ns += role == ROLE_WORKER ? in_mpi_ns : 0;
        return;
    }
    double more_ns =
        (role == ROLE_LEADER ? (double)cell->time_ns / account->detail->team.leaders : 0) -
        in_mpi_ns;
    PartTimes *times = &share_of(account, part)->times;
    times->wall_ns += more_ns;
    times->idle_ns += more_ns * account->detail->team.threads;
}

/* What workers did in no known region, they did where there is room for it. */
static void place_strays(Account *account) {
    const PartTimes *stray = &account->stray.times;
    double room_ns = 0;
    VEC_EACH (share, account->shares)
        room_ns += is_serial(account, share->part) ? 0 : fmax(0, share->times.idle_ns);
    VEC_EACH (share, account->shares) {
        if (is_serial(account, share->part))
            continue;
        double part = ratio(fmax(0, share->times.idle_ns), room_ns);
        double work_ns = part * stray->work_ns, mpi_ns = part * account->stray_mpi_ns;
        share->workers_ns += work_ns;
        share->threads += work_ns > 0 ? account->stray.threads : 0;
        share->times.wall_ns -= mpi_ns;
        share->times.work_ns += work_ns;
        share->times.net_ns += part * stray->net_ns;
        share->times.idle_ns -= work_ns + mpi_ns * account->detail->team.threads;
        share->times.busiest_ns = fmax(share->times.busiest_ns, part * stray->busiest_ns);
    }
}

/* Of the part of a measured time that samples of `sample_ns` each have found somewhere. */
static double variance_of(double part_ns, double whole_ns, double sample_ns) {
    return sample_ns * fmax(part_ns, sample_ns) * fmax(0, 1 - ratio(part_ns, whole_ns));
}

#define PART_TIMES(each)                                                                           \
    each(wall_ns) each(work_ns) each(idle_ns) each(saving_ns) each(variance) each(net_ns)          \
        each(busiest_ns) each(average_ns) each(manned_ns)

void part_times_add(PartTimes *sum, const PartTimes *more) {
#define ADD(name) sum->name += more->name;
    PART_TIMES(ADD)
}

static TeamTotals close_account(Account *account, double run_ns) {
    Teams *teams = account->teams;
    double threads = account->detail->team.threads, others = 1 - 1 / account->size;
    double outside_ns = 0, samples = 0, workers_ns = 0,
           workers_whole_ns = others * threads * run_ns;
    VEC_EACH (member, account->members) {
        outside_ns += member->role == ROLE_LEADER ? member->placed_ns + member->unplaced_ns : 0;
        samples += member->role == ROLE_LEADER ? member->samples : 0;
    }
    double sample_ns = ratio(outside_ns, fmax(1, samples));
    TeamTotals totals = {.threads = account->detail->team.threads};
    VEC_EACH (share, account->shares) {
        PartTimes *times = &share->times;
        bool in_series = is_serial(account, share->part);
        times->saving_ns = times->idle_ns / threads;
        times->manned_ns = times->wall_ns * fmin(threads, share->threads);
        times->average_ns = times->net_ns / threads;
        times->variance = others * others * variance_of(times->wall_ns, outside_ns, sample_ns);
        if (!in_series)
            times->variance +=
                variance_of(share->workers_ns, workers_whole_ns, sample_ns) / (threads * threads);
        part_times_add(&teams->times[share->part], times);
        workers_ns += share->workers_ns;
        totals.work_ns += times->work_ns;
        totals.serial_ns += in_series ? times->wall_ns : 0;
        totals.region_idle_ns += in_series ? 0 : times->idle_ns;
    }
    teams->time.variance +=
        variance_of(workers_ns, workers_whole_ns, sample_ns) +
        pow(others * threads, 2) * variance_of(totals.serial_ns, outside_ns, sample_ns);
    return totals;
}

static TeamTotals account_for(Teams *teams, const RankDetail *detail, double run_ns) {
    Account account = {teams, detail, .size = (double)detail->team.threads / detail->team.leaders,
                       .stray.part = NO_ID};
    survey_members(&account);
    for (TeamRole role = ROLE_LEADER; role <= ROLE_WORKER; role++)
        VEC_EACH (sample, detail->samples)
            if (sample->role == role && is_placed(&account, sample))
                add_sample(&account, sample);
    VEC_EACH (cell, detail->cells)
        if (member_of(&account, cell->key.thread)->role != ROLE_NONE)
            add_call(&account, cell);
    place_strays(&account);
    TeamTotals totals = close_account(&account, run_ns);
    index_free(&account.member_ids);
    index_free(&account.share_ids);
    index_free(&account.pair_ids);
    free(account.members.items);
    free(account.shares.items);
    free(account.pair_ns.items);
    return totals;
}

TeamTotals teams_add_rank(Teams *teams, const RankDetail *detail, uint64_t compute_ns) {
    double run_ns = (double)rank_run_ns(rank_of(teams->profile, detail));
    if (detail->team.unused)
        spread_add(&teams->unused, detail->rank, detail->team.unused);
    if (!detail->team.threads) {
        teams->time.all_ns += run_ns;
        teams->time.work_ns += (double)compute_ns;
        return (TeamTotals){0};
    }
    spread_add(&teams->threads, detail->rank, detail->team.threads);
    teams->time.all_ns += detail->team.threads * run_ns;
    return account_for(teams, detail, run_ns);
}

void teams_join(Teams *teams, Parcel *parcel) {
    for (Id id = 0; id < teams->code.parts.count; id++) {
#define JOIN(name) JOIN_FIELD(parcel, teams->times[id].name);
        PART_TIMES(JOIN)
    }
    for (Id path = 0; teams->path_ns && path < teams->profile->paths.count; path++)
        JOIN_FIELD(parcel, teams->path_ns[path]);
    JOIN_FIELD(parcel, teams->threads);
    JOIN_FIELD(parcel, teams->unused);
    JOIN_FIELD(parcel, teams->outsiders_ns);
    JOIN_FIELD(parcel, teams->time.all_ns);
    JOIN_FIELD(parcel, teams->time.work_ns);
    JOIN_FIELD(parcel, teams->time.variance);
}

void team_totals_join(TeamTotals *totals, Parcel *parcel) {
    JOIN_FIELD(parcel, totals->threads);
    if (!totals->threads)
        return;
    JOIN_FIELD(parcel, totals->work_ns);
    JOIN_FIELD(parcel, totals->serial_ns);
    JOIN_FIELD(parcel, totals->region_idle_ns);
}

/* Chance gives some regions too much idleness and others too little, so both count. But threads
 * that work while another is in MPI make up for nothing elsewhere. */
static void add_up_parts(Teams *teams) {
    ThreadTime *time = &teams->time;
    for (Id id = 0; id < teams->code.parts.count; id++) {
        const PartTimes *times = &teams->times[id];
        time->work_ns += times->work_ns;
        if (teams->code.parts.items[id].is_serial) {
            time->serial_idle_ns += times->idle_ns;
            time->serial_wall_ns += times->wall_ns;
            continue;
        }
        part_times_add(&teams->in_regions, times);
        if (times->idle_ns > 0 || !is_beyond_chance(times->saving_ns, times->variance))
            time->region_idle_ns += times->idle_ns;
    }
}

static void shorten_serial_code(Teams *teams, double factor) {
    teams->time.serial_wall_ns *= factor;
    for (Id id = 0; id < teams->code.parts.count; id++) {
        if (!teams->code.parts.items[id].is_serial)
            continue;
        teams->times[id].wall_ns *= factor;
        teams->times[id].idle_ns *= factor;
        teams->times[id].saving_ns *= factor;
    }
}

void teams_finish(Teams *teams, double parallel_efficiency) {
    ThreadTime *time = &teams->time;
    add_up_parts(teams);
    /* The leader's samples and the workers' each tell how long the regions took. If they leave less
     * than no idleness there, the truth lies between them. */
    double excess_ns = fmax(0, -time->region_idle_ns);
    double serial_ns = fmin(excess_ns / 2, time->serial_idle_ns);
    shorten_serial_code(teams, 1 - ratio(serial_ns, time->serial_idle_ns));
    time->work_ns = fmin(fmax(0, time->work_ns - (excess_ns - serial_ns)), time->all_ns);
    time->serial_idle_ns = fmin(time->serial_idle_ns - serial_ns, time->all_ns - time->work_ns);
    double room_ns = time->all_ns - time->work_ns - time->serial_idle_ns;
    time->region_idle_ns = fmin(fmax(0, time->region_idle_ns), room_ns);
    time->mpi_ns = room_ns - time->region_idle_ns;

    double in_use_ns = time->work_ns + time->region_idle_ns;
    HybridEfficiency *efficiency = &teams->efficiency;
    efficiency->serial = 1 - ratio(time->serial_idle_ns, in_use_ns + time->serial_idle_ns);
    efficiency->regions = 1 - ratio(time->region_idle_ns, in_use_ns);
    efficiency->openmp = efficiency->serial * efficiency->regions;
    efficiency->hybrid = parallel_efficiency * efficiency->openmp;
}
