#include "report/analysis/findings/file_evidence.h"

#include "report/analysis/findings/wording.h"
#include "report/model/files.h"

#include <stdlib.h>

static const double NEARLY_ALL = 0.8;

/* By site: the waiting that each nanosecond of its routine surely causes. */
static double *waiting_factors(const Summary *summary) {
    const Profile *profile = summary->profile;
    double *factors = allocate(profile->sites.count, sizeof *factors);
    Index names = {0};
    VEC(double) of_routine = {0};
    VEC_EACH (row, summary->routines.rows)
        if (row->caused.ns > 0 && charge_is_sure(row->caused))
            *VEC_FOR_KEY(of_routine, names, row->site->routine) =
                ratio(row->caused.ns, row->sum.time.sum);
    VEC_EACH (site, profile->sites) {
        Id id = index_find(&names, &site->routine, sizeof site->routine);
        factors[site - profile->sites.items] = id < of_routine.count ? of_routine.items[id] : 0;
    }
    free(of_routine.items);
    index_free(&names);
    return factors;
}

static void add_up(const Summary *summary, const bool *is_chosen, FileEvidence *evidence) {
    const FileTime *sums = &summary->file_time;
    const Site *sites = summary->profile->sites.items;
    double *factors = waiting_factors(summary);
    double *site_ns = allocate(summary->profile->sites.count, sizeof *site_ns);
    VEC_EACH (use, sums->uses) {
        if (!is_chosen[use - sums->uses.items])
            continue;
        evidence->ns += use->time.sum;
        evidence->samples += (double)use->samples;
        evidence->work_ns[use->key.work] += use->time.sum;
        evidence->cost_ns +=
            ratio(use->time.sum * (1 + factors[use_site(sums, use) - sites]), summary->run.ranks);
        site_ns[use_site(sums, use) - sites] += use->time.sum;
    }
    double most_ns = -1;
    VEC_EACH (use, sums->uses) {
        if (!is_chosen[use - sums->uses.items])
            continue;
        double ns = site_ns[use_site(sums, use) - sites];
        if (ns > most_ns || (ns == most_ns && use->time.sum > evidence->main->time.sum)) {
            most_ns = ns;
            evidence->main = use;
        }
    }
    free(site_ns);
    free(factors);
}

typedef struct {
    double ns, samples;
} Share;

static void add_share(Share *sum, double ns, double samples) {
    sum->ns += ns;
    sum->samples += samples;
}

/* A library's samples may lack the file that those in the kernel show, at the same line. */
static Share *shares_of_files(const FileTime *sums, const bool *is_chosen, FileEvidence *evidence) {
    Share *shares = allocate(sums->files.count, sizeof *shares);
    const Site *site = use_site(sums, evidence->main);
    bool has_names = false;
    VEC_EACH (use, sums->uses)
        if (is_chosen[use - sums->uses.items] && use_site(sums, use)->routine == site->routine) {
            evidence->main_ns += use->time.sum;
            add_share(&shares[use->key.file], use->time.sum, (double)use->samples);
            has_names |= use->key.file != NO_FILE;
        }
    VEC_EACH (use, sums->uses)
        if (!has_names && use_site(sums, use) == site && work_is_in_kernel(use->key.work))
            add_share(&shares[use->key.file], use->time.sum, (double)use->samples);
    shares[NO_FILE] = (Share){0};
    return shares;
}

/* It takes more samples to speak for time of which most has no file. */
static bool stands_out(Share file, double named_ns, double all_ns) {
    enum { FEWEST_SAMPLES = 3, FEWEST_FOR_OTHERS = 8, SMALLEST_PART = 4 };
    return SMALLEST_PART * file.ns >= named_ns &&
           file.samples >= (2 * named_ns >= all_ns ? FEWEST_SAMPLES : FEWEST_FOR_OTHERS);
}

static void name_file(const Summary *summary, const bool *is_chosen, FileEvidence *evidence) {
    const File *files = summary->profile->files.items;
    size_t count = summary->file_time.files.count;
    Share *shares = shares_of_files(&summary->file_time, is_chosen, evidence);
    double named_ns = 0;
    Id top = NO_FILE;
    for (Id id = 0; id < count; id++) {
        top = shares[id].ns > shares[top].ns ? id : top;
        named_ns += shares[id].ns;
    }
    const char *name = files[top].name;
    Share share = shares[top];
    for (Id id = 0; shares[top].ns < NEARLY_ALL * named_ns && id < count; id++)
        if (id != top && shares[id].ns &&
            file_name_family(files[id].name) == file_name_family(name)) {
            name = files_pattern(summary->profile, name, files[id].name);
            add_share(&share, shares[id].ns, shares[id].samples);
        }
    evidence->file = stands_out(share, named_ns, evidence->main_ns) ? name : NULL;
    evidence->file_ns = evidence->main_ns * ratio(share.ns, named_ns);
    free(shares);
}

FileEvidence file_evidence(const Summary *summary, const bool *is_chosen) {
    FileEvidence evidence = {0};
    add_up(summary, is_chosen, &evidence);
    if (evidence.main)
        name_file(summary, is_chosen, &evidence);
    return evidence;
}

const char *file_work_phrase(const Summary *summary, const FileEvidence *evidence) {
    FileWork work = main_work(evidence->work_ns);
    return evidence->work_ns[work] > 0.95 * evidence->ns
               ? work_words[work]
               : phrase(summary, "input and output, above all %s", work_words[work]);
}

const char *file_place_phrase(const Summary *summary, const FileEvidence *evidence) {
    enum { LONGEST_NAME = 70 };
    const char *site =
        phrase(summary, "in %.150s", use_site(&summary->file_time, evidence->main)->label);
    const char *most = evidence->main_ns < NEARLY_ALL * evidence->ns ? "most of all " : "";
    if (!evidence->file)
        return phrase(summary, "%s%s", most, site);
    const char *name = evidence->file;
    while (strlen(name) > LONGEST_NAME && strchr(name + 1, '/'))
        name = strchr(name + 1, '/');
    return phrase(summary, "%s%s, %son %s%s", most, site,
                  evidence->file_ns < NEARLY_ALL * evidence->main_ns ? "above all " : "",
                  name == evidence->file ? "" : "...", name);
}
