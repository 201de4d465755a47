#include "report/views/publish.h"

#include "base/output.h"
#include "report/formats/symbols.h"
#include "report/formats/xml/xml.h"
#include "report/model/scan.h"
#include "report/model/sites.h"
#include "report/views/banner/banner.h"

#include <errno.h>
#include <string.h>

typedef struct {
    Profile *profile;
    const char *xml_path;
    FILE *banner;
    Output output;
    XmlWriter *writer; /* NULL if the file could not be made */
    Summary *summary;  /* NULL without a banner */
    bool written;
} Publication;

static void add_rank(void *context, RankDetail *detail) {
    Publication *publication = context;
    if (publication->writer)
        xml_write_rank(publication->writer, detail);
    if (publication->summary)
        summary_add_rank(publication->summary, detail);
}

static bool cannot_write(const Publication *publication) {
    return profile_fail(publication->profile, "cannot write %s: %s", publication->xml_path,
                        strerror(errno));
}

static void publish(void *context) {
    Publication *publication = context;
    Profile *profile = publication->profile;
    profile_resolve_symbols(profile, NULL);
    profile_find_sites(profile);
    if (publication->banner)
        publication->summary = summary_new(profile);
    if (output_open(&publication->output, publication->xml_path))
        publication->writer = xml_writer_start(profile, publication->output.stream);
    else
        cannot_write(publication);

    bool scanned = profile_scan(profile, add_rank, publication);
    if (publication->writer) {
        xml_writer_finish(publication->writer, scanned);
        publication->written =
            scanned && (output_commit(&publication->output) || cannot_write(publication));
    }
    profile->location = profile_text(profile, publication->written ? publication->xml_path : "");
    if (publication->summary && scanned) {
        summary_finish(publication->summary);
        banner_print(publication->summary, publication->banner);
    }
    summary_free(publication->summary);
}

bool profile_publish(Profile *profile, const char *xml_path, FILE *banner) {
    Publication publication = {.profile = profile, .xml_path = xml_path, .banner = banner};
    /* The stream points into this frame, so it must be closed however the work ends. */
    bool had_memory = survive_out_of_memory(publish, &publication);
    if (publication.output.stream)
        output_abandon(&publication.output);
    if (!had_memory)
        out_of_memory();
    return publication.written;
}
