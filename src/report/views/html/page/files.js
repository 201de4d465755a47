/* Input and output without MPI: by file, by the code that does it, and by rank. */
/* global data, records, sumBy, groupName, el, card, hint, show, table, searchTable, redraw, columnChart,
   Viewport, indexTicks, routineLink, figureTiles, BYTES, COUNT, NUMBER, PERCENT, SUMMED_TIME, TIME */
/* exported filesView */

const FILE_WORK = [
    {key: "read_ns", label: "Read", help: "In the kernel"},
    {key: "write_ns", label: "Write", help: "In the kernel"},
    {key: "metadata_ns", label: "Metadata", help: "In the kernel: open, close, stat, seek and the like"},
    {key: "formatting_ns", label: "Formatting", help: "Turning numbers into text, or text into numbers"},
    {key: "compression_ns", label: "Compression", help: "In zlib and its like"},
    {key: "library_ns", label: "Library", help: "Any other work of netCDF, HDF5 or the Fortran runtime"},
];
const FILE_TIME_COLUMNS = [
    {key: "time_ns", label: "Time", unit: SUMMED_TIME, help: "Estimated from samples"},
    {key: "share", label: "Of run", unit: PERCENT},
];

function withFileShare(rows) {
    return rows.map((row, id) => ({...row, id, share: row.time_ns / data.run.thread_ns}));
}

function fileSiteLink({routine, site, id}) {
    return data.names.includes(routine) ? routineLink(data.names.indexOf(routine), `use-${id}`, site) : site;
}

/* The directory is long, and tells less than the name. */
function filePath(file) {
    const start = file.lastIndexOf("/") + 1;
    return [el("span", {class: "directory"}, file.slice(0, start)), file.slice(start)];
}

function fileLink({file, id}) {
    function click() {
        searchTable("file-use-table", file);
        redraw();
        document.getElementById("file-use-table").scrollIntoView({block: "nearest"});
    }
    return el("button", {id: `file-${id}`, class: "link", type: "button", click}, filePath(file));
}

function fileFigures(files, groups) {
    const sums = sumBy(groups, () => "all").get("all");
    const ofRun = key => files.reduce((sum, file) => sum + file[key], 0) / data.run.thread_ns;
    return figureTiles([
        ["Bytes read", show(BYTES, sums.bytes_read), SUMMED_TIME.basis],
        ["Bytes written", show(BYTES, sums.bytes_written), SUMMED_TIME.basis],
        ...FILE_WORK.filter(({key}) => ofRun(key)).map(({key, label}) =>
            [label, show(PERCENT, ofRun(key)), "of the run, sampled"]),
    ]);
}

function fileTable(files) {
    const kinds = FILE_WORK.filter(({key}) => files.some(file => file[key]));
    return table({
        id: "file-table", noun: "file", rows: withFileShare(files), pageRows: 12, sort: "share",
        columns: [
            {key: "file", label: "File", draw: fileLink}, ...FILE_TIME_COLUMNS,
            ...kinds.map(kind => ({...kind, unit: SUMMED_TIME})),
            {key: "ranks", label: "Ranks", unit: COUNT, help: "That the samples saw on it"},
            {key: "max_rank", label: "Slowest rank", unit: NUMBER},
        ],
    });
}

function fileUseTable() {
    const rows = withFileShare(records(data.file_uses));
    return table({
        id: "file-use-table", noun: "row", rows, allRows: () => rows, pageRows: 12, sort: "share",
        columns: [
            {key: "site", label: "Site", draw: fileSiteLink},
            {key: "file", label: "File", draw: row => filePath(row.file)},
            {key: "operation", label: "Operation"}, ...FILE_TIME_COLUMNS,
            {key: "samples", label: "Samples", unit: COUNT, help: "Few make a rough estimate"},
        ],
    });
}

function fileChart(id, title, unit, groups, series) {
    const width = data.file_group_width;
    const {total} = data.groups.rank;
    return series.some(({key}) => groups.some(group => group[key])) && columnChart({
        id, title, unit, height: 130, xTitle: "Rank",
        series: series.map(one => ({...one, values: groups.map(group => group[one.key] / group.ranks)})),
        x: new Viewport(groups.length, groups.length),
        slotName: slot => groupName("rank", slot * width, Math.min(total, (slot + 1) * width)),
        xTicks: pixels => indexTicks(0, groups.length, pixels, i => String(i * width)),
    });
}

function filesView() {
    const groups = records(data.file_groups);
    if (!data.files && groups[0].bytes_read === null)
        return card("Files", hint("This profile does not record input and output."));
    const files = data.files ? records(data.files) : [];
    const charts = [
        fileChart("file-time-plot", "Time per rank", TIME, groups,
            [{key: "time_ns", name: "On files", colour: "transfer"}]),
        fileChart("file-bytes-plot", "Bytes per rank", BYTES, groups, [
            {key: "bytes_read", name: "Read", colour: "compute"},
            {key: "bytes_written", name: "Written", colour: "transfer"},
        ]),
    ].filter(Boolean);
    return [
        card("Input and output", fileFigures(files, groups),
            hint("Bytes are counted exactly. Time in MPI-IO is under Functions.")),
        card("Files", files.length ?
            [hint("A star stands for a number that varies. Choose a file for the code that uses it."),
                fileTable(files)] :
            hint("No sample found a rank at work on a file.")),
        files.length && card("Where the code uses them", fileUseTable()),
        charts.length && card("Input and output by rank", charts),
    ];
}
