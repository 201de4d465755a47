/* An empty message ends a scribe's text. Once the flow has begun, only MPI can fail. */
#include "pmpi/run/text_flow.h"

#include "pmpi/run/scribes.h"

enum { MESSAGE_BYTES = 2 << 20 };

void text_flow_reserve(TextFlow *flow) { bytes_room(&flow->gathered, MESSAGE_BYTES); }

static void pass_on(TextFlow *flow, Sink *target) {
    Bytes *gathered = &flow->gathered;
    if (flow->rank && gathered->count)
        relay_send(flow->relay, parent_of(flow->rank), gathered->items, gathered->count);
    else if (target && !flow->relay->failed)
        sink_put(target, gathered->items, gathered->count);
    gathered->count = 0;
}

static void pass_on_children(TextFlow *flow, Sink *target) {
    Bytes *gathered = &flow->gathered;
    EACH_CHILD (child, flow->rank, flow->world_size)
        for (size_t bytes = 1; bytes; gathered->count += bytes) {
            bytes = relay_await(flow->relay, child);
            if (gathered->count + bytes > MESSAGE_BYTES)
                pass_on(flow, target);
            relay_take(flow->relay, child, gathered->items + gathered->count, bytes);
        }
    pass_on(flow, target);
    flow->is_drained = true;
}

void text_flow_send(TextFlow *flow, const Bytes *own) {
    int32_t parent = parent_of(flow->rank);
    size_t sent = 0;
    for (; own->count - sent > MESSAGE_BYTES; sent += MESSAGE_BYTES)
        relay_send(flow->relay, parent, own->items + sent, MESSAGE_BYTES);
    bytes_append(&flow->gathered, own->items + sent, own->count - sent);
    pass_on_children(flow, NULL);
    relay_send(flow->relay, parent, NULL, 0);
}

bool text_flow_receive(void *context, Sink *target) {
    TextFlow *flow = context;
    if (!flow->is_drained)
        pass_on_children(flow, target);
    return !flow->relay->failed;
}
