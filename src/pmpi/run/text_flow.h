/* The scribes' text flows up their tree to rank 0, in the order of the ranks. Each scribe gathers
 * its subtree's into long messages, so that rank 0 takes few, and needs no more room than one. */
#ifndef MPIPROF_TEXT_FLOW_H
#define MPIPROF_TEXT_FLOW_H

#include "pmpi/run/relay.h"
#include "report/formats/sink.h"

typedef struct {
    Relay *relay;
    int32_t rank, world_size;
    Bytes gathered;
    bool is_drained; /* the children have sent all */
} TextFlow;

/* Takes all the memory that the flow will need. The caller frees `gathered`. */
void text_flow_reserve(TextFlow *flow);

/* For any scribe but rank 0: sends its own text, and then that of its children. */
void text_flow_send(TextFlow *flow, const Bytes *own);

/* For rank 0: takes its children's text, unless it has done so. `target` may be NULL. */
bool text_flow_receive(void *flow, Sink *target);

#endif
