#include "base/text.h"
#include "cli/cli.h"
#include "report/views/exports/exports.h"

enum { FOLDED, IPM, PERFETTO };
static const char *const formats[] = {
    [FOLDED] = "folded", [IPM] = "ipm", [PERFETTO] = "perfetto", NULL};
static const char *const weights[] = {[WEIGHT_TIME] = "time",
                                      [WEIGHT_WAIT] = "wait",
                                      [WEIGHT_CALLS] = "calls",
                                      [WEIGHT_BYTES] = "bytes",
                                      NULL};

static int run(const Arguments *arguments) {
    if (!option_text(arguments, "format"))
        cli_usage_error("choose a format with --format");
    int format = option_choice(arguments, "format", formats);
    Weight weight = (Weight)option_choice(arguments, "weight", weights);
    if (format != FOLDED && option_text(arguments, "weight"))
        cli_usage_error("--weight goes with --format folded");
    Subject subject = option_subject(arguments);
    if (format != FOLDED && option_text(arguments, "of"))
        cli_usage_error("--of goes with --format folded");
    if (weight != WEIGHT_TIME && !(subject &= OF_CALLS))
        cli_usage_error("--of compute has no weight but time");

    Profile *profile = cli_open(arguments->operands[0]);
    FILE *out = cli_start_output(option_text(arguments, "output"));
    uint64_t dropped = 0;
    if (format == FOLDED)
        cli_check(profile, export_folded(profile, cli_recorded_subject(arguments, profile, subject),
                                         weight, out));
    else if (format == IPM)
        cli_check(profile, export_ipm(profile, out));
    else
        cli_check(profile, export_perfetto(profile, out, &dropped));
    cli_finish_output();
    cli_warn_if_partial(profile);
    if (dropped)
        cli_warn("the trace was cut short: %s events did not fit; raise MPIPROF_TRACE for more",
                 grouped_digits(dropped).text);
    profile_free(profile);
    return 0;
}

static const Option options[] = {
    {"format", "FORMAT", "folded, ipm or perfetto", 0},
    WHOLE_RUN_OPTION,
    {"weight", "WHAT", "time (default) or wait in ns, calls, or bytes sent", 0},
    {"output", "FILE", "write to FILE instead of standard output", 'o'},
    {0}};

const Command command_export = {
    .name = "export",
    .usage = "FILE --format folded|ipm|perfetto [-o FILE]",
    .summary = "write a profile in the format of another tool",
    .details = "  folded    call paths, for flamegraph.pl and the like; takes --of and --weight\n"
               "  ipm       the XML log of IPM 2.0, for ipm_parse\n"
               "  perfetto  the event trace of a job that was run with MPIPROF_TRACE\n",
    .options = options,
    .least_operands = 1,
    .most_operands = 1,
    .run = run,
};
