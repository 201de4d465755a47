#include "report/analysis/sums/plain_sums.h"

void plain_sums_add_rank(PlainSums *sums, const Profile *profile, const RankDetail *detail) {
    PlainSums *own = &sums[detail->rank];
    VEC_EACH (cell, detail->cells) {
        own->calls += cell->calls;
        own->time_ns += cell->time_ns;
        own->wait_ns += cell->wait_ns;
        own->messages_sent += cell->messages_sent;
        own->bytes_sent += cell->bytes_sent;
        own->bytes_received += cell->bytes_received;
    }
    VEC_EACH (sample, detail->samples) {
        Activity activity = path_activity(profile, sample->path);
        own->activity_ns[activity] += sample->is_dormant ? 0 : sample->time_ns;
        if (activity == ACTIVITY_IO)
            own->rank_io_ns += whole_number(sample->weight * (double)sample->time_ns);
    }
}

void plain_sums_join(PlainSums *sums, Parcel *parcel) {
    PARCEL_RANKS (rank, parcel) {
        PlainSums *own = &sums[rank];
        JOIN_FIELD(parcel, own->calls);
        JOIN_FIELD(parcel, own->time_ns);
        JOIN_FIELD(parcel, own->wait_ns);
        JOIN_FIELD(parcel, own->messages_sent);
        JOIN_FIELD(parcel, own->bytes_sent);
        JOIN_FIELD(parcel, own->bytes_received);
        for (Activity activity = 0; activity < ACTIVITY_COUNT; activity++)
            JOIN_FIELD(parcel, own->activity_ns[activity]);
        JOIN_FIELD(parcel, own->rank_io_ns);
    }
}
