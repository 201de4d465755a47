#include "report/model/teams.h"

#include "report/model/openmp.h"

#include <stdlib.h>

/* Shares of the run. A runtime that replaces its workers has one or two more for a moment. */
static const double SHORTEST_LIFE = 0.05;
/* Below both, the program has started threads but does not use them. */
static const double LEAST_WORK = 0.02, LEAST_IN_REGIONS = 0.2;
enum { FEWEST_SAMPLES = 3 };
/* Of the time that the foremost leader is in parallel regions. */
static const double LEADING = 0.1;

typedef struct {
    bool is_worker;
    double watched_ns, sampled_ns;
    double parallel_ns; /* in regions that it started */
    double work_ns;     /* in any region, and not idle */
    Id pool;            /* its runtime's module, plus one; 0 if that is not known */
    TeamRole role;
} Member;

typedef struct {
    Index ids;
    VEC(Member) members;
    double most_parallel_ns, most_work_ns;
    uint64_t samples; /* in regions */
    bool nests_runtimes;
} Census;

static Member *member_of(Census *census, uint32_t thread) {
    return VEC_FOR_KEY(census->members, census->ids, thread);
}

static void survey(Census *census, const Profile *profile, const RankDetail *detail) {
    member_of(census, 0);
    VEC_EACH (thread, detail->threads) {
        Member *member = member_of(census, thread->thread);
        member->is_worker |= thread->is_worker;
        member->watched_ns += (double)thread->watched_ns;
    }
    VEC_EACH (sample, detail->samples) {
        const Path *path = &profile->paths.items[sample->path];
        Member *member = member_of(census, sample->thread);
        member->is_worker |= path->team.is_workers;
        member->sampled_ns += (double)sample->time_ns;
        member->pool = path->team.runtime == NO_ID ? member->pool : path->team.runtime + 1;
        census->nests_runtimes |= path->team.has_two_runtimes;
        if (!is_in_parallel_region(path))
            continue;
        member->parallel_ns += (double)sample->time_ns;
        member->work_ns += path->team.is_idle ? 0 : (double)sample->time_ns;
        census->samples += sample->samples;
    }
    VEC_EACH (member, census->members) {
        census->most_work_ns = fmax(census->most_work_ns, member->work_ns);
        if (!member->is_worker)
            census->most_parallel_ns = fmax(census->most_parallel_ns, member->parallel_ns);
    }
}

/* Each runtime keeps a pool of its own. Where they take turns, the largest is the team. */
static uint32_t count_workers(const Census *census, double run_ns, bool pools_take_turns) {
    Index pools = {0};
    VEC(uint32_t) sizes = {0};
    uint32_t largest = 0, others = 0;
    VEC_EACH (member, census->members) {
        if (!member->is_worker ||
            fmax(member->watched_ns, member->sampled_ns) < SHORTEST_LIFE * run_ns)
            continue;
        if (!pools_take_turns || !member->pool)
            others++;
        else if (++*VEC_FOR_KEY(sizes, pools, member->pool) > largest)
            largest++;
    }
    index_free(&pools);
    free(sizes.items);
    return largest + others;
}

static RankTeam give_roles(Census *census, double run_ns) {
    uint32_t leaders = 0;
    VEC_EACH (member, census->members) {
        bool leads = census->most_parallel_ns
                         ? member->parallel_ns >= LEADING * census->most_parallel_ns
                         : member == census->members.items;
        member->role = member->is_worker ? ROLE_WORKER : leads ? ROLE_LEADER : ROLE_NONE;
        leaders += member->role == ROLE_LEADER;
    }
    uint32_t workers = count_workers(census, run_ns, leaders == 1 && !census->nests_runtimes);
    bool is_used = census->samples >= FEWEST_SAMPLES &&
                   (census->most_work_ns >= LEAST_WORK * run_ns ||
                    census->most_parallel_ns >= LEAST_IN_REGIONS * run_ns);
    if (!workers || !leaders || !is_used)
        return (RankTeam){.unused = workers};
    return (RankTeam){workers + leaders, leaders, 0};
}

void team_find(const Profile *profile, RankDetail *detail) {
    Census census = {0};
    survey(&census, profile, detail);
    detail->team = give_roles(&census, (double)rank_run_ns(rank_of(profile, detail)));
    VEC_EACH (sample, detail->samples)
        sample->role = detail->team.threads ? member_of(&census, sample->thread)->role : ROLE_NONE;
    index_free(&census.ids);
    free(census.members.items);
}
