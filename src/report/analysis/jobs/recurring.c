#include "report/analysis/jobs/recurring.h"

#include "report/analysis/jobs/median.h"

#include <stdlib.h>
#include <string.h>

static RecurringFinding *row_for(Recurring *recurring, const char *program,
                                 const BriefFinding *finding) {
    Id routine = index_add(&recurring->routines, finding->routine, strlen(finding->routine));
    uint64_t key[] = {(uintptr_t)program, finding->kind, routine};
    RecurringFinding *row = VEC_FOR_KEY(recurring->rows, recurring->keys, key);
    row->kind = (FindingKind)finding->kind;
    row->program = program;
    row->routine = index_key(&recurring->routines, routine);
    return row;
}

void recurring_add(Recurring *recurring, const Job *job) {
    const char *program = job->labels[JOB_KEY_PROGRAM], *name = job->labels[JOB_KEY_JOB];
    double cores = digest_total(job->digest, AMOUNT_CORES);
    ++*VEC_FOR_KEY(recurring->program_jobs, recurring->programs, program);
    VEC_EACH (finding, job->digest->findings) {
        RecurringFinding *row = row_for(recurring, program, finding);
        uint64_t gain_ns = whole_number(cores * (double)finding->gain_ns);
        row->jobs += row->last_job != name;
        row->last_job = name;
        row->gain_ns += gain_ns;
        if (!row->example || gain_ns > row->example_gain_ns ||
            (gain_ns == row->example_gain_ns && strcmp(name, row->example) < 0)) {
            row->example = name;
            row->example_gain_ns = gain_ns;
        }
    }
}

static int by_gain(const void *left, const void *right) {
    const RecurringFinding *a = left, *b = right;
    return largest_first((double)a->gain_ns, (double)b->gain_ns)
               ?: largest_first((double)a->jobs, (double)b->jobs)
                  ?: strcmp(a->program, b->program)
                     ?: strcmp(a->routine, b->routine) ?: (int)a->kind - (int)b->kind;
}

/* Each job's slow node is another one, and slow_nodes.h weighs the evidence for it. */
void recurring_finish(Recurring *recurring) {
    size_t kept = 0;
    VEC_EACH (row, recurring->rows) {
        row->of_jobs = *VEC_FOR_KEY(recurring->program_jobs, recurring->programs, row->program);
        if (row->jobs > 1 && row->kind != FINDING_SLOW_NODE)
            recurring->rows.items[kept++] = *row;
    }
    recurring->rows.count = kept;
    if (kept)
        qsort(recurring->rows.items, kept, sizeof(RecurringFinding), by_gain);
}

void recurring_free(Recurring *recurring) {
    free(recurring->rows.items);
    free(recurring->program_jobs.items);
    index_free(&recurring->keys);
    index_free(&recurring->programs);
    index_free(&recurring->routines);
}
