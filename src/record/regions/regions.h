/* Nested regions, by thread. Whatever marks a region, it comes through here. */
#ifndef MPIPROF_REGIONS_H
#define MPIPROF_REGIONS_H

#include "record/recorder.h"

enum { MOST_REGIONS = 4096, DEEPEST_REGION = 64, LONGEST_REGION_NAME = 255 };

/* Names are told apart by their hash, so a caller that keeps one saves hashing it again.
 * The text may be padded with zeros, to leave room for region_rename(). */
typedef struct {
    const char *text;
    size_t length;
    uint64_t hash;
} RegionName;

RegionName region_name(const char *text, size_t length);

/* What ending a region does to those that began inside it and are still open. */
typedef enum {
    NESTED,     /* they end too, and are reported as misnested */
    OVERLAPPING /* they carry on */
} Nesting;

/* These do nothing after the run. Regions that are open when MPI_Init returns count from then. */
void region_begin(const RegionName *name);
void region_end(const RegionName *name, Nesting nesting);
void region_suspend(const RegionName *name);
void region_resume(const RegionName *name);
void region_add_flops(uint64_t flops); /* to all open regions */

/* Gives new text to the regions, of all threads, that have the hash and text of `name`. */
void region_rename(const RegionName *name, const char *text);

void regions_read_usage(void); /* before a pause begins or ends */
void regions_start(void);
void regions_end_all(void); /* of this thread; readers end the others at the end of the run */

#endif
