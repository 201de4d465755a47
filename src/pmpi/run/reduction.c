#include "pmpi/run/reduction.h"

#include "pmpi/run/delivery.h"
#include "pmpi/run/scribes.h"
#include "pmpi/run/text_flow.h"
#include "record/job/directory.h"
#include "record/store.h"
#include "report/formats/compressor.h"
#include "report/formats/image/merge.h"
#include "report/model/sites.h"
#include "report/views/part.h"

#include <stdlib.h>

/* A scribe's work. */
typedef struct {
    Relay relay;
    int32_t rank, size;
    size_t image_bytes;
    Profile *profile;
    int32_t member; /* the rank whose image is to be decoded next */
    Bytes message;
    /* The merged Ids are rank 0's own, so it keeps the detail that it decodes. The other scribes
     * use only the first, and decode each image again once they have those Ids. */
    RankDetail details[RANKS_PER_SCRIBE];
    Part part;
    Bytes text;
    LaterParts later;
    TextFlow flow;
} Scribe;

static void attempt(Scribe *scribe, void (*step)(void *scribe)) {
    relay_attempt(&scribe->relay, step, scribe);
}

static void send_message(Scribe *scribe, int32_t to) {
    relay_send(&scribe->relay, to, scribe->message.items, scribe->message.count);
}

static void receive_message(Scribe *scribe, int32_t from) {
    relay_receive(&scribe->relay, from, &scribe->message);
}

static bool has_later_parts(const Scribe *scribe) { return scribe->size > RANKS_PER_SCRIBE; }

/* An image is sealed with a last reading of the clock. */
static Image member_image(const Scribe *scribe) {
    if (scribe->member == scribe->rank)
        return (Image){image, scribe->image_bytes, image->updated};
    const ImageHeader *header = (const ImageHeader *)scribe->message.items;
    return (Image){header, scribe->message.count, header->updated};
}

static void add_image(void *context) {
    Scribe *scribe = context;
    if (!scribe->profile)
        scribe->profile = profile_new();
    Image copy = member_image(scribe);
    RankDetail *detail = &scribe->details[scribe->rank ? 0 : scribe->member];
    scribe->relay.failed = !profile_add_final_image(scribe->profile, &copy, detail);
}

static void merge_message(void *context) {
    Scribe *scribe = context;
    profile_merge_packed(scribe->profile, &scribe->message);
}

static void pack_tables(void *context) {
    Scribe *scribe = context;
    scribe->message.count = 0;
    profile_pack(scribe->profile, false, &scribe->message);
}

/* Each image is taken before the one before it is decoded, while its sender is still awake. */
static void add_images(Scribe *scribe) {
    RankRange own = own_ranks(scribe->rank, scribe->size);
    if (own.first + 1 < own.end)
        receive_message(scribe, own.first + 1);
    for (scribe->member = own.first; scribe->member < own.end; scribe->member++) {
        if (scribe->member > own.first + 1)
            receive_message(scribe, scribe->member);
        attempt(scribe, add_image);
    }
}

static void merge_tables_upward(Scribe *scribe) {
    add_images(scribe);
    EACH_CHILD (child, scribe->rank, scribe->size) {
        receive_message(scribe, child);
        attempt(scribe, merge_message);
    }
    if (scribe->rank) {
        attempt(scribe, pack_tables);
        send_message(scribe, parent_of(scribe->rank));
    }
}

static bool scan_kept_details(Profile *profile, void *state, RankVisitor *visit, void *context) {
    RankDetail *details = state;
    for (int32_t rank = 0; rank < own_ranks(0, (int32_t)profile->ranks.count).end; rank++)
        visit(context, &details[rank]);
    return true;
}

DetailSource first_scribes_source(RankDetail *details) {
    return (DetailSource){.scan = scan_kept_details, .state = details};
}

static uint64_t time_waited(void) { return monotonic_ns() - image->updated.monotonic_ns; }

/* The tables for the other scribes end with one byte: whether to compress. */
static void complete_tables(void *context) {
    Scribe *scribe = context;
    profile_span_world(scribe->profile, scribe->size);
    scribe->profile->source = first_scribes_source(scribe->details);
    scribe->profile->time_waited = time_waited;
    delivery_prepare(scribe->profile);
    if (!has_later_parts(scribe))
        return;
    scribe->message.count = 0;
    profile_pack(scribe->profile, true, &scribe->message);
    *VEC_ADD(scribe->message) = (char)delivery_compresses(scribe->profile);
}

/* The largest subtree comes first, since it has furthest to go. */
static void send_tables_down(Scribe *scribe) {
    int32_t last = scribe->rank;
    EACH_CHILD (child, scribe->rank, scribe->size)
        last = child;
    for (int32_t step = last - scribe->rank; step >= RANKS_PER_SCRIBE; step /= 2)
        send_message(scribe, scribe->rank + step);
}

static bool scan_images_again(Profile *profile, void *state, RankVisitor *visit, void *context) {
    Scribe *scribe = state;
    while (scribe->member + 1 < own_ranks(scribe->rank, scribe->size).end) {
        if (++scribe->member > scribe->rank)
            receive_message(scribe, scribe->member);
        if (scribe->relay.failed)
            return false;
        Image copy = member_image(scribe);
        if (!image_detail(profile, &copy, scribe->details))
            return false;
        visit(context, scribe->details);
    }
    return true;
}

static void write_own_part(void *context) {
    Scribe *scribe = context;
    profile_free(scribe->profile);
    scribe->profile = NULL;
    scribe->profile = profile_new();
    merge_message(scribe);
    bool compresses = scribe->message.items[scribe->message.count - 1];
    if (compresses && compressor_trouble()) {
        scribe->relay.failed = true;
        return;
    }
    profile_find_sites(scribe->profile);
    scribe->profile->source = (DetailSource){.scan = scan_images_again, .state = scribe};
    part_start(&scribe->part, scribe->profile, compresses, NULL, &scribe->text);
    scribe->relay.failed |= !part_scan(&scribe->part);
}

static void write_part(Scribe *scribe) {
    RankRange own = own_ranks(scribe->rank, scribe->size);
    scribe->member = own.first - 1;
    attempt(scribe, write_own_part);
    /* This takes the images that a failure left. */
    while (++scribe->member < own.end)
        if (scribe->member > own.first)
            receive_message(scribe, scribe->member);
}

/* Rank 0 joins them once it has summed its own ranks, which it does as it writes. */
static void take_sums(void *context) {
    Scribe *scribe = context;
    RankRange ranks = subtree_ranks(scribe->member, scribe->size);
    if (scribe->rank) {
        scribe->relay.failed = !part_join(&scribe->part, ranks, &scribe->message);
    } else {
        *VEC_ADD(scribe->later.sums) = (PartSums){ranks, scribe->message};
        scribe->message = (Bytes){0};
    }
}

static void pack_sums(void *context) {
    Scribe *scribe = context;
    scribe->message.count = 0;
    part_pack(&scribe->part, subtree_ranks(scribe->rank, scribe->size), &scribe->message);
}

static void join_sums_upward(Scribe *scribe) {
    EACH_CHILD (child, scribe->rank, scribe->size) {
        receive_message(scribe, scribe->member = child);
        attempt(scribe, take_sums);
    }
    if (scribe->rank) {
        attempt(scribe, pack_sums);
        send_message(scribe, parent_of(scribe->rank));
    }
}

static void reserve_flow(void *context) { text_flow_reserve(&((Scribe *)context)->flow); }

/* Everything that can fail for want of memory, but for rank 0's writing. */
static void gather(Scribe *scribe) {
    merge_tables_upward(scribe);
    if (scribe->rank)
        receive_message(scribe, parent_of(scribe->rank));
    else
        attempt(scribe, complete_tables);
    if (!has_later_parts(scribe))
        return;
    send_tables_down(scribe);
    if (scribe->rank)
        write_part(scribe);
    join_sums_upward(scribe);
    attempt(scribe, reserve_flow);
}

static void deliver(Scribe *scribe) {
    if (scribe->rank) {
        text_flow_send(&scribe->flow, &scribe->text);
        return;
    }
    deliver_parts(scribe->profile, &scribe->later);
    text_flow_receive(&scribe->flow, NULL); /* whatever a failed delivery left */
}

static void free_scribe(Scribe *scribe) {
    part_free(&scribe->part);
    profile_free(scribe->profile);
    for (size_t i = 0; i < LENGTH(scribe->details); i++)
        rank_detail_free(&scribe->details[i]);
    VEC_EACH (sums, scribe->later.sums)
        free(sums->packed.items);
    free(scribe->later.sums.items);
    if (relay_has_withdrawn())
        return;
    free(scribe->message.items);
    free(scribe->text.items);
    free(scribe->flow.gathered.items);
}

static void hand_in_image(Scribe *scribe) {
    int32_t to = scribe_of(scribe->rank);
    relay_send(&scribe->relay, to, image, scribe->image_bytes);
    if (to)
        relay_send(&scribe->relay, to, image, scribe->image_bytes);
}

bool reduction_meet(void) { return relay_meet(); }

Outcome reduction_run(void) {
    Scribe scribe = {.rank = image->rank, .size = image->world_size, .image_bytes = image->used};
    Relay *relay = &scribe.relay;
    scribe.flow = (TextFlow){relay, scribe.rank, .world_size = scribe.size};
    scribe.later = (LaterParts){.pass_text = text_flow_receive, .context = &scribe.flow};
    if (!relay_open(relay))
        return NOT_GATHERED;
    bool is_scribe = scribe_of(scribe.rank) == scribe.rank;
    (is_scribe ? gather : hand_in_image)(&scribe);
    relay_agree(relay);
    bool gathered = !relay->failed;
    if (gathered && is_scribe)
        deliver(&scribe);
    bool written = gathered && relay_await_root(relay, node->cleaned_up);
    if (written)
        output_clean_up_own();
    free_scribe(&scribe);
    relay_close(relay);
    return written || node->cleaned_up ? WRITTEN : gathered ? NOT_WRITTEN : NOT_GATHERED;
}
