#include "report/analysis/findings/kinds.h"

#include "base/text.h"

/* Of the time at stake. */
static const double LITTLE_GAIN = 0.05;

const FindingKindInfo finding_kinds[FINDING_COUNT] = {
    [FINDING_IMBALANCE] = {"load_imbalance", "Load imbalance",
                           "Share that work evenly between the ranks.", false},
    [FINDING_MOVING_IMBALANCE] = {"moving_imbalance", "Moving load imbalance",
                                  "Share that work evenly in each step.", false},
    [FINDING_LATE_SENDER] = {"late_sender", "Late sender",
                             "Share that work evenly, or send before it.", false},
    [FINDING_SLOW_NODE] = {"slow_node", "Slow node",
                           "Run with another node in its place, to see if the node is at fault.",
                           false},
    [FINDING_SERIAL_ROOT] = {"serial_root", "Serial root", "Divide that work among all ranks.",
                             false},
    [FINDING_OTHER_ROLE] = {"other_group", "Waiting for another group",
                            "Move ranks to the busier group.", true},
    [FINDING_DEPENDENCY] = {"dependency", "Ranks take turns",
                            "Pass on smaller pieces sooner, so that the ranks work at once.", true},
    [FINDING_STALL] = {"stall", "Stall", "Run `mpiprof status` to see who waits for whom.", false},
    [FINDING_TINY_MESSAGES] = {"tiny_messages", "Many tiny messages",
                               "Join them into fewer, larger ones.", true},
    [FINDING_POLLING] = {"polling", "Polling", "Poll less often.", true},
    [FINDING_TRANSFER] = {"data_transfer", "Data transfer",
                          "Send less, or compute while the data moves.", true},
    [FINDING_FILE_IO] = {"mpi_io", "MPI-IO",
                         "Try collective I/O, wider striping or output servers.", true},
    [FINDING_SERIAL_IO] = {"serial_io", "Serial I/O",
                           "Let each rank read or write its own part, or use I/O servers.", true},
    [FINDING_SLOW_METADATA] = {"slow_metadata", "Slow metadata",
                               "Keep files open, use fewer, and look for them on one rank only.",
                               true},
    [FINDING_FORMATTED_IO] = {"formatted_io", "Formatted I/O",
                              "Use unformatted or netCDF files, and print less.", true},
    [FINDING_SLOW_FILES] =
        {"file_io", "Input and output",
         "Move less data, in larger pieces, with lighter compression or on faster storage.", true},
    [FINDING_START_UP] = {"start_up", "Start-up",
                          "Set up less often: make longer runs, and reuse communicators.", true},
    [FINDING_SHARED_CORES] = {"shared_cores", "Ranks share cores",
                              "Bind each rank and thread to a core of its own.", false},
    [FINDING_BINDING] = {"binding", "Binding", "Bind each thread to a core of its own.", true},
    [FINDING_UNUSED_CORES] = {"unused_cores", "Unused cores", "Use more ranks or threads.", true},
    [FINDING_SLOWDOWN] = {"slowdown", "Slowdown",
                          "Look for work that grows or sets in late, to keep the early pace.",
                          true},
    [FINDING_MEMORY_GROWTH] = {"memory_growth", "Memory growth",
                               "Look for arrays that are allocated in each step and never freed.",
                               false},
    [FINDING_SERIAL_CODE] = {"serial_code", "Serial code",
                             "Run that on all threads, or use more ranks with fewer threads.",
                             false},
    [FINDING_UNEVEN_LOOP] =
        {"uneven_loop", "Uneven parallel loop",
         "Share its work evenly between the threads; in a loop, try schedule(dynamic).", false},
    [FINDING_THREAD_WAITING] =
        {"thread_waiting", "Threads wait for each other",
         "Even out the work between barriers, shorten critical sections, or join small regions.",
         true},
};

const char *advice_of(const Finding *finding) {
    return finding->advice ?: finding_kinds[finding->kind].advice;
}

const char *remedy_of(const Summary *summary, const Finding *finding) {
    const FindingKindInfo *kind = &finding_kinds[finding->kind];
    if (isnan(finding->gain_ns))
        return advice_of(finding);
    if (finding->gain_ns < LITTLE_GAIN * finding->stake_ns)
        return profile_format(summary->profile,
                              "%s That alone would save little, since other work takes as long.",
                              advice_of(finding));
    return profile_format(summary->profile, "%s That would save %s %s.", advice_of(finding),
                          kind->is_bound ? "up to" : "about", human_time(finding->gain_ns).text);
}
