/* The tables of sites, MPI functions, communicators and regions. */
/* global data, selection, records, breakdown, sumBy, siteLink, scopeTitle, el, card, hint, table,
   chosenCalls, BYTES, COUNT, PERCENT, RATIO, SUMMED_TIME */
/* exported siteTable, sitesView, functionsView, commsView, regionsView, regionTree, indentedRegion */

const CALL_COLUMNS = [
    {key: "calls", label: "Calls", unit: COUNT},
    {key: "time_ns", label: "MPI time", unit: SUMMED_TIME},
    {key: "share", label: "Of run", unit: PERCENT, help: "MPI time as a share of all ranks' time"},
    {key: "wait_ns", label: "Waiting", unit: SUMMED_TIME, help: "Estimated time spent on a late partner"},
    {key: "messages_sent", label: "Messages", unit: COUNT, help: "Sent"},
    {key: "bytes_sent", label: "Sent", unit: BYTES},
];
const IMBALANCE_COLUMN = {
    key: "imbalance", label: "Max/mean", unit: RATIO,
    help: "The time of the slowest rank over the mean of the ranks that took part",
};

/* MPI_Init comes before the run, so it has no share of it. */
function withShare(row) {
    const inRun = !row.is_start_up && Number.isFinite(row.time_ns);
    return {...row, share: inRun ? row.time_ns / data.run.thread_ns : null};
}

function callRows(rows) {
    return rows.map(row => ({...withShare(row), imbalance: row.most_ns * row.ranks / row.time_ns}));
}

function siteTable(tableId, pageRows) {
    const rows = callRows(records(data.call_sites)).map((row, id) =>
        ({...row, id, label: data.sites[row.site], chosen: row.site === selection.site}));
    return table({
        id: tableId, noun: "site", rows, pageRows, sort: "share",
        columns: [
            {key: "label", label: "Site", draw: row => siteLink(row.site, `spot-${row.id}`)},
            {key: "call", label: "Call"},
            ...CALL_COLUMNS, IMBALANCE_COLUMN,
            {
                key: "compute_ns", label: "Compute before", unit: SUMMED_TIME,
                help: "Time on the way here from the previous MPI call",
            },
        ],
    });
}

function sitesView() {
    return card("Call sites", data.absent.paths ? hint("This profile does not record call sites.") :
        [hint("Choose a site to filter the other views by it."), siteTable("site-table")]);
}

function functionsView() {
    const rows = selection.site === null ? records(data.functions) : chosenCalls();
    return card(scopeTitle("MPI functions"), table({
        id: "function-table", noun: "function", rows: callRows(rows), sort: "share",
        columns: [
            {key: "call", label: "Function"},
            ...CALL_COLUMNS, {key: "bytes_received", label: "Received", unit: BYTES},
            IMBALANCE_COLUMN,
        ],
    }));
}

/* A breakdown's rows, joined to the `known` records with those ids. */
function joinedRows(name, known, rest) {
    const byId = new Map(known.map(record => [record.id, record]));
    return [...sumBy(breakdown(name).entries, entry => entry.row)].map(([id, sum]) =>
        withShare({label: rest, ...byId.get(id), ...sum}));
}

function commsView() {
    const title = scopeTitle("Communicators");
    if (data.absent.comms)
        return card(title, hint("This profile does not record communicators."));
    const rows = joinedRows("comms", records(data.comms), "(smaller communicators)").map(row =>
        ({...row, origin: data.sites[row.created_at] || ""}));
    return card(title, table({
        id: "comm-table", noun: "communicator", rows, sort: "share",
        columns: [
            {key: "label", label: "Communicator"},
            {key: "origin", label: "Made at"},
            {key: "size", label: "Ranks", unit: COUNT},
            {key: "instances", label: "Times made", unit: COUNT},
            ...CALL_COLUMNS,
        ],
    }));
}

/* Parents come before their children. */
function regionTree() {
    const byId = new Map();
    for (const region of records(data.regions)) {
        const parent = byId.get(region.parent);
        byId.set(region.id, {
            ...region, place: byId.size, depth: parent ? parent.depth + 1 : 0,
            label: parent ? `${parent.label}/${region.name}` : region.name,
        });
    }
    return [...byId.values()];
}

function indentedRegion({name, label, depth}) {
    return el("div", {title: label, style: `padding-left: ${Math.min(depth, 12)}em`}, name);
}

function regionsView() {
    if (!data.regions.rows.length)
        return card("Regions", hint("This run has no regions: the program has no timers that the ",
            "profiler knows, and marks none of its own."));
    const name = {key: "label", label: "Region"};
    if (selection.site !== null)
        return card(scopeTitle("Regions"), hint("Each call counts in its innermost region."), table({
            id: "region-calls-table", noun: "region", sort: "share", columns: [name, ...CALL_COLUMNS],
            rows: joinedRows("regions", regionTree(), "(smaller regions)"),
        }));
    const rows = regionTree().map(row => ({
        ...row,
        share: Math.min(1, row.inclusive_ns / data.run.thread_ns),
        imbalance: row.most_ns * row.ranks / row.inclusive_ns,
    }));
    const byId = new Map(rows.map(row => [row.id, row]));
    rows.forEach(row => row.above = byId.get(row.parent));
    const note = hint("All times but own time include the children.");
    return card("Regions", note, table({
        id: "region-table", noun: "region", rows, sort: "label",
        columns: [
            {...name, order: "place", draw: indentedRegion},
            {key: "entries", label: "Entries", unit: COUNT},
            {key: "inclusive_ns", label: "Time", unit: SUMMED_TIME},
            {key: "share", label: "Of run", unit: PERCENT},
            {key: "exclusive_ns", label: "Own time", unit: SUMMED_TIME},
            IMBALANCE_COLUMN,
            ...CALL_COLUMNS.filter(({key}) => key !== "share" && key !== "calls"),
        ],
    }));
}
