#include "report/analysis/sums/file_time.h"

#include "report/model/files.h"

#include <stdlib.h>

FileTime file_time_new(const Profile *profile) {
    FileTime sums = {profile, .rank_ns = allocate(profile->ranks.count, sizeof(uint64_t))};
    VEC_GROW(sums.files, profile->files.count);
    return sums;
}

void file_time_free(FileTime *sums) {
    free(sums->uses.items);
    free(sums->files.items);
    free(sums->rank_ns);
    index_free(&sums->use_ids);
    tally_free(&sums->rank_uses);
    tally_free(&sums->rank_files);
}

static FileUse *use_for(FileTime *sums, FileUseKey key) {
    FileUse *use = VEC_FOR_KEY(sums->uses, sums->use_ids, key);
    use->key = key;
    return use;
}

void file_time_add_rank(FileTime *sums, const RankDetail *detail) {
    uint64_t work_ns[WORK_COUNT] = {0};
    VEC_EACH (sample, detail->samples) {
        if (!sample->work || !sample->weight)
            continue;
        Cell cell = {.time_ns = whole_number((double)sample->weight * (double)sample->time_ns)};
        FileUse *use = use_for(sums, (FileUseKey){sample->path, sample->file, sample->work});
        use->samples += sample->samples;
        tally_add(&sums->rank_uses, (Id)(use - sums->uses.items), &cell);
        tally_add(&sums->rank_files, sample->file, &cell);
        if (sample_needs_core(sums->profile, sample))
            sums->files.items[sample->file].queued_ns +=
                sample->weight * (double)less_by(sample->time_ns, sample->cpu_ns);
        work_ns[sample->work] += cell.time_ns;
        sums->rank_ns[detail->rank] += cell.time_ns;
    }
    VEC_EACH (own, sums->rank_uses.sums)
        spread_add(&sums->uses.items[own->row].time, detail->rank, own->sum.time_ns);
    VEC_EACH (own, sums->rank_files.sums)
        spread_add(&sums->files.items[own->row].time, detail->rank, own->sum.time_ns);
    for (FileWork work = 0; work < WORK_COUNT; work++)
        if (work_ns[work])
            spread_add(&sums->work[work], detail->rank, work_ns[work]);
    tally_clear(&sums->rank_uses);
    tally_clear(&sums->rank_files);
}

void file_time_join(FileTime *sums, Parcel *parcel) {
    for (size_t i = 0, count = carry_row_count(parcel, sums->uses.count); i < count; i++) {
        FileUseKey key = parcel->packed ? sums->uses.items[i].key : (FileUseKey){0};
        carry_id(parcel, &key.path, sums->profile->paths.count);
        carry_id(parcel, &key.file, sums->files.count);
        carry_id(parcel, &key.work, WORK_COUNT);
        if (parcel->is_spoilt)
            return;
        FileUse *use = use_for(sums, key);
        JOIN_FIELD(parcel, use->time);
        JOIN_FIELD(parcel, use->samples);
    }
    VEC_EACH (file, sums->files) {
        JOIN_FIELD(parcel, file->time);
        JOIN_FIELD(parcel, file->queued_ns);
    }
    for (FileWork work = 0; work < WORK_COUNT; work++)
        JOIN_FIELD(parcel, sums->work[work]);
    PARCEL_RANKS (rank, parcel)
        JOIN_FIELD(parcel, sums->rank_ns[rank]);
}

void file_time_finish(FileTime *sums) {
    Index pairs = {0};
    VEC(double) pair_ns = {0};
    double *most_ns = allocate(sums->files.count, sizeof *most_ns);
    VEC_EACH (use, sums->uses) {
        FileRow *file = &sums->files.items[use->key.file];
        const char *routine = use_site(sums, use)->routine;
        uintptr_t pair[] = {use->key.file, (uintptr_t)routine};
        double ns = *VEC_FOR_KEY(pair_ns, pairs, pair) += use->time.sum;
        if (ns >= most_ns[use->key.file]) {
            most_ns[use->key.file] = ns;
            file->routine = routine;
        }
        file->samples += use->samples;
        file->work_ns[use->key.work] += use->time.sum;
        sums->all_ns += use->time.sum;
    }
    free(most_ns);
    free(pair_ns.items);
    index_free(&pairs);
}
