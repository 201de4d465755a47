/* What an image says of the hardware: the node's cores, the rank's use of them, and the counters.
 */
#include "report/formats/image/decoder.h"

#include <stdlib.h>

static const char *cpu_list(Profile *profile, const CpuSet *set) {
    char list[CPU_LIST_BYTES];
    cpu_set_list(set, list);
    return profile_text(profile, list);
}

void decode_binding(const Decoder *decoder, Rank *rank) {
    Profile *profile = decoder->profile;
    rank->cpus = cpu_list(profile, &decoder->header->cpus);
    DECODER_EACH (ImagePlacement, placement, decoder, RECORD_PLACEMENT) {
        rank->busy_threads = placement->threads < MOST_THREADS ? placement->threads : 0;
        rank->busy_mpi_threads =
            placement->mpi_threads < rank->busy_threads ? placement->mpi_threads : 0;
        rank->worker_cpu_ns = placement->worker_cpu_ns;
        rank->worker_queue_ns = placement->worker_queue_ns;
    }
    DECODER_EACH (ImageMachine, machine, decoder, RECORD_MACHINE)
        profile_machine(
            profile, (Machine){.node = rank->node,
                               .launcher = machine->launcher < LAUNCHER_COUNT ? machine->launcher
                                                                              : LAUNCHER_UNKNOWN,
                               .flags = machine->flags & (MACHINE_IN_BATCH_JOB | MACHINE_WITH_GPUS),
                               .online = cpu_list(profile, &machine->online),
                               .allowed = cpu_list(profile, &machine->allowed),
                               .siblings = cpu_list(profile, &machine->siblings),
                               .sibling_stride = machine->sibling_stride,
                               .granted_cpus = machine->granted_cpus,
                               .quota_percent = machine->quota_percent,
                               .idle_percent = machine->idle_percent,
                               .memory_bytes = machine->memory_bytes});
}

static Count count_from(ImageCount count) {
    return (Count){count.count, count.enabled_ns, count.missed_ns};
}

void decode_counts(Decoder *decoder, RankDetail *detail) {
    VEC(Id) counters = {0};
    DECODER_EACH (ImageFact, fact, decoder, RECORD_FACT)
        if (fact->kind == FACT_COUNTER && record_holds_text(&fact->record, fact->text) &&
            decoder->profile->counters.count < MOST_COUNTERS)
            *VEC_ADD(counters) = profile_counter(decoder->profile, fact->text);
    DECODER_EACH (ImageCounts, record, decoder, RECORD_COUNTS) {
        size_t room = (record->record.bytes - sizeof *record) / (2 * sizeof *record->counts);
        if (record->event_count != counters.count || room < counters.count)
            continue;
        Id region = decode_region(decoder, record->region);
        for (size_t i = 0; i < counters.count; i++)
            *VEC_ADD(detail->counts) =
                (RegionCount){counters.items[i], region, count_from(record->counts[i]),
                              count_from(record->counts[counters.count + i])};
    }
    free(counters.items);
}
