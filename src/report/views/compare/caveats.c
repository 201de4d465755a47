#include "report/views/compare/caveats.h"

#include "report/analysis/compare/shared_cores.h"
#include "report/views/banner/page.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
    const Comparison *comparison;
    bool by_size;
    Profile *texts;
    Sentences sentences;
} Caveats;

#define ADD_CAVEAT(caveats, ...)                                                                   \
    (*VEC_ADD((caveats)->sentences) = profile_format((caveats)->texts, __VA_ARGS__))

static const Profile *profile_of(const Caveats *caveats, size_t run) {
    return caveats->comparison->runs[run].summary->profile;
}

static Brief run_name(const Caveats *caveats, size_t run) {
    size_t ranks = profile_of(caveats, run)->ranks.count;
    return caveats->by_size ? brief("the run on %zu rank%s", ranks, ranks == 1 ? "" : "s")
                            : brief("%c", "AB"[run]);
}

static Rank first_rank(const Profile *profile) {
    VEC_EACH (rank, profile->ranks)
        if (rank->state != RANK_MISSING)
            return *rank;
    return (Rank){.program = "", .command = ""};
}

/* Whether most places from which one of two runs calls MPI are in the other too. Every program has
 * a few calls that look alike, and a run on more ranks reaches more of its code. */
static bool share_their_calls(const Comparison *comparison, size_t run) {
    size_t in_first = 0, in_other = 0, in_both = 0;
    VEC_EACH (item, comparison->items[BY_SITE]) {
        bool first = item->runs[0].calls > 0, other = item->runs[run].calls > 0;
        in_first += first && !item->is_commonplace;
        in_other += other && !item->is_commonplace;
        in_both += first && other && !item->is_commonplace;
    }
    return 2 * in_both >= (in_first < in_other ? in_first : in_other);
}

/* From the word before the first difference, which may name the option, to the end of the last. */
static const char *own_arguments(Profile *texts, const char *own, const char *other) {
    size_t start = 0, end = strlen(own), other_end = strlen(other);
    while (own[start] && own[start] == other[start])
        start++;
    while (end > start && other_end > start && own[end - 1] == other[other_end - 1])
        end--, other_end--;
    end += strcspn(own + end, " ");
    for (int spaces = 0; start > 0 && spaces < 2;)
        spaces += own[--start] == ' ';
    start += own[start] == ' ';
    return profile_format(texts, "%s%.*s%s", start > 1 ? "... " : "", (int)(end - start),
                          own + start, own[end] ? " ..." : "");
}

static void check_arguments(Caveats *caveats) {
    Rank first = first_rank(profile_of(caveats, 0)), other = first_rank(profile_of(caveats, 1));
    const char *a = first.command + strcspn(first.command, " ");
    const char *b = other.command + strcspn(other.command, " ");
    if (!strcmp(first.program, other.program) && strcmp(a, b) != 0)
        ADD_CAVEAT(caveats, "The arguments differ: A had \"%.200s\", and B had \"%.200s\".",
                   own_arguments(caveats->texts, a, b), own_arguments(caveats->texts, b, a));
}

static void check_program(Caveats *caveats, size_t run) {
    Rank first = first_rank(profile_of(caveats, 0)), other = first_rank(profile_of(caveats, run));
    Brief a = run_name(caveats, 0), b = run_name(caveats, run);
    bool are_alike = share_their_calls(caveats->comparison, run);
    const char *unlike = "They call MPI from different code, so the comparison may mean little.";
    if (strcmp(first.program, other.program) != 0)
        ADD_CAVEAT(caveats, "These are different programs: %s ran %s, and %s ran %s.%s%s", a.text,
                   first.program, b.text, other.program, are_alike ? "" : " ",
                   are_alike ? "" : unlike);
    else if (!are_alike)
        ADD_CAVEAT(caveats, "These may be different programs, though %s and %s both ran %s. %s",
                   a.text, b.text, first.program, unlike);
}

static void check_cores(Caveats *caveats) {
    const Comparison *comparison = caveats->comparison;
    const char *shares = "", *estimates = "";
    for (size_t i = 0; i < comparison->run_count; i++) {
        const Run *run = &comparison->runs[i];
        bool is_range = run->doubt_ns > run->ns / 200;
        if (run->queued_share >= NOTABLE_QUEUEING)
            shares =
                profile_format(caveats->texts, "%s%s%s of %s", shares, *shares ? " and " : "",
                               human_percent(run->queued_share, 1).text, run_name(caveats, i).text);
        if (run->is_corrected)
            estimates = profile_format(
                caveats->texts, "%s%s%s%s%s%s", estimates, *estimates ? ", and " : "",
                brief("%s %s", run_name(caveats, i).text, *estimates ? "" : "would take ").text,
                human_time(run->ns - run->doubt_ns).text, is_range ? " to " : "",
                is_range ? human_time(run->ns + run->doubt_ns).text : "");
    }
    if (*estimates)
        ADD_CAVEAT(caveats,
                   "Ranks shared cores, and queued for them for %s. With cores of their own, %s. "
                   "The figures%s are estimates without that queueing, and no change that it could "
                   "explain is listed; --as-measured keeps it in.",
                   shares, estimates, caveats->by_size ? " after the run time" : "");
    else if (*shares)
        ADD_CAVEAT(caveats,
                   "Ranks shared cores, and queued for them for %s. The times are as measured, "
                   "with that queueing in them.",
                   shares);
}

static void check_binding(Caveats *caveats) {
    const char *bindings[2];
    for (size_t run = 0; run < 2; run++) {
        const Binding *binding = &caveats->comparison->runs[run].summary->binding;
        if (!binding->kinds.count || !node_kind_is_known(binding->kinds.items))
            return;
        bindings[run] = describe_node_kind(caveats->texts, binding->kinds.items);
    }
    if (bindings[0] != bindings[1] &&
        profile_of(caveats, 0)->ranks.count == profile_of(caveats, 1)->ranks.count)
        ADD_CAVEAT(caveats, "The binding differs. In A, %s. In B, %s.", bindings[0], bindings[1]);
}

static void check_samples(Caveats *caveats) {
    size_t sampled = 0, lacking = 0;
    for (size_t run = caveats->comparison->run_count; run--;)
        if (profile_of(caveats, run)->flags & IMAGE_SAMPLED)
            sampled++;
        else
            lacking = run;
    if (sampled && !caveats->comparison->has_routines)
        ADD_CAVEAT(caveats, "Routines are not compared, as %s has no samples.",
                   run_name(caveats, lacking).text);
}

Sentences comparison_caveats(const Comparison *comparison, bool by_size) {
    Caveats caveats = {comparison, by_size, comparison->runs->summary->profile, {0}};
    for (size_t run = 1; run < comparison->run_count; run++)
        check_program(&caveats, run);
    if (!by_size) { /* with the number of ranks, these usually change too */
        check_arguments(&caveats);
        check_binding(&caveats);
    }
    check_cores(&caveats);
    check_samples(&caveats);
    return caveats.sentences;
}

void put_caveats(FILE *out, const Comparison *comparison, bool by_size) {
    Sentences caveats = comparison_caveats(comparison, by_size);
    if (caveats.count)
        fputc('\n', out);
    VEC_EACH (sentence, caveats)
        page_paragraph(out, "Note: ", "%s", *sentence);
    free(caveats.items);
}
