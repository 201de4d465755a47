#include "pmpi/run/word.h"

#include "base/log.h"
#include "base/settings.h"
#include "pmpi/run/awaiting.h"

#include <string.h>

void word_of_agreement(Word *word) {
    word->unix_ns = clock_reading().unix_ns;
    word->verdict = setting_number(SETTING_SYNC) ? SYNCHRONISED : TOGETHER;
    word->keep_after_ns = node->keep_after_ns;
    word->privacy = node->privacy;
    JOIN(word->xml, node->xml);
}

size_t word_bytes(const Word *word) { return offsetof(Word, xml) + strlen(word->xml) + 1; }

int64_t word_clock_shift(const Word *word, uint64_t asked_at) {
    uint64_t now = clock_reading().unix_ns;
    bool fits = asked_at <= word->unix_ns && word->unix_ns <= now;
    return fits || word->verdict == APART ? 0 : (int64_t)(word->unix_ns - now);
}

int word_tag(uint64_t random) {
    enum { LARGEST_IN_ANY_MPI = 32767 };
    int *largest = NULL, found = 0;
    REAL(MPI_Comm_get_attr)(MPI_COMM_WORLD, MPI_TAG_UB, &largest, &found);
    uint64_t half = (uint64_t)(found ? *largest : LARGEST_IN_ANY_MPI) / 2;
    return (int)(half + random % half);
}

Mail word_probe(int rank, int tag, size_t bytes) {
    MPI_Status status;
    int arrived = 0;
    /* A probe may only set a transfer going, and the next one find the message. */
    for (int probes = 0; probes < 2 && !arrived; probes++)
        REAL(MPI_Iprobe)(rank, MPI_ANY_TAG, MPI_COMM_WORLD, &arrived, &status);
    if (!arrived)
        return NO_MESSAGE;
    return status.MPI_TAG == tag && status_bytes(&status) == bytes ? OUR_MESSAGE : PROGRAMS_MESSAGE;
}

void word_send(const void *data, size_t bytes, int rank, int tag) {
    MPI_Request request;
    if (REAL(MPI_Isend)(data, (int)bytes, MPI_BYTE, rank, tag, MPI_COMM_WORLD, &request) ==
        MPI_SUCCESS)
        await_request(&request, MPI_STATUS_IGNORE, NULL);
}

void word_receive(void *data, size_t bytes, int rank, int tag) {
    MPI_Request request;
    if (REAL(MPI_Irecv)(data, (int)bytes, MPI_BYTE, rank, tag, MPI_COMM_WORLD, &request) ==
        MPI_SUCCESS)
        await_request(&request, MPI_STATUS_IGNORE, NULL);
}
