/* Input and output without MPI: its bytes, and its time by file. */
#include "report/model/files.h"
#include "report/views/banner/sections.h"

#include <stdlib.h>

enum { BRIEF_FILES = 3, FULL_FILES = 40, NOTABLE_BYTES = 1 << 20 };
/* Shares of the run: of all files, on the average rank; and of one, on the rank with the most. */
static const double NOTABLE_WORK = 0.005, NOTABLE_FILE = 0.02;

static const char *time_phrase(const Report *report) {
    const Summary *summary = report->summary;
    const FileTime *sums = &summary->file_time;
    double least_ns = report->full ? 0 : NOTABLE_WORK * summary->run.sum;
    if (sums->all_ns <= least_ns || !has_enough_samples(&summary->heaps))
        return "";
    const char *parts = "";
    for (FileWork work = WORK_READ; work < WORK_COUNT; work++)
        if (sums->work[work].sum > least_ns)
            parts = profile_format(report->profile, "%s%s %s %s", parts, *parts ? "," : ":",
                                   human_percent(sums->work[work].sum, summary->run.sum).text,
                                   work_words[work]);
    return profile_format(report->profile, "%s of the run%s",
                          human_percent(sums->all_ns, summary->run.sum).text, parts);
}

void print_file_totals(const Report *report) {
    const char *time = time_phrase(report);
    double read = 0, written = 0;
    VEC_EACH (rank, report->profile->ranks) {
        read += (double)rank->bytes_read;
        written += (double)rank->bytes_written;
    }
    if (report->profile->flags & IMAGE_FILE_BYTES &&
        (*time || report->full || read + written >= NOTABLE_BYTES))
        page_paragraph(report->out, "Files     ", "%s%s%s read and %s written", time,
                       *time ? "; " : "", human_bytes(read).text, human_bytes(written).text);
    else if (*time)
        page_paragraph(report->out, "Files     ", "%s", time);
}

static double file_weight(const Summary *summary, Id id) {
    return summary->file_time.files.items[id].time.sum;
}

static void add_file(const Report *report, Grid *grid, Id id) {
    const Summary *summary = report->summary;
    const FileRow *file = &summary->file_time.files.items[id];
    double run_ns = spread_mean(&summary->run);
    FileWork work = main_work(file->work_ns);
    GRID_ADD(
        grid, file_label(report->profile, id), human_percent(file->time.sum, summary->run.sum).text,
        human_percent(fmin((double)file->time.most, run_ns), run_ns).text,
        brief("%d", file->time.most_rank).text,
        brief("%.0f%% %s", 100 * ratio(file->work_ns[work], file->time.sum), work_names[work]).text,
        file->routine);
}

void print_files(const Report *report) {
    const Summary *summary = report->summary;
    if (!has_enough_samples(&summary->heaps))
        return;
    size_t count = summary->file_time.files.count, shown = 0;
    double least_ns = report->full ? 0 : NOTABLE_FILE * spread_mean(&summary->run);
    Ranking ranking = rank_rows(report, count, count, file_weight);
    Grid grid = grid_new(">File (sampled)|Of run|Max|on|<Mostly|^Routine");
    VEC_EACH (id, ranking)
        if ((double)summary->file_time.files.items[*id].time.most > least_ns &&
            shown++ < (report->full ? FULL_FILES : BRIEF_FILES))
            add_file(report, &grid, *id);
    grid_print(&grid, report->out, report->full ? "Files" : NULL);
    if (shown > FULL_FILES && report->full)
        fprintf(report->out, "... and %zu more: `mpiprof table --of compute --by file` has all.\n",
                shown - FULL_FILES);
    free(ranking.items);
}
