/* Joins the two accounts of waiting: the blames say which ranks are late and where others wait, and
 * the culprits say in which code. */
#ifndef MPIPROF_CASES_H
#define MPIPROF_CASES_H

#include "report/analysis/blame/blame.h"
#include "report/analysis/blame/culprits.h"

#include <math.h>

typedef struct {
    Culprit culprit;
    Id symptom; /* the blame's stop that it explains best */
    bool has_many_callers;
} Accused;

typedef struct {
    const Role *role;
    Blame blame;
    VEC(Accused) accused; /* largest first */
} Case;

/* The waiting that it causes on the average rank of the role. */
static inline double accused_ns(const Case *one, const Accused *accused) {
    return fmin(accused->culprit.charge.ns, one->role->wait.sum) / (double)one->role->ranks.count;
}

static inline bool has_whole_case(const Case *one, const Accused *accused) {
    return accused_ns(one, accused) > 0.7 * one->blame.wait_ns;
}

/* Where that first shows. */
static inline Id accused_symptom(const Case *one, const Accused *accused) {
    return has_whole_case(one, accused) ? one->blame.symptom : accused->symptom;
}

typedef VEC(Case) Cases;

/* Culprits that cause `share` of the run are accused; smaller ones only where there are none. */
Cases cases_of(const Summary *summary, double share);
void cases_free(Cases *cases);

#endif
