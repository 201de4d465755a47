#include "report/model/scan.h"

#include "report/model/files.h"
#include "report/model/samples.h"
#include "report/model/waiting.h"

typedef struct {
    Profile *profile;
    WaitEstimator *estimator;
    RankVisitor *visit;
    void *context;
} Scan;

static void show_progress(const Profile *profile, size_t done) {
    if (profile->show_progress)
        profile->show_progress("reading ranks", done, profile->ranks.count);
}

static void derive_and_visit(void *context, RankDetail *detail) {
    Scan *scan = context;
    show_progress(scan->profile, (size_t)detail->rank);
    files_settle(scan->profile, detail);
    threads_weigh(scan->profile, detail);
    samples_weigh(scan->profile, detail);
    waiting_estimate(scan->estimator, detail);
    VEC_EACH (thread, detail->threads)
        if (thread->fault != NO_ID)
            *VEC_ADD(scan->profile->faults) = (Fault){detail->rank, thread->fault};
    scan->visit(scan->context, detail);
}

bool profile_scan(Profile *profile, RankVisitor *visit, void *context) {
    Scan scan = {profile, waiting_estimator_new(profile), visit, context};
    profile->faults.count = 0;
    bool scanned = profile->source.scan(profile, profile->source.state, derive_and_visit, &scan);
    waiting_estimator_free(scan.estimator);
    show_progress(profile, profile->ranks.count);
    return scanned;
}
