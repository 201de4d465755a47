/* The sampled time outside MPI: by routine, library and activity, and one routine in depth. */
/* global data, selection, records, siteLink, groupName, scopeTitle, el, card, hint, controls, choice,
   button, definitions, table, columnChart, Viewport, indexTicks, redraw, show, plural, COUNT, NUMBER,
   PERCENT, RATIO, SUMMED_TIME, TIME, keepInAddress, shown */
/* exported routinesView, routineTable, routineLink, routinesBeforeSite */

const [ASPECT_LINE, ASPECT_LIBRARY, ASPECT_BEFORE] = [0, 1, 2];
const FEWEST_FOR_SPREAD = 10; // samples; with fewer, chance picks the slowest rank
const routinesState = {listing: "own", chosen: null}; // an index into data.names
keepInAddress("routine", routinesState, "chosen", [...data.names.keys()]);
keepInAddress("listing", routinesState, "listing", ["own", "innermost"]);

const SHARE_COLUMNS = [
    {key: "time_ns", label: "Time", unit: SUMMED_TIME, help: "Estimated from samples"},
    {key: "share", label: "Of run", unit: PERCENT},
];
const SAMPLES_COLUMN = {key: "samples", label: "Samples", unit: COUNT, help: "Few make a rough estimate"};
const SPREAD_COLUMNS = [
    {key: "imbalance", label: "Max/mean", unit: RATIO, help: "The slowest rank over the mean of all"},
    {key: "most_rank", label: "Slowest rank", unit: NUMBER},
];
const CAUSED_COLUMNS = data.sampled?.has_causes ? [{
    key: "caused_ns", label: "Waiting caused", unit: SUMMED_TIME,
    help: "On other ranks; shown where the samples leave no doubt of it",
}] : [];

function rankCounts() {
    const {width, entries} = data.groups.rank;
    return records(entries).map(({ranks}, i) => ({first: i * width, ranks}));
}

function sampledRows(rows) {
    const ranks = rankCounts().reduce((sum, group) => sum + group.ranks, 0);
    return rows.map(row => ({
        ...row, label: data.names[row.name], share: row.time_ns / data.run.thread_ns,
        mean_ns: row.time_ns / ranks, least_ns: row.ranks < ranks ? 0 : row.least_ns,
        ...row.samples < FEWEST_FOR_SPREAD ? {most_rank: null} :
            {imbalance: row.most_ns * ranks / row.time_ns},
    }));
}

/* A routine with no time of its own has a row too, for the time in what it calls. */
function routineRows(listing) {
    const totals = new Map(records(data.sampled.totals).map(row => [row.name, row]));
    const rows = new Map([...totals].filter(([, row]) => row.is_own || listing !== "own")
        .map(([name, row]) => [name, {...row, time_ns: 0, samples: 0}]));
    for (const row of records(data.sampled[listing].routines))
        rows.set(row.name, {...totals.get(row.name), ...row});
    return sampledRows([...rows.values()].sort((a, b) => (b.total_ns || 0) - (a.total_ns || 0))).map(row => ({
        ...row, file: data.names[row.library] || "", total_share: row.total_ns / data.run.thread_ns,
        chosen: row.name === routinesState.chosen,
    }));
}

function aspectRows(kind, wanted) {
    return records(data.sampled[routinesState.listing].aspects)
        .filter(row => row.kind === kind && wanted(row))
        .map(row => ({...row, share: row.time_ns / data.run.thread_ns}));
}

function showRoutine(name) {
    routinesState.chosen = name;
    if (!routineRows("own").some(row => row.name === name))
        routinesState.listing = "innermost";
    shown.view = "routines";
}

function routineLink(name, id, label = data.names[name]) {
    function click() {
        showRoutine(name);
        redraw();
        document.getElementById("routine")?.focus();
    }
    return el("button", {id, class: "link", type: "button", click}, label);
}

function routineTable(id, listing, pageRows) {
    const brief = pageRows !== undefined;
    const columns = [
        {key: "label", label: "Routine", draw: row => routineLink(row.name, `${id}-${row.name}`)},
        !brief && {key: "file", label: "In"},
        {...SHARE_COLUMNS[0], label: "Own time"}, SHARE_COLUMNS[1],
        {key: "total_ns", label: "Total time", unit: SUMMED_TIME, help: "With all it calls, MPI included"},
        !brief && {key: "total_share", label: "Of run", unit: PERCENT},
        ...SPREAD_COLUMNS, ...CAUSED_COLUMNS, SAMPLES_COLUMN,
    ];
    return table({
        id, noun: "routine", rows: routineRows(listing), pageRows: pageRows || 25, sort: "share",
        columns: columns.filter(Boolean),
    });
}

function routineFacts(row) {
    const ofRun = ns =>
        `${show(TIME, ns)} summed over ranks, ${show(PERCENT, ns / data.run.thread_ns)} of the run`;
    return definitions([
        row.file && ["In", row.file],
        ["Own time", `${ofRun(row.time_ns)}, from ${plural(row.samples, "sample")}`],
        row.imbalance && ["On one rank", `least ${show(TIME, row.least_ns)}, ` +
            `mean ${show(TIME, row.mean_ns)}, most ${show(TIME, row.most_ns)} on rank ${row.most_rank}`],
        row.total_ns && ["With all that it calls",
            `${ofRun(row.total_ns)}; ${show(TIME, row.mpi_ns)} is in MPI`],
        row.caused_ns && ["Makes other ranks wait", ofRun(row.caused_ns)],
    ].filter(Boolean));
}

function routineChart(name) {
    const sums = data.sampled[routinesState.listing].group_ns[name];
    const {total} = data.groups.rank;
    if (!sums || total < 2)
        return null;
    const width = data.sampled.group_width;
    const counts = sums.map(() => 0);
    rankCounts().forEach(({first, ranks}) => counts[Math.floor(first / width)] += ranks);
    return columnChart({
        id: "routine-plot", title: "Time per rank", unit: TIME, height: 130, xTitle: "Rank",
        series: [{name: "Own time", colour: "transfer", values: sums.map((sum, i) => sum / counts[i])}],
        x: new Viewport(sums.length, sums.length),
        slotName: slot => groupName("rank", slot * width, Math.min(total, (slot + 1) * width)),
        xTicks: pixels => indexTicks(0, sums.length, pixels, i => String(i * width)),
    });
}

function panel(title, noun, rows, columns, draw) {
    const label = {key: "label", label: noun[0].toUpperCase() + noun.slice(1), draw};
    return rows.length && el("div", {}, el("h3", {}, title),
        table({id: `${noun}-panel`, noun, rows, pageRows: 6, sort: "share", columns: [label, ...columns]}));
}

/* `end` is "caller" or "callee": the routines at that end of the chosen one's calls. */
function neighbourPanel(title, name, end) {
    const known = new Set(records(data.sampled.totals).map(row => row.name));
    const rows = records(data.sampled.calls)
        .filter(row => row[end === "caller" ? "callee" : "caller"] === name)
        .map(row => ({...row, label: data.names[row[end]], share: row.time_ns / data.run.thread_ns}));
    return panel(title, end, rows, SHARE_COLUMNS,
        row => known.has(row[end]) ? routineLink(row[end], `${end}-${row[end]}`) : row.label);
}

function routinePanels({name, library, time_ns: time}) {
    const rowsOf = (kind, labels) =>
        aspectRows(kind, row => row.routine === name).map(row => ({...row, label: labels[row.value]}));
    const columns = [...SHARE_COLUMNS, ...CAUSED_COLUMNS, SAMPLES_COLUMN];
    const files = rowsOf(ASPECT_LIBRARY, data.names);
    const noLines = time && el("div", {}, el("h3", {}, "Hot lines"),
        hint("None are known. They need debug information (-g), which mpiprof symbols can add afterwards."));
    return el("div", {class: "panels"},
        panel("Hot lines", "line", rowsOf(ASPECT_LINE, data.names), columns) || noLines,
        panel("On the way to the MPI calls at", "site", rowsOf(ASPECT_BEFORE, data.sites), columns,
            row => siteLink(row.value, `before-${row.value}`)),
        neighbourPanel("Called by", name, "caller"),
        neighbourPanel("Calls", name, "callee"),
        files.some(({value}) => value !== library) && panel("Its own time runs in", "file", files, columns));
}

function routineCard() {
    const row = routineRows(routinesState.listing).find(({chosen}) => chosen);
    if (!row)
        return null;
    const close = button("close-routine", "Close", () => routinesState.chosen = null);
    close.addEventListener("click", () =>
        document.querySelector(`#routine-table-${row.name}, #leading-${row.name}`)?.focus());
    const whole = card(row.label, routineFacts(row), routineChart(row.name), routinePanels(row),
        controls(close));
    Object.assign(whole, {id: "routine", tabIndex: -1});
    return whole;
}

function routinesBeforeSite(id, pageRows) {
    const rows = aspectRows(ASPECT_BEFORE, row => row.value === selection.site)
        .map(row => ({...row, label: data.names[row.routine]}));
    if (!rows.length)
        return el("p", {}, "The page has no samples from the way to this site.");
    return table({
        id, noun: "routine", rows, pageRows, sort: "share",
        columns: [
            {key: "label", label: "Routine", draw: row => routineLink(row.routine, `leading-${row.routine}`)},
            ...SHARE_COLUMNS, ...CAUSED_COLUMNS, SAMPLES_COLUMN,
        ],
    });
}

function sampledCard(title, id, label, rows) {
    return card(title, table({
        id, noun: "row", rows: sampledRows(records(rows)), pageRows: 8, sort: "share",
        columns: [{key: "label", label}, ...SHARE_COLUMNS, ...SPREAD_COLUMNS, SAMPLES_COLUMN],
    }));
}

function routinesView() {
    if (!data.sampled)
        return card("Routines", hint("This profile has no samples of the time outside MPI."));
    const whole = selection.site === null;
    return [
        routineCard(),
        card(scopeTitle("Routines"),
            hint(`Times are estimates from ${plural(data.sampled.samples, "sample")}, summed over ranks. `,
                whole ? "Choose a routine for its lines, callers and ranks." :
                    "These routines run on the way to this site from the previous MPI call that can wait."),
            controls(choice("Time in libraries goes to", routinesState, "listing",
                {own: "Your routine that calls them", innermost: "Their own routines"})),
            whole ? routineTable("routine-table", routinesState.listing) :
                routinesBeforeSite("routine-before-table")),
        whole && sampledCard("By program and library", "library-table", "File", data.sampled.libraries),
        whole && sampledCard("By activity", "activity-table", "Activity", data.sampled.activities),
    ];
}
