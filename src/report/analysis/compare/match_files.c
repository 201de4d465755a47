#include "report/analysis/compare/match_files.h"

#include "report/model/files.h"

#include <stdlib.h>

typedef struct {
    Comparison *comparison;
    Index names, keys;
    VEC(size_t) runs_with; /* by name: how many of the first runs have it */
} Matcher;

static const char *short_name(const Matcher *matcher, size_t run, Id file) {
    return basename(file_label(matcher->comparison->runs[run].summary->profile, file));
}

static size_t *runs_with(Matcher *matcher, const char *name) {
    Id id = index_add(&matcher->names, name, strlen(name));
    VEC_GROW(matcher->runs_with, (size_t)id + 1);
    return &matcher->runs_with.items[id];
}

/* A name that all runs have is an item of its own. The others go by their families. */
static Item *item_for(Matcher *matcher, Profile *profile, const char *name) {
    Comparison *comparison = matcher->comparison;
    bool is_common = *runs_with(matcher, name) == comparison->run_count && !strchr(name, '*');
    uint64_t key[] = {file_name_family(name), is_common ? hash_bytes(name, strlen(name)) : 0};
    Id id = index_add(&matcher->keys, key, sizeof key);
    if (id == comparison->items[BY_FILE].count)
        return comparison_add_item(comparison, BY_FILE, format_text("%s", name));
    Item *item = &comparison->items[BY_FILE].items[id];
    char *label = format_text("%s", files_pattern(profile, item->label, name));
    free(item->label);
    item->label = label;
    return item;
}

static void add_file(const Run *run, const FileRow *file, Amounts *to) {
    double queued_ns = run->is_corrected ? fmin(file->queued_ns, file->time.sum) : 0;
    double ns = mean_of(run, file->time.sum - queued_ns), samples = fmax(1, (double)file->samples);
    double most_ns = (double)file->time.most * (1 - queued_ns / file->time.sum);
    to->queued_ns += mean_of(run, queued_ns);
    to->ns[TIME_COMPUTE] += ns;
    to->samples += (double)file->samples;
    to->variance += ns * ns / samples;
    if (!run->summary->ages_differ && most_ns > to->most_compute_ns) {
        to->most_compute_ns = most_ns;
        to->most_variance = to->most_compute_ns * file->time.sum / samples;
        to->most_compute_rank = file->time.most_rank;
    }
}

void comparison_match_files(Comparison *comparison) {
    Matcher matcher = {.comparison = comparison};
    for (size_t run = 0; run < comparison->run_count; run++) {
        const Summary *summary = comparison->runs[run].summary;
        if (!(summary->profile->flags & IMAGE_FILES))
            return;
    }
    for (size_t run = 0; run < comparison->run_count; run++) {
        const FileTime *sums = &comparison->runs[run].summary->file_time;
        for (Id id = 0; id < sums->files.count; id++) {
            size_t *count = runs_with(&matcher, short_name(&matcher, run, id));
            *count += sums->files.items[id].time.sum > 0 && *count == run;
        }
    }
    for (size_t run = 0; run < comparison->run_count; run++) {
        const Summary *summary = comparison->runs[run].summary;
        const FileTime *sums = &summary->file_time;
        for (Id id = 0; id < sums->files.count; id++)
            if (sums->files.items[id].time.sum > 0)
                add_file(&comparison->runs[run], &sums->files.items[id],
                         &item_for(&matcher, summary->profile, short_name(&matcher, run, id))
                              ->runs[run]);
    }
    index_free(&matcher.names);
    index_free(&matcher.keys);
    free(matcher.runs_with.items);
}
