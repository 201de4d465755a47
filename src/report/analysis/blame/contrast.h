/* A contrast sets the samples of late ranks against those of ranks that waited. What the late ones
 * have more of is what caused the waiting. */
#ifndef MPIPROF_CONTRAST_H
#define MPIPROF_CONTRAST_H

#include "report/analysis/sums/heaps.h"

/* The heap's time counts `factor` times: above 0 on the late side, and below on the other. */
typedef struct {
    Heap *heap;
    double factor;
} Term;

typedef VEC(Term) Contrast;

typedef struct {
    const CodeTree *code;
    Charge *charges;         /* by node, each with all that it calls */
    struct Excess *excesses; /* by node; all zeros between contrasts */
} Ledger;

/* The caller frees its two arrays. */
Ledger ledger_new(const CodeTree *code);

/* Shares out `wait_ns` among the code that the contrast points to: adds to the ledger's charges,
 * and to the heaps' `caused`. */
void charge_contrast(Ledger *ledger, const Contrast *contrast, double wait_ns);

#endif
