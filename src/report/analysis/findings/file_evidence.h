/* What some part of the time in input and output comes to, and the words for it. */
#ifndef MPIPROF_FINDINGS_FILE_EVIDENCE_H
#define MPIPROF_FINDINGS_FILE_EVIDENCE_H

#include "report/analysis/summary_data.h"

typedef struct {
    double ns, samples;
    double cost_ns; /* of wall time: that on the average rank, and the waiting that it causes */
    double work_ns[WORK_COUNT];
    const FileUse *main; /* the largest in the line with the most time; NULL if there are none */
    double main_ns;      /* of that line's routine */
    const char *file;    /* its main file, or a pattern for that and its like; or NULL */
    double file_ns;
} FileEvidence;

/* `is_chosen` is by Summary.file_time.uses. */
FileEvidence file_evidence(const Summary *summary, const bool *is_chosen);

/* "reading", or "input and output, above all compression" */
const char *file_work_phrase(const Summary *summary, const FileEvidence *evidence);

/* "on /data/a.nc, in read_met (met.F90:12)", with "most of all" where that is only a part. */
const char *file_place_phrase(const Summary *summary, const FileEvidence *evidence);

#endif
