/* The messages of the roll call, on MPI_COMM_WORLD. */
#ifndef MPIPROF_WORD_H
#define MPIPROF_WORD_H

#include "record/job/node.h"

/* What rank 0 tells the others. */
typedef struct {
    uint64_t unix_ns; /* when it was sent, by rank 0's clock */
    uint64_t keep_after_ns;
    Verdict verdict;
    Privacy privacy;
    char xml[PATH_MAX];
} Word;

/* Rank 0's word when all ranks have answered. */
void word_of_agreement(Word *word);

/* Without the unused part of the name. */
size_t word_bytes(const Word *word);

/* What to add to this node's time of day, for a word that has just arrived and was sent after
 * `asked_at`. It is 0 unless the clocks prove to differ. */
int64_t word_clock_shift(const Word *word, uint64_t asked_at);

/* A tag that the program is unlikely to use: they go up to millions in most MPIs. */
int word_tag(uint64_t random);

/* What the next message from `rank` is, by its tag and size. Messages from one rank keep their
 * order, so one of the program's shows that ours will not come. */
typedef enum { NO_MESSAGE, OUR_MESSAGE, PROGRAMS_MESSAGE } Mail;
Mail word_probe(int rank, int tag, size_t bytes);

void word_send(const void *data, size_t bytes, int rank, int tag);
void word_receive(void *data, size_t bytes, int rank, int tag);

#endif
