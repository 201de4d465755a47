/* The first view: how the run ended, what was found, and the headline figures. */
/* global data, selection, chosenCalls, records, sumBy, siteLink, scopeTitle, el, card, hint, show, table,
   rankChart, siteTable, routineTable, routineLink, routinesBeforeSite, TIME_PARTS, BYTES, COUNT, PERCENT,
   MEAN_TIME, SUMMED_TIME, TIME, figureTiles, teamCard */
/* exported overviewView, figureTiles */

const overviewChart = {by: "rank", order: "number", x: null};

function ending() {
    const {causes, diagnosis, places, place_count: placeCount} = data.ending;
    const rows = records(places).map((row, id) => ({...row, id}));
    const place = row =>
        row.site === null ? row.description : siteLink(row.site, `place-${row.id}`, row.description);
    return card("Where the ranks were",
        el("div", {class: "notice"}, causes.map(cause => el("p", {}, cause))),
        diagnosis.map(sentence => el("p", {class: "diagnosis"}, sentence)),
        rows.length && table({
            id: "place-table", noun: "place", rows, sort: "ranks",
            columns: [
                {key: "ranks", label: "Who", order: "id"},
                {key: "description", label: "Where", draw: place},
                {key: "count", label: "Ranks", unit: COUNT},
            ],
        }),
        placeCount > rows.length && hint(`mpiprof status --all lists all ${placeCount} places.`));
}

function findingItem({sentence, remedy, site, routine}, i) {
    const [, cause = "", rest = sentence] = sentence.match(/^([^:]{1,40}:)(.*)$/s) || [];
    return el("li", {}, el("b", {}, cause), rest, " ", el("em", {}, remedy), " ",
        data.names.includes(routine) &&
            [routineLink(data.names.indexOf(routine), `blamed-${i}`, "Show the routine"),
                site === null ? "" : " \u00b7 "],
        site !== null && !data.absent.paths && siteLink(site, `finding-${i}`, "Filter by this site"));
}

function findings() {
    const found = records(data.findings);
    return card("Findings", found.length ? el("ol", {class: "findings"}, found.map(findingItem)) :
        el("p", {}, data.verdict));
}

function rankSums() {
    return sumBy(records(data.groups.rank.entries), () => "all").get("all");
}

function runFigures() {
    const sums = rankSums();
    const whole = TIME_PARTS.reduce((sum, {key}) => sum + sums[key], 0);
    return figureTiles([
        ["Run time", show(TIME, data.run.run_ns), "longest rank, after MPI_Init"],
        ...TIME_PARTS.map(({key, name}) => [name, show(PERCENT, sums[key] / whole),
            `${show(TIME, sums[key] / sums.ranks)}, ${MEAN_TIME.basis}`]),
        ["Load balance", show(PERCENT, data.run.load_balance), "mean compute over most"],
        [data.openmp ? "MPI efficiency" : "Parallel efficiency", show(PERCENT, data.run.parallel_efficiency),
            "compute over run time"],
        ["Bytes sent", show(BYTES, sums.bytes_sent), SUMMED_TIME.basis],
    ]);
}

function siteFigures() {
    const calls = chosenCalls();
    const sums = sumBy(calls, () => "all").get("all") || {};
    const mean = ns => show(TIME, ns / rankSums().ranks);
    const inRun = calls.filter(call => !call.is_start_up);
    const share = inRun.reduce((sum, call) => sum + call.time_ns, 0) / data.run.thread_ns;
    const names = hint(`This site calls ${calls.map(({call}) => call).join(", ") || "nothing"}.`);
    return [names, figureTiles([
        ["MPI time", mean(sums.time_ns), MEAN_TIME.basis],
        inRun.length ? ["Of run", show(PERCENT, share), "in these calls"] :
            ["Of run", show(PERCENT, null), "the run begins after MPI_Init"],
        ["Waiting", mean(sums.wait_ns), MEAN_TIME.basis],
        ["Compute before", mean(sums.compute_ns), MEAN_TIME.basis],
        ["Calls", show(COUNT, sums.calls), SUMMED_TIME.basis],
        ["Bytes sent", show(BYTES, sums.bytes_sent), SUMMED_TIME.basis],
    ])];
}

function overviewView() {
    const whole = selection.site === null;
    return [
        data.ending && ending(),
        findings(),
        whole ? card("The run", runFigures()) : card(scopeTitle("The calls"), siteFigures()),
        data.openmp && teamCard(),
        card(scopeTitle("Time by rank"), rankChart(overviewChart, 190),
            data.run.waiting_caveat && hint(data.run.waiting_caveat)),
        data.sampled && card(scopeTitle("Where the time outside MPI goes, estimated from samples"),
            whole ? routineTable("top-routine-table", "own", 5) : routinesBeforeSite("top-before-table", 5)),
        !data.absent.paths && card("Where the MPI time goes", siteTable("top-site-table", 5)),
        data.run.notes.map(note => hint(note)),
    ].flat();
}
