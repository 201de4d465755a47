/* Adds a rank's image to a profile. */
#include "base/settings.h"
#include "report/formats/image/decoder.h"
#include "report/formats/image/tables.h"
#include "report/model/census.h"
#include "report/model/waiting.h"

#include <stdlib.h>

static void decode_facts(const Decoder *decoder, Rank *rank) {
    Profile *profile = decoder->profile;
    bool is_lowest = is_lowest_rank(profile, decoder->header->rank);
    const char *host = "", *program = "", *command = "";
    if (is_lowest)
        profile->settings.count = 0;
    DECODER_EACH (ImageFact, fact, decoder, RECORD_FACT) {
        if (!record_holds_text(&fact->record, fact->text))
            continue;
        if (fact->kind == FACT_HOST)
            host = fact->text;
        else if (fact->kind == FACT_PROGRAM)
            program = fact->text;
        else if (fact->kind == FACT_COMMAND)
            command = fact->text;
        else if (fact->kind == FACT_NOTE)
            profile_note(profile, fact->text);
        else if (fact->kind == FACT_MPI_LIBRARY && is_lowest)
            profile->mpi_library = profile_text(profile, fact->text);
        else if (fact->kind == FACT_SETTING && is_lowest)
            *VEC_ADD(profile->settings) = profile_text(profile, fact->text);
    }
    rank->node = profile_node(profile, host);
    rank->program = profile_text(profile, program);
    rank->command = profile_text(profile, command);
}

/* Those that only mark regions are left out. */
static uint32_t count_threads(const Decoder *decoder) {
    uint32_t count = 0;
    DECODER_EACH (ImageThread, thread, decoder, RECORD_THREAD)
        count += thread->path != 0;
    return count;
}

static Rank summarise(const Decoder *decoder, const RankDetail *detail) {
    const ImageHeader *header = decoder->header;
    Rank rank = {.state = decoder->state,
                 .end_code = header->end_code,
                 .pid = header->pid,
                 .threads = count_threads(decoder),
                 .started_at = header->started.unix_ns,
                 .wall_ns = decode_span(decoder, header->started.ticks, decoder->end),
                 .paused_ns = decode_ticks(decoder, header->paused) +
                              decode_age(decoder, header->paused_since),
                 .user_ns = header->user_ns,
                 .system_ns = header->system_ns,
                 .runqueue_ns = header->runqueue_ns,
                 .involuntary_switches = header->involuntary_switches,
                 .resident_bytes = header->resident_bytes,
                 .peak_resident_bytes = header->peak_resident_bytes};
    VEC_EACH (cell, detail->cells) {
        bool is_init = path_leaf(decoder->profile, cell->key.path)->kind == KIND_INIT;
        *(is_init ? &rank.init_ns : &rank.mpi_ns) += cell->time_ns;
        rank.calls += cell->calls;
    }
    Ticks cost = (Ticks)((unsigned __int128)rank.calls * header->cost_per_1000_calls / 1000);
    rank.cost_ns = decode_ticks(decoder, cost + header->cost_other);
    DECODER_EACH (ImageFileBytes, bytes, decoder, RECORD_FILE_BYTES) {
        rank.bytes_read = bytes->read;
        rank.bytes_written = bytes->written;
    }
    decode_facts(decoder, &rank);
    decode_binding(decoder, &rank);
    return rank;
}

static void note_limit(Profile *profile, const char *effect, SettingId setting) {
    const char *name = settings[setting].name;
    profile_note(profile, profile_format(profile, "%s; %s sets the limit.", effect, name));
}

static void note_limits(Profile *profile, const RankDetail *detail) {
    bool folded = false;
    VEC_EACH (cell, detail->cells)
        folded |= cell->key.partner == PARTNER_FOLDED &&
                  !(profile->paths.items[cell->key.path].flags & PATH_OVERFLOW);
    if (folded)
        note_limit(profile, "Some ranks had many partners, and the further ones count as one",
                   SETTING_PARTNERS);
    if (detail->dropped_events)
        note_limit(profile, "The trace is cut short", SETTING_TRACE);
}

static void add_summary(const Decoder *decoder, RankDetail *detail, size_t finished_cells) {
    Profile *profile = decoder->profile;
    Rank rank = summarise(decoder, detail);
    *merge_ranks(profile, detail->rank, 1) = rank;
    profile->producer = profile_text(profile, "mpiprof " MPIPROF_VERSION);
    profile->flags |= decoder->header->flags & (2 * IMAGE_GSTATS - 1);
    note_limits(profile, detail);
    waiting_add_evidence(profile, detail, finished_cells);
}

#define LACKS(Record, bytes, name, quantity)                                                       \
    profile->lacking |= (uint64_t)(offsetof(Record, name) >= (bytes)) << (quantity);
#define CALL_LACKS(name, ...) LACKS(ImageCell, layout->cell_bytes, name, QUANTITY_CALL_##name)
#define REGION_LACKS(name, ...)                                                                    \
    LACKS(ImageRegion, layout->region_bytes, name, QUANTITY_REGION_##name)
#define SAMPLE_LACKS(name, ...)                                                                    \
    LACKS(ImageSampleCell, layout->sample_cell_bytes, name, QUANTITY_SAMPLE_##name)

static void note_what_it_lacks(Profile *profile, const ImageLayout *layout) {
    CALL_QUANTITIES(CALL_LACKS)
    REGION_QUANTITIES(REGION_LACKS)
    SAMPLE_QUANTITIES(SAMPLE_LACKS)
    if (profile_lacks(profile, QUANTITY_CALL_thread))
        profile->absent |= ABSENT_THREADS;
}

static size_t count_rows(const RankDetail *detail) {
    size_t rows = 0;
#define ADD_ROWS(array) rows += detail->array.count;
    RANK_DETAIL_ARRAYS(ADD_ROWS)
    return rows;
}

static bool decode_image(Profile *profile, const Image *image, bool with_positions,
                         RankDetail *detail) {
    Decoder decoder;
    if (!decoder_open(&decoder, profile, image))
        return false;
    note_what_it_lacks(profile, &decoder.layout);
    rank_detail_clear(detail);
    detail->rank = image->header->rank;
    decode_workers(&decoder);
    decode_finished_calls(&decoder, detail);
    size_t finished_cells = detail->cells.count;
    decode_calls_under_way(&decoder, detail);
    decode_history(&decoder, detail);
    decode_samples(&decoder, detail);
    decode_counts(&decoder, detail);
    if (with_positions || decoder.state != RANK_FINALIZED)
        decode_positions(&decoder, detail);
    add_summary(&decoder, detail, finished_cells);
    if (detail->cells.count > finished_cells)
        sum_equal_cells(detail);
    if (profile->wants_only_traffic)
        keep_only_traffic(profile, detail);
    profile->detail_rows += count_rows(detail);
    decoder_close(&decoder);
    return true;
}

bool profile_add_image(Profile *profile, const Image *image) {
    RankDetail detail = {0};
    bool added = profile_add_final_image(profile, image, &detail);
    rank_detail_free(&detail);
    return added;
}

bool profile_add_image_detail(Profile *profile, const Image *image, RankDetail *detail) {
    return decode_image(profile, image, true, detail);
}

bool profile_add_final_image(Profile *profile, const Image *image, RankDetail *detail) {
    return decode_image(profile, image, false, detail);
}

static size_t shared_entries(const Profile *profile) {
    return profile->paths.count + profile->comms.count + profile->regions.count;
}

bool image_detail(Profile *profile, const Image *image, RankDetail *detail) {
    size_t known = shared_entries(profile);
    profile->has_all_files = true;
    if (!profile_add_final_image(profile, image, detail))
        return false;
    if (profile->hearsay)
        profile->ranks.items[detail->rank].node = profile->hearsay->nodes[detail->rank];
    if (shared_entries(profile) == known)
        return true;
    rank_detail_clear(detail);
    return profile_fail(profile, "rank %d was still calling MPI while its tables were merged",
                        detail->rank);
}
