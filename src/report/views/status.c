#include "report/views/status.h"

#include "report/model/labels.h"
#include "report/model/sites.h"
#include "report/views/banner/page.h"

#include <stdlib.h>
#include <string.h>

enum { FEW_RANKS = 3, FEW_REQUESTS = 4, FEW_CALLERS = 6, FEW_FRAMES = 12 };

#define INDENT "             "

typedef struct {
    const Standstill *job;
    Profile *profile;
    bool all;
    FILE *out;
} Page;

static const char *describe_partner(Profile *profile, const char *relation, int32_t partner) {
    if (partner >= 0)
        return profile_format(profile, ", %s rank %d", relation, partner);
    if (partner == PARTNER_ANY || partner == PARTNER_OUTSIDE)
        return profile_format(profile, ", %s %s", relation,
                              partner == PARTNER_ANY ? "any rank" : "another job");
    return "";
}

/* ", from rank 1, tag 5, on MPI_COMM_WORLD", or as much of it as there is. */
static const char *describe_envelope(Profile *profile, const char *relation, int32_t partner,
                                     int32_t tag, Id comm) {
    return profile_format(profile, "%s%s%s%s", describe_partner(profile, relation, partner),
                          tag >= 0         ? brief(", tag %d", tag).text
                          : tag == TAG_ANY ? ", any tag"
                                           : "",
                          comm == NO_ID ? "" : ", communicator ",
                          comm == NO_ID ? "" : comm_label(profile, comm));
}

static const char *describe_arguments(Profile *profile, const Position *position) {
    const Leaf *function = path_leaf(profile, position->path);
    const char *relation = function->traits & TRAIT_ROOTED  ? "rooted at"
                           : function->kind == KIND_SEND    ? "to"
                           : function->kind == KIND_RECEIVE ? "from"
                                                            : "with";
    return describe_envelope(profile, relation, position->partner, position->tag, position->comm);
}

static bool has_same_arguments(const Position *a, const Position *b) {
    return a->partner == b->partner && a->tag == b->tag && a->comm == b->comm;
}

static void print_arguments(const Page *page, const Whereabouts *group) {
    const ThreadAt *first = group->threads.items;
    const char *label = first->position.state == THREAD_OUTSIDE ? "  Last call  " : "  Call       ";
    bool is_one_call = share_last_call(page->profile, group), all_same = is_one_call;
    VEC_EACH (thread, group->threads)
        all_same &= has_same_arguments(&thread->position, &first->position);
    const char *shared = describe_arguments(page->profile, &first->position);
    if (all_same) {
        if (*shared)
            page_paragraph(page->out, label, "%s", shared + 2);
        return;
    }
    size_t shown =
        page->all || group->threads.count <= FEW_RANKS + 1 ? group->threads.count : FEW_RANKS;
    for (const ThreadAt *thread = first; thread < first + shown; thread++)
        page_paragraph(page->out, thread == first ? label : INDENT, "rank %d%s%s%s", thread->rank,
                       is_one_call ? "" : ", ",
                       is_one_call ? "" : call_label(page->profile, thread->position.path),
                       describe_arguments(page->profile, &thread->position));
    if (shown < group->threads.count)
        page_paragraph(page->out, INDENT, "and %zu more (--all lists them)",
                       group->threads.count - shown);
}

static void print_callers(const Page *page, const Whereabouts *group) {
    const ThreadAt *first = group->threads.items;
    bool all_same = true;
    VEC_EACH (thread, group->threads)
        all_same &= thread->position.path == first->position.path;
    Names names = {0};
    path_names(page->profile, first->position.path, &names);
    size_t skipped = page->all || names.count <= FEW_CALLERS ? 0 : names.count - FEW_CALLERS;
    const char *chain = skipped ? "..." : "";
    for (size_t i = skipped; i < names.count; i++)
        chain = profile_format(page->profile, "%s%s%s", chain, *chain ? " > " : "", names.items[i]);
    if (*chain)
        page_paragraph(page->out, "  Path       ", "%s%s", chain,
                       all_same ? "" : brief(" (on rank %d; others differ)", first->rank).text);
    free(names.items);
}

static void print_frames(const Page *page, const char *label, Id path) {
    Names lines = {0};
    path_backtrace(page->profile, path, page->all ? SIZE_MAX : FEW_FRAMES, &lines);
    VEC_EACH (line, lines)
        page_paragraph(page->out, line == lines.items ? label : INDENT, "%s", *line);
    free(lines.items);
}

/* The first thread's stack; with --all, each one that differs. */
static void print_stacks(const Page *page, const Whereabouts *group) {
    const ThreadAt *first = group->threads.items;
    bool all_same = true;
    VEC_EACH (thread, group->threads)
        all_same &= thread->seen->path == first->seen->path;
    if (all_same) {
        print_frames(page, "  Stack      ", first->seen->path);
        return;
    }
    Index printed = {0};
    for (const ThreadAt *thread = first; thread < first + (page->all ? group->threads.count : 1);
         thread++) {
        size_t known = index_count(&printed);
        if (index_add(&printed, &thread->seen->path, sizeof(Id)) < known)
            continue;
        page_paragraph(page->out, "  Stack      ", "of rank %d%s%s:", thread->rank,
                       thread->seen->thread ? brief(", thread %u", thread->seen->thread).text : "",
                       page->all ? "" : " (others differ; --all lists them)");
        print_frames(page, INDENT, thread->seen->path);
    }
    index_free(&printed);
}

static void print_request(const Page *page, int32_t rank, const PendingRequest *request) {
    const char *relation = request->kind == REQUEST_SEND         ? "to"
                           : request->kind == REQUEST_RECEIVE    ? "from"
                           : request->kind == REQUEST_COLLECTIVE ? "rooted at"
                                                                 : "with";
    page_paragraph(
        page->out, INDENT, "rank %d%s %s%s, %s old", rank, request->awaited ? " awaits" : ":",
        call_label(page->profile, request->path),
        describe_envelope(page->profile, relation, request->partner, request->tag, request->comm),
        human_time((double)request->age_ns).text);
}

static void print_requests(const Page *page, const Whereabouts *group) {
    const Standstill *job = page->job;
    size_t count = 0, receives = 0, sends = 0;
    VEC_EACH (rank, group->ranks)
        SLICE_EACH (request, job->pending, job->ranks.items[*rank].pending) {
            count++;
            receives += request->kind == REQUEST_RECEIVE;
            sends += request->kind == REQUEST_SEND;
        }
    if (!count)
        return;
    size_t left = page->all || count <= FEW_REQUESTS ? count : FEW_REQUESTS;
    page_paragraph(page->out, "  Pending    ", "%zu request%s: %zu to receive, %zu to send%s",
                   count, count == 1 ? "" : "s", receives, sends,
                   left < count ? " (--all lists them)" : "");
    for (int awaited = 1; awaited >= 0; awaited--)
        VEC_EACH (rank, group->ranks)
            SLICE_EACH (request, job->pending, job->ranks.items[*rank].pending)
                if (request->awaited == awaited && left) {
                    print_request(page, *rank, request);
                    left--;
                }
}

static void print_memory(const Page *page, const Whereabouts *group) {
    const Rank *ranks = page->profile->ranks.items, *largest = &ranks[group->ranks.items[0]];
    uint64_t least = UINT64_MAX;
    VEC_EACH (number, group->ranks) {
        const Rank *rank = &ranks[*number];
        least = rank->resident_bytes < least ? rank->resident_bytes : least;
        largest = rank->resident_bytes > largest->resident_bytes ? rank : largest;
    }
    page_paragraph(page->out, "  Memory     ", "%s%s on rank %td (%s, pid %d), with a peak of %s",
                   group->ranks.count > 1
                       ? brief("least %s; most ", human_bytes((double)least).text).text
                       : "",
                   human_bytes((double)largest->resident_bytes).text, largest - ranks,
                   largest->node == NO_ID ? "?" : page->profile->nodes.items[largest->node],
                   largest->pid, human_bytes((double)largest->peak_resident_bytes).text);
}

static void print_group(const Page *page, const Whereabouts *group) {
    enum { LIST_WIDTH = 40 };
    char *list =
        rank_list(group->ranks.items, group->ranks.count, page->all ? SIZE_MAX / 2 : LIST_WIDTH);
    fprintf(page->out, "\nrank%s %s%s: ", group->ranks.count == 1 ? "" : "s", list,
            list[strlen(list) - 1] == '.' ? brief(" (%zu in all)", group->ranks.count).text : "");
    free(list);
    put_terminal(page->out, group->description);
    fputc('\n', page->out);
    bool has_call = group->threads.items->position.path != NO_ID;
    if (group->doing)
        print_stacks(page, group);
    if (group->are_workers)
        return;
    if (has_call)
        print_arguments(page, group);
    if (has_call && !group->doing)
        print_callers(page, group);
    print_requests(page, group);
    print_memory(page, group);
}

static Brief age_label(uint64_t now, uint64_t moment) {
    return human_time(now > moment ? (double)(now - moment) : 0);
}

static void print_age(const Page *page, uint64_t now) {
    static const uint64_t grace_ns = 30000000000U;
    uint64_t oldest = UINT64_MAX, newest = 0, due = page->profile->next_snapshot_at;
    VEC_EACH (rank, page->profile->ranks) {
        if (rank->state != RANK_MISSING && rank_last_seen(rank) > newest)
            newest = rank_last_seen(rank);
        if (rank->state == RANK_ABORTED || rank->state == RANK_SIGNALLED)
            due = 0;
        if (rank->state == RANK_RUNNING && rank_last_seen(rank) < oldest)
            oldest = rank_last_seen(rank);
    }
    const char *others = "", *next = "";
    if (oldest < newest && newest - oldest > 1000000000)
        others = profile_format(page->profile, " (%s for some nodes)", age_label(now, oldest).text);
    if (due && now > due + grace_ns)
        next = "; the next is overdue, so the job has probably ended";
    else if (due)
        next = profile_format(page->profile, "; the next is due in %s", age_label(due, now).text);
    page_paragraph(page->out, "Snapshot     ", "%s old%s%s", age_label(now, newest).text, others,
                   next);
}

static void print_sentences(const Page *page, const char *label, const char *const *sentences,
                            size_t count) {
    for (size_t i = 0; i < count; i++)
        page_paragraph(page->out, i ? INDENT : label, "%s", sentences[i]);
}

void status_print(const Status *status, uint64_t now, bool all, FILE *out) {
    Profile *profile = status->profile;
    Page page = {&status->job, profile, all, out};
    const Whereabouts *first = status->whereabouts.items;
    page_paragraph(out, "Job          ", "%s, %zu rank%s on %zu node%s",
                   first ? profile->ranks.items[first->ranks.items[0]].program : "unknown",
                   profile->ranks.count, profile->ranks.count == 1 ? "" : "s", profile->nodes.count,
                   profile->nodes.count == 1 ? "" : "s");
    if (!profile_is_partial(profile)) {
        page_paragraph(out, "State        ",
                       "The run ended normally: every rank reached MPI_Finalize.");
        return;
    }
    Sentences ending = {0};
    describe_ending(profile, &ending);
    print_sentences(&page, "State        ", ending.items, ending.count);
    free(ending.items);
    if (profile->absent & ABSENT_PATHS) {
        page_paragraph(out, INDENT, "This log does not record where the ranks were.");
        return;
    }
    print_age(&page, now);
    print_sentences(&page, "Diagnosis    ", status->diagnosis.items, status->diagnosis.count);
    print_sentences(&page, "Note         ", profile->notes.items, profile->notes.count);
    VEC_EACH (group, status->whereabouts)
        print_group(&page, group);
}
