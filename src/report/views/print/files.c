#include "report/views/print/files.h"

#include "report/model/files.h"
#include "report/views/print/grid.h"

static void add_file(Grid *grid, Profile *profile, Id id, const FileRow *file) {
    GRID_PUT(grid, as_text(file_label(profile, id)), as_text(file->routine),
             as_time(file->time.sum), as_count(file->samples), as_count(file->time.ranks),
             as_whole(UNIT_NS, file->time.most), as_id((Id)file->time.most_rank));
    for (FileWork work = WORK_READ; work < WORK_COUNT; work++)
        GRID_PUT(grid, as_time(file->work_ns[work]));
}

void put_files(Json *json, const Summary *summary) {
    Profile *profile = summary->profile;
    const FileTime *sums = &summary->file_time;
    if (!(profile->flags & IMAGE_FILES)) {
        json_put(json, "files", (Figure){0});
        return;
    }
    const char *unit = json->is_packed ? "ns" : "s";
    const char *layout = profile_format(
        profile, "file|routine|time_%s|samples|ranks|max_rank_%s|max_rank", unit, unit);
    for (FileWork work = WORK_READ; work < WORK_COUNT; work++)
        layout = profile_format(profile, "%s|%s_%s", layout, work_names[work], unit);
    Grid grid = grid_within(json, "files", layout);
    json->needs_line = false;
    for (Id id = 0; id < sums->files.count; id++)
        if (sums->files.items[id].routine)
            add_file(&grid, profile, id, &sums->files.items[id]);
    grid_end(&grid);
}
