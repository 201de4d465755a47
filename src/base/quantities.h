/* Everything that is counted, described once. The image's records, their decoding and summing, the
 * XML and the columns of `mpiprof table` all follow from these lists.
 *
 *     each(NAME, UNIT, RULE, COLUMN, HELP)
 *
 * The recorder counts into a field NAME. In the profile, the name of a TIME ends in _ns. RULE joins
 * two values. COLUMN is the quantity's name in tables, or "" for none.
 *
 * The order is the layout of stored images: add to the end of a list, and remove nothing. */
#ifndef MPIPROF_QUANTITIES_H
#define MPIPROF_QUANTITIES_H

/* clang-format off */

/* Of the MPI calls in one cell. */
#define CALL_QUANTITIES(each)                                                                      \
    each(calls, COUNT, SUM, "calls", "number of calls")                                            \
    each(time, TIME, SUM, "time_s", "time, summed over ranks and threads")                         \
    each(shortest, TIME, LEAST, "min_call_s", "the shortest call")                                 \
    each(longest, TIME, MOST, "max_call_s", "the longest call")                                    \
    each(time_squares, SQUARES, SUM, "", "the calls' squared times")                               \
    each(compute, TIME, SUM, "compute_before_s", "time outside MPI that led up to the calls")      \
    each(messages_sent, COUNT, SUM, "messages_sent", "messages sent")                              \
    each(bytes_sent, BYTES, SUM, "bytes_sent", "bytes sent")                                       \
    each(messages_received, COUNT, SUM, "messages_received", "messages received")                  \
    each(bytes_received, BYTES, SUM, "bytes_received", "bytes received")                           \
    each(synchronised, TIME, SUM, "sync_s", "the part of the time in MPIPROF_SYNC's barriers")     \
    each(compute_squares, SQUARES, SUM, "", "that compute squared, but for its briefest pieces")   \
    each(compute_from_lead, PRIVATE, NONE, "", "by how much compute_from leads the vote")          \
    each(compute_from, PATH, NONE, "", "the call after which most of that compute began")          \
    each(thread, REF, NONE, "", "the ImageThread that counts here")

/* Of the entries into one region, with those of its children. */
#define REGION_QUANTITIES(each)                                                                    \
    each(misnested, SMALL_COUNT, SUM, "", "ends without a begin, and begins without an end")       \
    each(entries, COUNT, SUM, "", "number of entries")                                             \
    each(time, TIME, SUM, "", "time in them")                                                      \
    each(open_since, PRIVATE, NONE, "", "not 0 while it runs; that part is not in `time` yet")     \
    each(shortest, TIME, LEAST, "", "the shortest entry")                                          \
    each(longest, TIME, MOST, "", "the longest entry")                                             \
    each(time_squares, SQUARES, SUM, "", "the entries' squared times")                             \
    each(flops, COUNT, SUM, "", "floating-point operations, as the program reports them")          \
    each(cpu_ns, COUNT, SUM, "", "processor time")                                                 \
    each(peak_growth_bytes, BYTES, SUM, "", "by how much the peak of memory rose")

/* Of the samples in one cell, beside the time that they stand for. */
#define SAMPLE_QUANTITIES(each)                                                                    \
    each(samples, COUNT, SUM, "samples", "number of samples")                                      \
    each(cpu, TIME, SUM, "cpu_s", "the part of their time in which the thread had a core")      \
    each(passes, COUNT, SUM, "", "the passes that they stand for: see passes.h")

/* clang-format on */

/* The units. A value with the rule LEAST is UINT64_MAX in an image until there is one. PRIVATE and
 * REF are for the image alone. */
#define IMAGE_TYPE_COUNT uint64_t
#define IMAGE_TYPE_SMALL_COUNT uint32_t
#define IMAGE_TYPE_BYTES uint64_t
#define IMAGE_TYPE_TIME Ticks
#define IMAGE_TYPE_SQUARES TickSquares
#define IMAGE_TYPE_PATH Ref
#define IMAGE_TYPE_REF Ref
#define IMAGE_TYPE_PRIVATE uint64_t
#define AS_IMAGE_FIELD(name, unit, ...) IMAGE_TYPE_##unit name;

/* STORED(each, NAME, UNIT, ...) gives each(FIELD, NAME, UNIT, ...) if a profile has the quantity,
 * where FIELD is its name there. */
#define STORED(each, name, unit, ...) STORED_##unit(each, name, unit, __VA_ARGS__)
#define STORED_TIME(each, name, ...) each(name##_ns, name, __VA_ARGS__)
#define STORED_COUNT(each, name, ...) each(name, name, __VA_ARGS__)
#define STORED_SMALL_COUNT(each, name, unit, ...) each(name, name, COUNT, __VA_ARGS__)
#define STORED_BYTES STORED_COUNT
#define STORED_SQUARES STORED_COUNT
#define STORED_PATH STORED_COUNT
#define STORED_REF(...)
#define STORED_PRIVATE(...)

#endif
