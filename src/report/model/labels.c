#include "report/model/labels.h"

#include <stdlib.h>
#include <string.h>

const char *const kind_names[KIND_COUNT] = {
    [KIND_LOCAL] = "local",         [KIND_INIT] = "init",
    [KIND_FINALIZE] = "finalize",   [KIND_SEND] = "send",
    [KIND_RECEIVE] = "receive",     [KIND_POST] = "post",
    [KIND_WAIT] = "wait",           [KIND_POLL] = "poll",
    [KIND_BARRIER] = "barrier",     [KIND_COLLECTIVE] = "collective",
    [KIND_REDUCTION] = "reduction", [KIND_RMA] = "rma",
    [KIND_RMA_SYNC] = "rma_sync",   [KIND_IO] = "io",
    [KIND_MANAGE] = "manage",       [KIND_OUTSIDE] = "outside",
};

const char *const rank_state_names[RANK_STATE_COUNT] = {
    [RANK_MISSING] = "missing", [RANK_RUNNING] = "running", [RANK_FINALIZED] = "finalized",
    [RANK_ABORTED] = "aborted", [RANK_EXITED] = "exited",   [RANK_SIGNALLED] = "signalled",
    [RANK_STALE] = "stale",
};

/* Not "null", which pandas would read as a missing value. */
Brief partner_label(int32_t partner) {
    static const char *const words[] = {
        [-PARTNER_NONE] = "none",       [-PARTNER_ANY] = "any",
        [-PARTNER_SEVERAL] = "several", [-PARTNER_OUTSIDE] = "outside",
        [-PARTNER_FOLDED] = "folded",   [-PARTNER_NULL] = "proc_null"};
    if (partner < 0 && partner >= PARTNER_NULL)
        return brief("%s", words[-partner]);
    return brief("%d", partner);
}

Brief size_label(uint32_t bin) {
    static const char *const units[] = {"B", "KiB", "MiB", "GiB", "TiB", "PiB", "EiB"};
    if (bin >= SIZE_NONE)
        return brief(bin == SIZE_NONE ? "none" : "empty poll");
    if (bin < 2)
        return brief("%u B", bin);
    unsigned unit = (bin - 1) / 10, least = 1U << (bin - 1) % 10;
    return brief("%u-%u %s", least, 2 * least - (unit == 0), units[unit]);
}

typedef VEC(char) Line;

/* Keeps the line terminated. */
static void append(Line *line, const char *text) {
    size_t at = line->count, length = strlen(text);
    VEC_GROW(*line, at + length + 1);
    memcpy(line->items + at, text, length);
    line->count--;
}

static Brief run_label(RankRun run) {
    long long last = run.first + (long long)run.stride * (run.count - 1);
    if (run.first < 0)
        return brief("%d outside", run.count);
    if (run.count == 1)
        return brief("%d", run.first);
    if (run.stride == 1 || run.stride == -1)
        return brief("%d-%lld", run.first, last);
    if (run.count == 2)
        return brief("%d,%lld", run.first, last);
    return brief("%d-%lld:%lld", run.first, last, llabs(run.stride));
}

/* Appends one run of a list, or the mark of a cut if the line would grow past `width`. */
static bool append_run(Line *line, RankRun run, bool first, bool last, size_t width) {
    static const char cut[] = ",...";
    Brief item = brief("%s%s", first ? "" : ",", run_label(run).text);
    bool fits = first || line->count + strlen(item.text) + (last ? 0 : strlen(cut)) <= width;
    append(line, fits ? item.text : cut);
    return fits;
}

char *rank_list(const int32_t *ranks, size_t count, size_t width) {
    Line line = {0};
    append(&line, "");
    for (size_t start = 0, end = 0; start < count; start = end) {
        for (end++; end < count && ranks[end] == ranks[end - 1] + 1;)
            end++;
        RankRun run = {ranks[start], 1, (int32_t)(end - start)};
        if (!append_run(&line, run, start == 0, end == count, width))
            break;
    }
    return line.items;
}

/* Returns false if it left members out. */
static bool append_group(Line *line, const Group *group) {
    enum { GROUP_WIDTH = 32 };
    size_t width = line->count + GROUP_WIDTH;
    for (uint32_t i = 0; i < group->run_count; i++)
        if (!append_run(line, group->runs[i], i == 0, i + 1 == group->run_count, width))
            return false;
    return true;
}

static void append_members(Line *line, const Profile *profile, Id id) {
    const Comm *comm = &profile->comms.items[id];
    const Group *group = &profile->groups.items[comm->group];
    append(line, !group->run_count ? "each rank alone" : group->size == 1 ? "rank " : "ranks ");
    bool whole = append_group(line, group);
    if (comm->remote_group != NO_ID) {
        append(line, " <-> ");
        whole &= append_group(line, &profile->groups.items[comm->remote_group]);
    }
    if (!whole)
        append(line, brief(" [%u ranks, id %u]", group->size, id).text);
    else if (comm->ordinal)
        append(line, brief(" #%u", comm->ordinal).text);
}

static const char *keep(Profile *profile, Line *line) {
    const char *text = profile_text(profile, line->items);
    free(line->items);
    return text;
}

const char *comm_label(Profile *profile, Id comm) {
    if (comm == NO_ID)
        return profile_text(profile, "none");
    const char *name = profile->comms.items[comm].name;
    if (!strcmp(name, "MPI_COMM_WORLD") || !strcmp(name, "MPI_COMM_SELF"))
        return name;
    Line line = {0};
    append(&line, name);
    append(&line, *name ? " (" : "");
    append_members(&line, profile, comm);
    append(&line, *name ? ")" : "");
    return keep(profile, &line);
}

const char *region_label(Profile *profile, Id region) {
    if (region == NO_ID)
        return profile_text(profile, "none");
    VEC(const char *) names = {0};
    for (; region != NO_ID; region = profile->regions.items[region].parent)
        *VEC_ADD(names) = profile->regions.items[region].name;
    Line line = {0};
    for (size_t i = names.count; i--;) {
        append(&line, names.items[i]);
        append(&line, i ? "/" : "");
    }
    free(names.items);
    return keep(profile, &line);
}
