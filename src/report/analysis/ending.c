#include "report/analysis/ending.h"

#include "report/model/labels.h"
#include "report/model/sites.h"

#include <math.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>

enum { SAME_MOMENT_NS = 1000000000 };

typedef struct {
    int number;
    bool is_fault; /* of the rank itself, rather than sent to it */
    const char *name, *meaning;
} Signal;

static const Signal signals[] = {
    {SIGSEGV, true, "SIGSEGV", " (invalid memory access)"},
    {SIGBUS, true, "SIGBUS", " (bus error)"},
    {SIGFPE, true, "SIGFPE", " (arithmetic trap)"},
    {SIGILL, true, "SIGILL", " (illegal instruction)"},
    {SIGABRT, true, "SIGABRT", " (abort)"},
    {SIGTERM, false, "SIGTERM", " (a time limit, a cancelled job, or the launcher)"},
    {SIGINT, false, "SIGINT", " (interrupt)"},
    {SIGXCPU, false, "SIGXCPU", " (CPU time limit)"},
    {SIGHUP, false, "SIGHUP", " (hang-up)"},
    {SIGQUIT, false, "SIGQUIT", ""},
    {SIGUSR1, false, "SIGUSR1", ""},
    {SIGUSR2, false, "SIGUSR2", ""},
    {SIGTRAP, true, "SIGTRAP", " (trap)"},
    {SIGSYS, true, "SIGSYS", " (a system call that is not allowed)"},
    {SIGALRM, true, "SIGALRM", " (a timer)"},
    {SIGXFSZ, true, "SIGXFSZ", " (file size limit)"},
    {SIGPIPE, true, "SIGPIPE", " (a write to a closed pipe)"},
};

static Signal find_signal(int number) {
    for (size_t i = 0; i < sizeof signals / sizeof *signals; i++)
        if (signals[i].number == number)
            return signals[i];
    return (Signal){number, true, NULL, ""};
}

bool rank_has_failed(const Rank *rank) {
    return rank->state == RANK_ABORTED || rank->state == RANK_EXITED || rank->state == RANK_STALE ||
           (rank->state == RANK_SIGNALLED && find_signal(rank->end_code).is_fault);
}

const char *signal_label(Profile *profile, int number) {
    const char *name = find_signal(number).name;
    return name ? profile_text(profile, name) : profile_format(profile, "signal %d", number);
}

const char *ranks_label(Profile *profile, const RankSet *ranks) {
    enum { LIST_WIDTH = 40 };
    char *list = rank_list(ranks->items, ranks->count, LIST_WIDTH);
    const char *label =
        profile_format(profile, "%s %s", ranks->count == 1 ? "rank" : "ranks", list);
    free(list);
    return label;
}

/* Ranks leave MPI_Init together, so this needs no clock that the nodes share. */
static double age(const Rank *rank) { return (double)rank->wall_ns - (double)rank->init_ns; }

static double gap_by_clock(const Rank *rank, const Rank *other) {
    return (double)(int64_t)(rank_last_seen(other) - rank_last_seen(rank));
}

/* The clocks are finer than ages, unless they show themselves to be apart. */
static bool clocks_agree(const Rank *rank, const Rank *other) {
    enum { SPREAD_OF_INIT_NS = 250000000 };
    return rank->node == other->node ||
           fabs(gap_by_clock(rank, other) - (age(other) - age(rank))) < SPREAD_OF_INIT_NS;
}

/* By how much longer `other` was seen. */
static double gap(const Rank *rank, const Rank *other) {
    return clocks_agree(rank, other) ? gap_by_clock(rank, other) : age(other) - age(rank);
}

/* A rank's own fault brings on MPI errors in its partners, and then the launcher's signal. */
typedef enum { OWN_FAULT, OWN_EXIT, ABORT, SIGNAL_SENT } Remoteness;

static Remoteness remoteness(const Rank *rank) {
    if (rank->state == RANK_SIGNALLED)
        return rank_has_failed(rank) ? OWN_FAULT : SIGNAL_SENT;
    return rank->state == RANK_EXITED ? OWN_EXIT : ABORT;
}

static bool ended_before(const Rank *rank, const Rank *other) {
    double lead = gap(rank, other);
    Remoteness own = remoteness(rank), others = remoteness(other);
    bool faulted = own == OWN_FAULT || others == OWN_FAULT;
    bool too_close = rank->node != other->node && fabs(lead) < SAME_MOMENT_NS &&
                     (faulted || !clocks_agree(rank, other));
    return too_close && own != others ? own < others : lead > 0;
}

typedef struct {
    Profile *profile;
    RankSet in_state[RANK_STATE_COUNT];
    const Rank *first_ended; /* other than by finalizing */
    const Rank *last_seen;
    uint64_t longest_init_ns;
} Survey;

static Survey survey_ranks(Profile *profile) {
    Survey survey = {.profile = profile};
    VEC_EACH (rank, profile->ranks) {
        *VEC_ADD(survey.in_state[rank->state]) = (int32_t)(rank - profile->ranks.items);
        if (rank->state == RANK_MISSING)
            continue;
        if (rank->init_ns > survey.longest_init_ns)
            survey.longest_init_ns = rank->init_ns;
        if (!survey.last_seen || gap(survey.last_seen, rank) > 0)
            survey.last_seen = rank;
        bool has_ended = rank->state == RANK_ABORTED || rank->state == RANK_EXITED ||
                         rank->state == RANK_SIGNALLED;
        if (has_ended && (!survey.first_ended || ended_before(rank, survey.first_ended)))
            survey.first_ended = rank;
    }
    return survey;
}

/* When the rank was last seen: since the first rank entered MPI_Init, and by its own clock. */
static const char *when(const Survey *survey, const Rank *rank) {
    return profile_format(survey->profile, "after %s, at %s",
                          human_time((double)survey->longest_init_ns + age(rank)).text,
                          utc_time(rank_last_seen(rank), true).text);
}

static const char *who(Profile *profile, const Rank *rank) {
    const char *host = rank->node == NO_ID ? "" : profile->nodes.items[rank->node];
    return profile_format(profile, "%td%s%s", rank - profile->ranks.items, *host ? " on " : "",
                          host);
}

static const char *describe_first_end(const Survey *survey) {
    Profile *profile = survey->profile;
    const Rank *rank = survey->first_ended;
    const char *time = when(survey, rank), *cause;
    Signal signal = find_signal(rank->end_code);
    if (rank->state == RANK_ABORTED)
        cause = profile_format(profile, "aborted with code %d (MPI_Abort, or a fatal MPI error)",
                               rank->end_code);
    else if (rank->state == RANK_EXITED)
        cause =
            profile_format(profile, "exited with status %d without MPI_Finalize", rank->end_code);
    else if (signal.is_fault)
        cause = profile_format(profile, "got %s%s", signal_label(profile, signal.number),
                               signal.meaning);
    else
        return profile_format(profile, "The run was stopped by %s%s %s.", signal.name,
                              signal.meaning, time);
    return profile_format(profile, "Rank %s ended first: it %s %s.", who(profile, rank), cause,
                          time);
}

static void describe_fault(Profile *profile, const Rank *rank, Sentences *sentences) {
    enum { MOST_FRAMES = 8 };
    Names lines = {0};
    VEC_EACH (fault, profile->faults)
        if (fault->rank == rank - profile->ranks.items && rank_has_failed(rank) && !lines.count)
            path_backtrace(profile, fault->path, MOST_FRAMES, &lines);
    const char *text = "";
    VEC_EACH (line, lines)
        text = profile_format(profile, "%s%s %s", text,
                              line == lines.items       ? "The fault was in"
                              : line == lines.items + 1 ? ", called from"
                                                        : ", from",
                              *line);
    size_t length = strlen(text);
    if (length)
        *VEC_ADD(*sentences) =
            profile_format(profile, "%s%s", text, text[length - 1] == '.' ? "" : ".");
    free(lines.items);
}

static const Rank *first_to_fall_silent(const Profile *profile, const RankSet *ranks) {
    const Rank *first = NULL;
    VEC_EACH (number, *ranks)
        if (!first || gap(&profile->ranks.items[*number], first) > 0)
            first = &profile->ranks.items[*number];
    return first;
}

/* Memory is the usual reason for a kill, so it is given. */
static const char *describe_stale(const Survey *survey, const Rank *first) {
    Profile *profile = survey->profile;
    const RankSet *stale = &survey->in_state[RANK_STALE];
    Signal fault = find_signal(first->end_code);
    if (fault.name && fault.is_fault)
        return profile_format(profile, "Rank %s died in its handler for %s%s %s. Stale: %s.",
                              who(profile, first), fault.name, fault.meaning, when(survey, first),
                              ranks_label(profile, stale));
    return profile_format(profile,
                          "Rank %s stopped without a word, as after SIGKILL for memory or the loss "
                          "of its node; it was last seen %s, using %s. Stale: %s.",
                          who(profile, first), when(survey, first),
                          human_bytes((double)first->resident_bytes).text,
                          ranks_label(profile, stale));
}

/* Ranks that the launcher killed before their node could write another snapshot. */
static void describe_outdated(const Survey *survey, Sentences *sentences) {
    Profile *profile = survey->profile;
    RankSet outdated = {0};
    VEC_EACH (number, survey->in_state[RANK_RUNNING])
        if (gap(&profile->ranks.items[*number], survey->first_ended) > SAME_MOMENT_NS)
            *VEC_ADD(outdated) = *number;
    const Rank *first = first_to_fall_silent(profile, &outdated);
    if (first)
        *VEC_ADD(*sentences) = profile_format(
            profile, "The figures of %s stop at an earlier snapshot, the oldest taken %s.",
            ranks_label(profile, &outdated), when(survey, first));
    free(outdated.items);
}

static const char *describe_missing(const Survey *survey) {
    Profile *profile = survey->profile;
    const RankSet *missing = &survey->in_state[RANK_MISSING];
    bool is_truncated = false;
    VEC_EACH (note, profile->notes)
        is_truncated |= !strcmp(*note, TRUNCATED_NOTE);
    return profile_format(profile, "Missing from all figures: %s (%zu of %zu)%s.",
                          ranks_label(profile, missing), missing->count, profile->ranks.count,
                          is_truncated ? ", since the log is truncated" : "");
}

void describe_ending(Profile *profile, Sentences *sentences) {
    Survey survey = survey_ranks(profile);
    const Rank *ended = survey.first_ended;
    const Rank *stale = first_to_fall_silent(profile, &survey.in_state[RANK_STALE]);
    /* A launcher answers the loss of one rank by sending the others SIGTERM. */
    bool stale_is_cause =
        stale &&
        (!ended || (!rank_has_failed(ended) &&
                    gap(stale, ended) >= (clocks_agree(stale, ended) ? 0 : -SAME_MOMENT_NS)));
    if (stale_is_cause) {
        *VEC_ADD(*sentences) = describe_stale(&survey, stale);
        describe_fault(profile, stale, sentences);
    }
    if (ended) {
        *VEC_ADD(*sentences) = describe_first_end(&survey);
        describe_fault(profile, ended, sentences);
        describe_outdated(&survey, sentences);
    } else if (survey.in_state[RANK_RUNNING].count) {
        *VEC_ADD(*sentences) = profile_format(
            profile,
            "The job is still running, or was killed outright; its last snapshot was taken %s.",
            when(&survey, survey.last_seen));
    }
    if (stale && !stale_is_cause)
        *VEC_ADD(*sentences) = describe_stale(&survey, stale);
    if (survey.in_state[RANK_MISSING].count)
        *VEC_ADD(*sentences) = describe_missing(&survey);
    for (int state = 0; state < RANK_STATE_COUNT; state++)
        free(survey.in_state[state].items);
}
