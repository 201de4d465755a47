/* Findings that several runs of a program have in common. */
#ifndef MPIPROF_RECURRING_H
#define MPIPROF_RECURRING_H

#include "report/analysis/jobs/usage.h"

typedef struct {
    FindingKind kind;
    const char *program, *routine;
    uint64_t jobs, of_jobs;    /* that have it, and all of the program */
    unsigned __int128 gain_ns; /* of one core, if it were fixed in all of them */
    const char *example;       /* the job with the largest gain */
    uint64_t example_gain_ns;
    const char *last_job;
} RecurringFinding;

/* All zeros is an empty one. */
typedef struct {
    VEC(RecurringFinding) rows; /* once finished: only those that recur, the largest gain first */
    VEC(uint64_t) program_jobs;
    Index keys, programs, routines;
} Recurring;

void recurring_add(Recurring *recurring, const Job *job);
void recurring_finish(Recurring *recurring);
void recurring_free(Recurring *recurring);

#endif
