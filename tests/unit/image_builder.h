/* Makes rank images as the recorder would, for tests and for the simulation of large jobs. */
#ifndef MPIPROF_IMAGE_BUILDER_H
#define MPIPROF_IMAGE_BUILDER_H

#include "report/formats/image/merge.h"

/* The images' clock: two ticks to a nanosecond. */
#define TICKS(ns) (2 * (Ticks)(ns))
#define SECONDS(count) ((uint64_t)(count)*1000000000U)
/* The moment `ns` after the start of the job. */
ClockReading moment(uint64_t ns);

/* A finalized rank on "node<rank / 4>" that ran for `wall_ns`. Records never move. Free it. */
ImageHeader *new_image(int32_t rank, int32_t world_size, uint64_t wall_ns);
Image copied_at(const ImageHeader *image, uint64_t ns);

void *add_record(ImageHeader *image, RecordType type, size_t bytes);
Ref ref_of(const ImageHeader *image, const void *record);

void add_fact(ImageHeader *image, FactKind kind, const char *text);
Ref add_module(ImageHeader *image, const char *path);
Ref add_function(ImageHeader *image, const char *name, FunctionKind kind, unsigned traits);
/* The offsets go innermost first, and end with 0. */
Ref add_stack(ImageHeader *image, Ref module, const uint64_t *offsets);
Ref add_path(ImageHeader *image, Ref function, Ref module, const uint64_t *offsets);
ImageComm *add_comm(ImageHeader *image, RankRun members, const char *name);
ImageRegion *add_region(ImageHeader *image, Ref parent, const char *name);
/* Every call takes `each_ns`. */
ImageCell *add_cell(ImageHeader *image, ImageCellKey key, uint64_t calls, uint64_t each_ns);
/* A thread whose call at key.path has been under way since `entered_ns`. */
ImageThread *add_thread(ImageHeader *image, ImageCellKey key, uint64_t entered_ns);

#endif
