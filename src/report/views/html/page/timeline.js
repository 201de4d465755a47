/* The course of the run: MPI time, traffic and memory. */
/* global data, selection, records, siteLink, scopeTitle, card, hint, columnChart, heatmap, Viewport,
   axisTicks, indexTicks, plotWidth, table, show, groupName, BYTES, BYTE_RATE, COUNT, PERCENT, TIME */
/* exported timelineView */

function timeAxis(slices) {
    const span = data.timeline.span_ns;
    const {ticks, name} = axisTicks(TIME, span);
    const moment = slice => show(TIME, slice * span / slices);
    return {
        x: new Viewport(slices, slices),
        xTitle: `Time since MPI_Init (${name})`,
        xTicks: () => ticks.filter(({value}) => value <= span)
            .map(({value, text}) => ({at: value / span, text})),
        slotName: slice => `${moment(slice)} to ${moment(slice + 1)}`,
    };
}

function spreadSeries(slices, key, colour, scale) {
    const values = field => slices.map(slice => (slice[field] ?? NaN) * scale);
    return [
        {name: "Mean", colour, values: values(key)},
        {name: "Most", colour: "ink", line: true, values: values(`most_${key}`)},
        {name: "Least", colour: "waiting", line: true, values: values(`least_${key}`)},
    ];
}

function rankTimelines(slices, sliceNs) {
    const {group_mpi_ns: times, group_width: perRow} = data.timeline;
    const rows = times.length / slices;
    const height = Math.max(100, Math.min(256, rows * 16));
    const axis = timeAxis(slices);
    const values = times.map(time => time === null ? NaN : time / sliceNs);
    const ranks = row =>
        groupName("rank", row * perRow, Math.min(data.groups.rank.total, (row + 1) * perRow));
    const figure = share => Number.isNaN(share) ? "not measured" : `${show(PERCENT, share)} in MPI`;
    return heatmap({
        ...axis, id: "timeline-ranks", label: "Time in MPI", unit: PERCENT, values, largest: 1,
        width: plotWidth(), height, xTicks: axis.xTicks(), y: new Viewport(rows, rows), yTitle: "Rank",
        yTicks: indexTicks(0, rows, 3 * height, row => String(row * perRow)),
        describe: (slice, row) =>
            `${axis.slotName(slice)}, ${ranks(row)}: ${figure(values[row * slices + slice])}`,
    });
}

function longestCalls() {
    const rows = records(data.timeline.long_calls)
        .map((row, id) => ({...row, id, label: data.sites[row.site]}))
        .filter(({site}) => selection.site === null || site === selection.site);
    return card(scopeTitle("The longest calls"), table({
        id: "long-call-table", noun: "call", rows, sort: "time_ns",
        columns: [
            {key: "label", label: "Site", draw: row => siteLink(row.site, `long-call-${row.id}`)},
            {key: "call", label: "Call"},
            {key: "partner", label: "Partner"},
            {key: "rank", label: "Rank", unit: COUNT},
            {key: "at_ns", label: "Began at", unit: TIME},
            {key: "time_ns", label: "Lasted", unit: TIME},
        ],
    }));
}

function gapNote(slices) {
    const most = Math.max(...slices.map(slice => slice.ranks + slice.paused_ranks));
    const causes = [
        slices.some(slice => slice.paused_ranks) && "MPI_Pcontrol had paused them",
        slices.some(slice => slice.ranks + slice.paused_ranks < most) && "they had ended",
    ].filter(Boolean);
    return causes.length > 0 && `Ranks were not measured where ${causes.join(" or ")}. ` +
        "Those cells are empty, and the charts leave them out. ";
}

function timelineView() {
    const slices = records(data.timeline.slices);
    if (slices[0].memory === null || !data.timeline.span_ns)
        return card("Timeline", hint("This profile does not record a timeline."));
    const sliceNs = data.timeline.span_ns / slices.length;
    const chart = (id, title, unit, series) =>
        columnChart({...timeAxis(slices.length), id, title, unit, series, height: 150});
    const rates = slices.map(slice => (slice.bytes_sent ?? NaN) * 1e9 / sliceNs);
    return [
        card("Time in MPI",
            hint(`Ranks were read at most ${show(TIME, data.timeline.coarsest_ns)} apart; values `,
                "between readings are interpolated. ", gapNote(slices),
                selection.site !== null && "Readings cover all sites, so these charts are not filtered."),
            chart("timeline-mpi", "Time in MPI", PERCENT,
                spreadSeries(slices, "mpi_ns", "transfer", 1 / sliceNs)),
            rankTimelines(slices.length, sliceNs)),
        card("Memory", chart("timeline-memory", "Peak per rank", BYTES,
            spreadSeries(slices, "memory", "compute", 1))),
        card("Traffic", chart("timeline-traffic", "Sent by all", BYTE_RATE,
            [{name: "Sent", colour: "transfer", values: rates}])),
        longestCalls(),
    ];
}
