/* The parts of the Files view. */
#include "report/views/print/files.h"
#include "report/model/files.h"
#include "report/views/html/page_data.h"

#include <stdlib.h>

enum { MOST_USES = 2000, MOST_GROUPS = 256 };

/* The uses that differ only in their paths to one site. */
typedef struct {
    FileUse use;
    double ns, samples;
} SiteUse;

static void put_uses(Json *json, const Summary *summary) {
    const FileTime *sums = &summary->file_time;
    Index ids = {0};
    VEC(SiteUse) rows = {0};
    VEC_EACH (use, sums->uses) {
        uintptr_t key[] = {(uintptr_t)use_site(sums, use), use->key.file, use->key.work};
        SiteUse *row = VEC_FOR_KEY(rows, ids, key);
        *row = (SiteUse){*use, row->ns + use->time.sum, row->samples + (double)use->samples};
    }
    double least_ns = CUT_OFF(row, rows, row->ns, MOST_USES);
    Grid grid = grid_within(json, "file_uses", "file|operation|site|routine|time_ns|samples");
    VEC_EACH (row, rows) {
        const Site *site = use_site(sums, &row->use);
        if (row->ns > least_ns)
            GRID_PUT(&grid, as_text(file_label(summary->profile, row->use.key.file)),
                     as_text(work_names[row->use.key.work]), as_text(site->label),
                     as_text(site->routine), as_time(row->ns), as_real(UNIT_COUNT, row->samples));
    }
    grid_end(&grid);
    free(rows.items);
    index_free(&ids);
}

/* Sums over each group of `width` neighbours. */
static void put_groups(Json *json, const Summary *summary, size_t width) {
    const Profile *profile = summary->profile;
    bool has_bytes = profile->flags & IMAGE_FILE_BYTES;
    Grid grid = grid_within(json, "file_groups", "ranks|time_ns|bytes_read|bytes_written");
    for (size_t first = 0; first < profile->ranks.count; first += width) {
        double ranks = 0, ns = 0, read = 0, written = 0;
        for (size_t i = first; i < first + width && i < profile->ranks.count; i++) {
            ranks += profile->ranks.items[i].state != RANK_MISSING;
            ns += (double)summary->file_time.rank_ns[i];
            read += (double)profile->ranks.items[i].bytes_read;
            written += (double)profile->ranks.items[i].bytes_written;
        }
        GRID_PUT(&grid, as_real(UNIT_COUNT, ranks),
                 known_if(profile->flags & IMAGE_FILES, as_time(ns)),
                 known_if(has_bytes, as_real(UNIT_BYTES, read)),
                 known_if(has_bytes, as_real(UNIT_BYTES, written)));
    }
    grid_end(&grid);
}

void put_file_tables(Json *json, const Summary *summary) {
    size_t width = (size_t)1 << grouping_shift(summary->profile->ranks.count, MOST_GROUPS);
    put_files(json, summary);
    put_uses(json, summary);
    json_put(json, "file_group_width", as_count(width));
    put_groups(json, summary, width);
}
