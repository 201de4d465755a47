#include "check.h"
#include "image_builder.h"

enum { RANKS = 13, SITES = 6, CELLS = 20 };

static ImageCellKey key_at(ImageHeader *image, const char *name, FunctionKind kind, uint64_t site) {
    Ref function = add_function(image, name, kind, 0), module = add_module(image, "/bin/model");
    return (ImageCellKey){.path = add_path(image, function, module, (uint64_t[]){site, 0x900, 0}),
                          .partner = PARTNER_NONE,
                          .size = SIZE_NONE};
}

static Profile *decode(const ImageHeader *image, uint64_t at_ns, RankDetail *detail) {
    Profile *profile = profile_new();
    Image copy = copied_at(image, at_ns);
    CHECK(profile_add_image(profile, &copy));
    CHECK(image_detail(profile, &copy, detail));
    return profile;
}

static void finish(ImageHeader *image, Profile *profile, RankDetail *detail) {
    free(image);
    profile_free(profile);
    rank_detail_free(detail);
}

static void test_ticks_become_exact_nanoseconds(void) {
    ImageHeader *image = new_image(70000, 70001, 0);
    uint64_t week = SECONDS(7 * 86400);
    image->updated = moment(week);
    image->updated.ticks = image->started.ticks + 3 * week;
    image->cpus.words[0] = 0x10f | 1ULL << 63;
    image->cpus.words[1] = 1;
    add_cell(image, key_at(image, "MPI_Init", KIND_INIT, 1), 1, 0)->time = 3 * 500;
    add_cell(image, key_at(image, "MPI_Send", KIND_SEND, 2), 1, 0)->time = 3 * SECONDS(1000);
    add_cell(image, key_at(image, "MPI_Send", KIND_SEND, 2), 2, 0)->time = 3;
    RankDetail detail = {0};
    Profile *profile = decode(image, 0, &detail);
    CHECK_EQUAL(profile->ranks.count, 1);
    Rank *rank = profile->ranks.items;
    CHECK_EQUAL(rank->wall_ns, week);
    CHECK_EQUAL(rank->init_ns, 500);
    CHECK_EQUAL(rank->mpi_ns, SECONDS(1000) + 1);
    CHECK_TEXT(rank->cpus, "0-3,8,63-64");
    CHECK_EQUAL(detail.cells.count, 2);
    CHECK_EQUAL(detail.cells.items[1].calls, 3);
    finish(image, profile, &detail);
}

static void test_what_is_under_way_counts(void) {
    ImageHeader *image = new_image(0, 1, 9000);
    image->state = RANK_RUNNING;
    image->paused_since = moment(9995).ticks;
    ImageCellKey barrier = key_at(image, "MPI_Barrier", KIND_BARRIER, 1);
    add_cell(image, barrier, 2, 500);
    add_thread(image, barrier, 9990)->left = moment(9000).ticks;
    add_thread(image, barrier, 9996); /* entered during the pause */
    add_region(image, 0, "step")->open_since = moment(4000).ticks;
    ImageRequest *request = add_record(image, RECORD_REQUEST, sizeof *request);
    *request = (ImageRequest){request->record,       key_at(image, "MPI_Irecv", KIND_POST, 2),
                              .post_time = TICKS(7), .kind = REQUEST_RECEIVE,
                              .active = 1,           .unbooked = 1};
    RankDetail detail = {0};
    Profile *profile = decode(image, 10000, &detail);
    CHECK_EQUAL(detail.cells.count, 2);
    CHECK_EQUAL(detail.cells.items[0].calls, 3);
    CHECK_EQUAL(detail.cells.items[0].time_ns, 1010);
    CHECK_EQUAL(detail.cells.items[0].compute_ns, 990);
    CHECK_EQUAL(detail.cells.items[1].time_ns, 7);
    CHECK_EQUAL(profile->floors.items[0].shortest_ns, 500);
    CHECK_EQUAL(detail.regions.items[0].time_ns, 6000);
    CHECK_EQUAL(profile->ranks.items[0].paused_ns, 5);
    CHECK_EQUAL(detail.positions.items[0].state, THREAD_IN_CALL);
    CHECK_EQUAL(detail.pending.count, 1);
    profile_free(profile);

    profile = decode(image, SECONDS(11), &detail);
    CHECK_EQUAL(profile->ranks.items[0].state, RANK_STALE);
    CHECK_EQUAL(profile->ranks.items[0].wall_ns, 9996); /* the last sign of life */

    add_cell(image, key_at(image, "MPI_Send", KIND_SEND, 3), 1, 1);
    Image grown = copied_at(image, SECONDS(11));
    CHECK(!image_detail(profile, &grown, &detail));
    finish(image, profile, &detail);
}

static size_t broadcast_bytes(int32_t ranks) {
    Profile *profile = profile_new();
    for (int32_t rank = 0; rank < ranks; rank++) {
        ImageHeader *image = new_image(rank, 1000, 1);
        ImageCellKey key = key_at(image, "MPI_Barrier", KIND_BARRIER, 1);
        key.comm = ref_of(image, add_comm(image, (RankRun){rank, 1, 1}, "MPI_COMM_SELF"));
        add_cell(image, key, 1, 1);
        Image copy = copied_at(image, 1);
        CHECK(profile_add_image(profile, &copy));
        free(image);
    }
    profile_span_world(profile, 1000);
    Bytes packed = {0};
    profile_pack(profile, true, &packed);
    free(packed.items);
    profile_free(profile);
    return packed.count;
}

static void test_broadcast_does_not_grow_with_the_job(void) {
    CHECK_EQUAL(broadcast_bytes(50), broadcast_bytes(1));
}

/* What the images hold, kept apart from them: by rank and site. */
typedef struct {
    uint64_t calls[RANKS][SITES], bytes[RANKS][SITES];
} Ledger;

/* A site has its own offset, region and communicator, so a wrong Id shows. */
static ImageHeader *random_image(Random *random, int32_t rank, Ledger *ledger) {
    ImageHeader *image = new_image(rank, RANKS, 1000000);
    char text[32];
    snprintf(text, sizeof text, "RANK=%d", rank);
    add_fact(image, FACT_SETTING, text);
    add_fact(image, FACT_NOTE, "The same on all ranks.");
    for (int i = 0; i < CELLS; i++) {
        uint32_t site = (uint32_t)random_below(random, SITES);
        ImageCellKey key = key_at(image, site % 2 ? "MPI_Send" : "MPI_Recv", KIND_SEND, 1 + site);
        snprintf(text, sizeof text, "%u", site);
        key.region =
            ref_of(image, add_region(image, ref_of(image, add_region(image, 0, "all")), text));
        ImageComm *comm = add_comm(image, (RankRun){0, 1, RANKS}, text);
        comm->ordinal = site;
        comm->created_by = key.origin = key.path;
        key.comm = ref_of(image, comm);
        ImageCell *cell = add_cell(image, key, 1 + random_below(random, 99), 100 + (uint64_t)rank);
        ledger->calls[rank][site] += cell->calls;
        ledger->bytes[rank][site] += cell->bytes_sent = random_next(random) >> 8;
    }
    add_thread(image, key_at(image, "MPI_Finalize", KIND_FINALIZE, 99), 0)->entered = 0;
    add_record(image, RECORD_TRACE, sizeof(ImageTrace) + sizeof(ImageEvent));
    return image;
}

static void merge_into(Profile *profile, const Profile *other, bool for_detail) {
    Bytes packed = {0};
    profile_pack(other, for_detail, &packed);
    profile_merge_packed(profile, &packed);
    free(packed.items);
}

static void subtract_detail(const Profile *profile, const RankDetail *detail, Ledger *ledger) {
    VEC_EACH (cell, detail->cells) {
        const Stack *stack = &profile->stacks.items[profile->paths.items[cell->key.path].stack];
        uint64_t site = profile->frames.items[stack->frame].offset - 1;
        const Comm *comm = &profile->comms.items[cell->key.comm];
        const Region *region = &profile->regions.items[cell->key.region];
        CHECK_TEXT(path_leaf(profile, cell->key.path)->name, site % 2 ? "MPI_Send" : "MPI_Recv");
        CHECK_EQUAL(comm->ordinal, site);
        CHECK_EQUAL(comm->created_by, cell->key.origin);
        CHECK_TEXT(region->name, comm->name);
        CHECK_TEXT(profile->regions.items[region->parent].name, "all");
        ledger->calls[detail->rank][site] -= cell->calls;
        ledger->bytes[detail->rank][site] -= cell->bytes_sent;
    }
}

static void send_detail(const Profile *root, const ImageHeader *image, Ledger *ledger) {
    Profile *own = profile_new();
    merge_into(own, root, true);
    Image copy = copied_at(image, 0);
    RankDetail sent = {0}, received = {0};
    Bytes packed = {0};
    CHECK(image_detail(own, &copy, &sent));
    rank_detail_pack(&sent, &packed);
    rank_detail_unpack(&received, &packed);
    subtract_detail(root, &received, ledger);
    free(packed.items);
    rank_detail_free(&sent);
    rank_detail_free(&received);
    profile_free(own);
}

static void test_any_tree_gives_the_same_totals(Random *random) {
    Ledger ledger = {0};
    ImageHeader *images[RANKS];
    Profile *profiles[RANKS];
    size_t count = 0;
    for (int32_t rank = 0; rank < RANKS; rank++) {
        if (rank != 5 && !random_below(random, 4))
            continue;
        images[count] = random_image(random, rank, &ledger);
        Image copy = copied_at(images[count], 0);
        CHECK(profile_add_image(profiles[count++] = profile_new(), &copy));
    }
    for (size_t left = count; left > 1;) {
        size_t from = random_below(random, left--);
        Profile *child = profiles[from];
        profiles[from] = profiles[left];
        merge_into(profiles[random_below(random, left)], child, false);
        profile_free(child);
    }
    Profile *root = profiles[0];
    profile_span_world(root, RANKS);
    CHECK_EQUAL(root->ranks.count, RANKS);
    CHECK_EQUAL(root->notes.count, 1);
    CHECK_EQUAL(root->settings.count, 1);
    CHECK_EQUAL(strtol(root->settings.items[0] + strlen("RANK="), NULL, 10), images[0]->rank);
    for (int32_t rank = 0; rank < RANKS; rank++) {
        uint64_t calls = 0;
        for (int site = 0; site < SITES; site++)
            calls += ledger.calls[rank][site];
        const Rank *summary = &root->ranks.items[rank];
        CHECK_EQUAL(summary->state, calls ? RANK_FINALIZED : RANK_MISSING);
        CHECK_EQUAL(summary->mpi_ns, calls * (100 + (uint64_t)rank));
        CHECK(!calls || root->nodes.items[summary->node][strlen("node")] == '0' + rank / 4);
    }
    for (size_t i = 0; i < count; i++) {
        send_detail(root, images[i], &ledger);
        free(images[i]);
    }
    CHECK(!memcmp(&ledger, &(Ledger){0}, sizeof ledger));
    profile_free(root);
}

static void check_ids(const Profile *profile, const RankDetail *detail) {
    VEC_EACH (cell, detail->cells) {
        CHECK(cell->key.path < profile->paths.count);
        CHECK(cell->key.comm == NO_ID || cell->key.comm < profile->comms.count);
        CHECK(cell->key.size < SIZE_COUNT && cell->shortest_ns <= cell->longest_ns);
    }
    for (Id id = 0; id < profile->regions.count; id++)
        CHECK(profile->regions.items[id].parent == NO_ID || profile->regions.items[id].parent < id);
}

static void test_damaged_image_is_harmless(Random *random) {
    Ledger ledger = {0};
    ImageHeader *whole = random_image(random, 3, &ledger);
    whole->state = RANK_RUNNING;
    size_t bytes = random_below(random, 4) ? whole->used : 4 + random_below(random, whole->used);
    uint32_t *words = reallocate(whole, bytes, 1); /* so that ASan sees a read past the end */
    for (uint64_t left = random_below(random, 200); left; left--) {
        uint32_t values[] = {(uint32_t)random_next(random), (uint32_t)random_below(random, 16),
                             (uint32_t)random_below(random, bytes) & ~15U, UINT32_MAX};
        words[random_below(random, bytes / 4)] = values[random_below(random, 4)];
    }
    Profile *profile = profile_new();
    RankDetail detail = {0};
    if (profile_add_image_detail(profile, &(Image){(void *)words, bytes, moment(5)}, &detail))
        check_ids(profile, &detail);
    else
        CHECK(profile->error);
    finish((void *)words, profile, &detail);
}

/* A profile of one rank that has made one communicator. */
static Profile *with_lineage(int32_t rank, uint64_t lineage, uint32_t ordinal, uint64_t history) {
    ImageHeader *image = new_image(rank, RANKS, 1000000);
    Ref group = add_comm(image, (RankRun){0, 1, RANKS}, "world")->group;
    ImageAgreedComm *agreed = add_record(image, RECORD_COMM, sizeof *agreed);
    agreed->comm.group = group;
    agreed->comm.ordinal = ordinal;
    agreed->lineage = lineage << 16;
    agreed->latest = lineage << 16 | history;
    ImageCellKey key = key_at(image, "MPI_Barrier", KIND_BARRIER, 1);
    key.comm = ref_of(image, agreed);
    add_cell(image, key, 1, 100);
    RankDetail detail = {0};
    Profile *profile = decode(image, 1000000, &detail);
    finish(image, NULL, &detail);
    return profile;
}

static void join_and_free(Profile *profile, Profile *other) {
    merge_into(profile, other, false);
    profile_free(other);
}

static size_t count_lineage(const Profile *profile, uint64_t lineage) {
    size_t count = 0;
    VEC_EACH (comm, profile->comms)
        count += comm->lineage == lineage << 16;
    return count;
}

static void test_lineage_and_not_ordinal_names_a_communicator(void) {
    Profile *profile = with_lineage(0, 77, 1, 5);
    size_t before = profile->comms.count;
    join_and_free(profile, with_lineage(1, 77, 2, 5));
    CHECK_EQUAL(profile->comms.count, before);
    join_and_free(profile, with_lineage(2, 88, 1, 5));
    CHECK_EQUAL(profile->comms.count, before + 1);
    CHECK(count_lineage(profile, 77) == 1 && count_lineage(profile, 88) == 1);
    CHECK(profile->comms.items[before].ordinal > 1);
    CHECK_EQUAL(profile->notes.count, 0);
    join_and_free(profile, with_lineage(3, 88, 1, 6));
    CHECK_EQUAL(profile->notes.count, 1);
    profile_free(profile);
}

int main(void) {
    Random random = {check_seed()};
    test_ticks_become_exact_nanoseconds();
    test_what_is_under_way_counts();
    test_broadcast_does_not_grow_with_the_job();
    test_lineage_and_not_ordinal_names_a_communicator();
    for (int i = 0; i < 50; i++)
        test_any_tree_gives_the_same_totals(&random);
    for (int i = 0; i < 2000; i++)
        test_damaged_image_is_harmless(&random);
}
