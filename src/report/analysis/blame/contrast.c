/* The waiting flows down the code tree. At each node it goes to the children whose excess is more
 * than chance, so that the noise of a large, balanced routine takes none of it. */
#include "report/analysis/blame/contrast.h"

#include "report/model/spread.h"

#include <math.h>
#include <stdlib.h>

/* In standard errors. */
static const double BEYOND_CHANCE = 2;

typedef struct {
    double ns;       /* the late side's time less the other side's */
    double late_ns;  /* the late side's alone */
    double variance; /* were the number of samples left to chance too: see error_of() */
} Difference;

/* What the contrast shows at one node. */
typedef struct Excess {
    bool is_seen;
    Difference all;
    double late_samples;
    double clear_ns;    /* of the children that have a clear excess */
    Difference unclear; /* of the others together */
    double hinted_ns;   /* of those of them that have any */
    double caused_ns;
} Excess;

typedef struct {
    Ledger *ledger;
    VEC(Id) nodes; /* that the contrast has; parents first */
    Difference whole;
} Sharing;

Ledger ledger_new(const CodeTree *code) {
    return (Ledger){code, allocate(code->nodes.count, sizeof(Charge)),
                    allocate(code->nodes.count, sizeof(Excess))};
}

static Difference difference_of(const Term *term) {
    double ns = term->factor * term->heap->time_ns;
    return (Difference){ns, fmax(0, ns), ns * ns / fmax(1, term->heap->samples)};
}

static void add_difference(Difference *sum, Difference more) {
    *sum =
        (Difference){sum->ns + more.ns, sum->late_ns + more.late_ns, sum->variance + more.variance};
}

/* The lengths of passes are measured, and only how they divide is sampled. So chance has no part
 * in a node that has all the samples. */
static double left_to_chance(const Sharing *sharing, const Difference *part) {
    return fmax(0, 1 - ratio(part->variance, sharing->whole.variance));
}

static double error_of(const Sharing *sharing, const Difference *part) {
    return sqrt(part->variance * left_to_chance(sharing, part));
}

/* Among many routines a few pass by luck, which matters where the error dwarfs what is shared. */
static bool is_clear(const Sharing *sharing, const Difference *part) {
    return fmin(part->ns, sharing->whole.ns) > BEYOND_CHANCE * error_of(sharing, part);
}

static Id parent_of(const Sharing *sharing, Id node) {
    return sharing->ledger->code->nodes.items[node].parent;
}

static int ascending(const void *a, const void *b) {
    return (*(const Id *)a > *(const Id *)b) - (*(const Id *)a < *(const Id *)b);
}

static void add_up(Sharing *sharing, const Contrast *contrast) {
    Excess *excesses = sharing->ledger->excesses;
    VEC_EACH (term, *contrast) {
        Id node = term->heap->key.code;
        add_difference(&sharing->whole, difference_of(term));
        add_difference(&excesses[node].all, difference_of(term));
        excesses[node].late_samples += term->factor > 0 ? term->heap->samples : 0;
        for (; node != NO_ID && !excesses[node].is_seen; node = parent_of(sharing, node)) {
            excesses[node].is_seen = true;
            *VEC_ADD(sharing->nodes) = node;
        }
    }
    if (!sharing->nodes.count)
        return;
    qsort(sharing->nodes.items, sharing->nodes.count, sizeof(Id), ascending);
    for (size_t i = sharing->nodes.count; --i;) {
        const Excess *child = &excesses[sharing->nodes.items[i]];
        Excess *parent = &excesses[parent_of(sharing, sharing->nodes.items[i])];
        add_difference(&parent->all, child->all);
        parent->late_samples += child->late_samples;
        if (is_clear(sharing, &child->all)) {
            parent->clear_ns += child->all.ns;
        } else {
            add_difference(&parent->unclear, child->all);
            parent->hinted_ns += fmax(0, child->all.ns);
        }
    }
}

/* The unclear children get what they have together, if that is clear or there are no others. Among
 * them it follows their excess where that means something, and else their time. */
static double part_of_parent(const Sharing *sharing, const Excess *parent, const Excess *child) {
    double unclear_ns = is_clear(sharing, &parent->unclear) ? parent->unclear.ns : 0;
    double unclear = parent->clear_ns ? unclear_ns / (parent->clear_ns + unclear_ns) : 1;
    if (is_clear(sharing, &child->all))
        return (1 - unclear) * child->all.ns / parent->clear_ns;
    if (parent->unclear.ns > sqrt(parent->unclear.variance))
        return unclear * fmax(0, child->all.ns) / parent->hinted_ns;
    return unclear * ratio(child->all.late_ns, parent->unclear.late_ns);
}

void charge_contrast(Ledger *ledger, const Contrast *contrast, double wait_ns) {
    if (wait_ns <= 0)
        return;
    Sharing sharing = {.ledger = ledger};
    Excess *excesses = ledger->excesses;
    add_up(&sharing, contrast);
    /* No error is larger than what there is to share. */
    double scale =
        ratio(wait_ns * wait_ns, fmax(sharing.whole.ns * sharing.whole.ns, sharing.whole.variance));
    VEC_EACH (node, sharing.nodes) {
        Excess *own = &excesses[*node];
        const Excess *parent = *node == CODE_ROOT ? NULL : &excesses[parent_of(&sharing, *node)];
        own->caused_ns =
            parent ? parent->caused_ns * part_of_parent(&sharing, parent, own) : wait_ns;
        ledger->charges[*node].ns += own->caused_ns;
        ledger->charges[*node].variance +=
            scale * own->all.variance * left_to_chance(&sharing, &own->all) +
            own->caused_ns * own->caused_ns / fmax(1, own->late_samples);
    }
    VEC_EACH (term, *contrast) {
        Heap *heap = term->heap;
        const Excess *line = &excesses[heap->key.code];
        const Excess *routine = &excesses[parent_of(&sharing, heap->key.code)];
        Difference own = difference_of(term);
        double caused_ns = line->caused_ns * ratio(own.late_ns, line->all.late_ns);
        heap->caused.ns += caused_ns;
        heap->caused.variance += scale * own.variance * left_to_chance(&sharing, &routine->all) +
                                 caused_ns * caused_ns / fmax(1, heap->samples);
    }
    VEC_EACH (node, sharing.nodes)
        excesses[*node] = (Excess){0};
    free(sharing.nodes.items);
}
