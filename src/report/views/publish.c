#include "report/views/publish.h"

#include "base/output.h"
#include "report/analysis/jobs/stored_digest.h"
#include "report/formats/compressor.h"
#include "report/views/banner/banner.h"
#include "report/views/part.h"

#include <errno.h>
#include <string.h>

static void write_markup(Part *part, void (*write)(XmlWriter *writer)) {
    sink_switch(&part->sink, part->compresses ? AS_TAGS : AS_IT_IS);
    write(part->writer);
    sink_switch(&part->sink, AS_IT_IS);
}

static bool add_later_parts(Part *part, const LaterParts *later) {
    VEC_EACH (sums, later->sums)
        if (!part_join(part, sums->ranks, &sums->packed))
            return false;
    return later->pass_text(later->context, &part->sink) ||
           profile_fail(part->profile, "MPI failed to bring the profile to rank 0");
}

static void write_end(Part *part) {
    if (part->profile->time_waited)
        part->profile->report_ns = part->profile->time_waited();
    write_markup(part, xml_write_tail);
    if (part->compresses && xml_rows_written(part->writer) > LARGE_PROFILE_ROWS)
        summary_store(part->summary, &part->sink);
    summary_finish(part->summary);
    digest_store(part->summary, &part->sink, part->compresses);
}

/* If it succeeds, the part's summary is finished. */
static bool write_document(Part *part, const LaterParts *later) {
    write_markup(part, xml_write_head);
    if (!part_scan(part) || (later && !add_later_parts(part, later)))
        return false;
    write_end(part);
    return true;
}

bool profile_write(Profile *profile, bool compresses, FILE *out) {
    if (compresses && compressor_trouble())
        return profile_fail(profile, "cannot compress without zlib: %s", compressor_trouble());
    Part part;
    part_start(&part, profile, compresses, out, NULL);
    bool is_whole = write_document(&part, NULL);
    part_free(&part);
    return is_whole;
}

typedef struct {
    Profile *profile;
    const LaterParts *later;
    const char *xml_path;
    FILE *banner;
    Output output;
    Part part;
    bool written;
} Publication;

static bool cannot_write(const Publication *publication) {
    return profile_fail(publication->profile, "cannot write %s: %s", publication->xml_path,
                        strerror(errno));
}

static void publish(void *context) {
    Publication *publication = context;
    Profile *profile = publication->profile;
    const char *path = publication->xml_path;
    bool is_open = output_open(&publication->output, path) || cannot_write(publication);
    bool compresses = is_gzip_name(path) && !compressor_trouble();
    part_start(&publication->part, profile, compresses, publication->output.stream, NULL);
    if (!write_document(&publication->part, publication->later))
        return;
    publication->written =
        is_open && (output_commit(&publication->output) || cannot_write(publication));
    profile->location = profile_text(profile, publication->written ? path : "");
    if (publication->banner)
        banner_print(publication->part.summary, publication->banner);
}

bool profile_publish(Profile *profile, const LaterParts *later, const char *xml_path,
                     FILE *banner) {
    Publication publication = {profile, later, xml_path, .banner = banner};
    /* The stream points into this frame, so it must be closed however the work ends. */
    bool had_memory = survive_out_of_memory(publish, &publication);
    if (publication.output.stream)
        output_abandon(&publication.output);
    if (!had_memory)
        out_of_memory();
    part_free(&publication.part);
    return publication.written;
}
