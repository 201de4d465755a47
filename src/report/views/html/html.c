#include "report/views/html/html.h"

#include "report/model/scan.h"
#include "report/views/html/page_data.h"
#include "report/views/html/whereabouts.h"

#include <string.h>

/* The build puts the files in page/ together: see make/html.mk. */
__asm__(".pushsection .rodata.html_page, \"a\"\n"
        ".hidden html_page\n"
        "html_page:\n"
        ".incbin \"" HTML_PAGE "\"\n"
        ".byte 0\n"
        ".popsection\n");
extern const char html_page[] __attribute__((visibility("hidden")));

#define DATA_MARK "@DATA@"

typedef struct {
    Summary *summary;
    Facets *facets;
    Timelines *timelines;
} Figures;

static void add_rank(void *context, RankDetail *detail) {
    Figures *figures = context;
    summary_add_rank(figures->summary, detail);
    facets_add_rank(figures->facets, detail);
    timelines_add_rank(figures->timelines, detail);
}

static bool put_page(const Figures *figures, FILE *out) {
    Profile *profile = figures->summary->profile;
    const char *mark = strstr(html_page, DATA_MARK);
    fwrite(html_page, 1, (size_t)(mark - html_page), out);
    Json json = {out, .is_packed = true};
    json_open(&json, NULL, '{');
    if (profile_is_partial(profile) && !put_whereabouts(&json, profile))
        return false;
    put_summary(&json, figures->summary);
    put_rank_groups(&json, figures->summary);
    put_timelines(&json, figures->timelines, figures->summary);
    put_facets(&json, figures->facets);
    json_close(&json, '}');
    fputs(mark + strlen(DATA_MARK), out);
    return true;
}

bool html_write(Profile *profile, FILE *out) {
    Figures figures = {summary_new(profile), facets_new(profile), timelines_new(profile)};
    profile->will_rescan |= profile_is_partial(profile);
    bool written = profile_scan(profile, add_rank, &figures);
    if (written) {
        summary_finish(figures.summary);
        written = put_page(&figures, out);
    }
    summary_free(figures.summary);
    facets_free(figures.facets);
    timelines_free(figures.timelines);
    return written;
}
