/* The first view: how the run ended, what was found, and the headline figures. */
/* global data, records, sumBy, siteLink, scopeTitle, el, card, hint, show, table, rankChart,
   siteTable, routineTable, routineLink, TIME_PARTS, BYTES, COUNT, PERCENT, TIME */
/* exported overviewView */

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

function findingItem({sentence, stake_ns: stake, site, routine}, i) {
    const [, cause = "", rest = sentence] = sentence.match(/^([^:]{1,40}:)(.*)$/s) || [];
    return el("li", {}, el("b", {}, cause), rest, " ",
        stake > 0 && el("span", {class: "stake"}, `${show(TIME, stake)} at stake`), " ",
        data.names.includes(routine) &&
            [routineLink(data.names.indexOf(routine), `blamed-${i}`, "Show the routine"), " \u00b7 "],
        site !== null && !data.absent.paths && siteLink(site, `finding-${i}`, "Filter by this site"));
}

function findings() {
    const found = records(data.findings);
    return card("Findings", found.length ? el("ol", {class: "findings"}, found.map(findingItem)) :
        el("p", {}, data.verdict));
}

function headlineFigures() {
    const sums = sumBy(records(data.groups.rank.entries), () => "all").get("all");
    const whole = TIME_PARTS.reduce((sum, {key}) => sum + sums[key], 0);
    const figures = [
        ["Run time", show(TIME, data.run.run_ns), "From the end of MPI_Init"],
        ...TIME_PARTS.map(({key, name}) => [name, show(PERCENT, sums[key] / whole)]),
        ["Load balance", show(PERCENT, data.run.load_balance), "The mean compute of a rank over the most"],
        ["Parallel efficiency", show(PERCENT, data.run.parallel_efficiency), "Compute as a share of the run"],
        ["Bytes sent", show(BYTES, sums.bytes_sent)],
    ];
    return el("div", {class: "figures"}, figures.map(([name, value, title]) =>
        el("div", {title}, el("span", {}, name), el("b", {}, value))));
}

function overviewView() {
    return [
        data.ending && ending(),
        findings(),
        card("The run", headlineFigures()),
        card(scopeTitle("Time by rank"), rankChart(overviewChart, 190)),
        data.sampled && card("Where the time outside MPI goes, estimated from samples",
            routineTable("top-routine-table", "own", 5)),
        !data.absent.paths && card("Where the MPI time goes", siteTable("top-site-table", 5)),
        data.run.notes.map(note => hint(note)),
    ].flat();
}
