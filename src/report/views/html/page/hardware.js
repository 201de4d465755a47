/* The binding of each kind of node, and the counters. */
/* global data, records, card, hint, controls, choice, table, show, groupName, keepInAddress,
   regionTree, indentedRegion, columnChart, Viewport, zoomButtons, indexTicks, redraw,
   COUNT, NUMBER, PERCENT, RATIO, TIME */
/* exported bindingCard, countersView */

const MOST_COUNTER_COLUMNS = 512;
const EVENTS = {
    steps: ["", "k", "M", "G", "T", "P", "E"].map((name, power) =>
        ({name, size: 1000 ** power, from: power === 1 ? 1e5 : undefined})),
    axisSteps: COUNT.axisSteps,
};
const counterTotals = data.counters ? records(data.counters.totals) : [];
const countersState = {side: "outside", counter: "0", x: null};
keepInAddress("side", countersState, "side", ["outside", "mpi"]);
keepInAddress("counter", countersState, "counter", counterTotals.map((_, i) => String(i)));

function bindingCard() {
    const rows = records(data.binding).filter(row => row.rank_cores !== null);
    const range = (key, label, text) =>
        ({key, label, unit: COUNT, text: row => row[text] || show(COUNT, null)});
    const columns = [
        {key: "first_node", label: "First node"},
        {key: "nodes", label: "Alike nodes", unit: COUNT},
        {key: "ranks", label: "Ranks", unit: COUNT},
        range("max_rank_threads", "Threads per rank", "rank_threads"),
        range("max_rank_cores", "Cores per rank", "rank_cores"),
        {key: "used_cores", label: "Cores used", unit: COUNT},
        {key: "given_cores", label: "Given to the job", unit: COUNT},
        {key: "node_cores", label: "Cores", unit: COUNT},
        {key: "node_cpus", label: "Hardware threads", unit: COUNT},
        rows.some(row => row.remark) && {key: "remark", label: "Remark"},
    ];
    return rows.length > 0 && card("Binding",
        hint("Figures are for one node. Only threads that do work are counted."),
        table({
            id: "binding-table", noun: "node shape", rows, sort: "nodes", columns: columns.filter(Boolean),
        }));
}

function counterUnit(name) {
    const {unit} = counterTotals.find(({counter}) => counter === name) || {};
    return {ns: TIME, ratio: RATIO}[unit] || EVENTS;
}

function countText(unit, value, isEstimate) {
    return (isEstimate && Number.isFinite(value) ? "~" : "") + show(unit, value);
}

function counterTotalsCard() {
    const {include_mpi: includeMpi, caveat} = data.counters;
    const isScaled = row => row.counted_percent === null ? Boolean(caveat) : row.counted_percent < 100;
    const count = (key, label, basis) => ({
        key, label, basis, unit: EVENTS,
        text: row => countText(counterUnit(row.counter), row[key], isScaled(row)),
    });
    const perRank = includeMpi ? "per rank" : "per rank, outside MPI";
    const columns = [
        {key: "counter", label: "Counter", order: "place"},
        ...(includeMpi ? [count("total", "Total", "all ranks")] :
            [count("outside_mpi", "Outside MPI", "all ranks"), count("in_mpi", "In MPI", "all ranks")]),
        count("mean", "Mean", perRank),
        count("min", "Least", perRank), {key: "min_rank", label: "on rank", unit: NUMBER},
        count("max", "Most", perRank), {key: "max_rank", label: "on rank", unit: NUMBER},
        {key: "ranks", label: "Ranks", unit: COUNT},
        caveat && {key: "counted", label: "Counted", unit: PERCENT},
    ];
    const rows = counterTotals.map((row, place) =>
        ({...row, place, counted: row.counted_percent === null ? null : row.counted_percent / 100}));
    return card("Counters",
        table({
            id: "counter-table", noun: "counter", rows, sort: "counter", columns: columns.filter(Boolean),
        }),
        caveat && hint(caveat));
}

/* The columns of the chosen side. A row has a column's value under its `key`. */
function sideColumns() {
    const inMpi = countersState.side === "mpi" && !data.counters.include_mpi;
    return records(data.counters.columns).flatMap(({counter, in_mpi: isInMpi}, i) => {
        const unit = counterUnit(counter);
        const text = row => countText(unit, ...row.counts[i]);
        return Boolean(isInMpi) === inMpi ? [{key: `count${i}`, label: counter, unit, text}] : [];
    });
}

function withCounts(row, counts) {
    return {...row, counts, ...Object.fromEntries(counts.map(([value], i) => [`count${i}`, value]))};
}

function counterChart(groups, {key, label, unit}) {
    if (!countersState.x)
        countersState.x = new Viewport(groups.length, MOST_COUNTER_COLUMNS);
    const {x} = countersState;
    const slots = Array.from({length: x.slots}, (_, slot) => groups.slice(...x.itemsOf(slot)));
    const values = slots.map(slot => {
        const known = slot.filter(group => group[key] !== null);
        const shares = known.reduce((sum, {first, end}) => sum + (unit === RATIO ? 1 : end - first), 0);
        return known.reduce((sum, group) => sum + group[key], 0) / shares;
    });
    return columnChart({
        id: "counter-plot", title: "Mean per rank", unit, x, height: 200, zoomed: redraw, xTitle: "Rank",
        series: [{name: label, colour: countersState.side === "mpi" ? "transfer" : "compute", values}],
        slotName: slot => groupName("rank", slots[slot][0].first, slots[slot][slots[slot].length - 1].end),
        xTicks: pixels => indexTicks(x.first, x.end, pixels, i => String(groups[i].first)),
    });
}

function rankCountersCard(columns) {
    const {width, ranks, include_mpi: includeMpi} = data.counters;
    const rows = ranks.map((counts, i) => {
        const [first, end] = [i * width, Math.min(data.groups.rank.total, (i + 1) * width)];
        return withCounts({first, end, ranges: [[first, end]], name: groupName("rank", first, end)}, counts);
    });
    const chart = counterChart(rows, columns[countersState.counter] || columns[0]);
    return card("By rank",
        controls(
            !includeMpi && choice("Counted", countersState, "side", {outside: "Outside MPI", mpi: "In MPI"}),
            choice("Chart", countersState, "counter", {...columns.map(({label}) => label)}),
            zoomButtons([countersState.x])),
        chart,
        table({
            id: "rank-counter-table", noun: "row", rows, sort: "name", pageRows: 10,
            columns: [{key: "name", label: "Rank", order: "first"}, ...columns],
        }));
}

function regionCountersCard(columns) {
    const rows = regionTree().map((region, i) => withCounts(region, data.counters.regions[i]));
    const byId = new Map(rows.map(row => [row.id, row]));
    rows.forEach(row => row.above = byId.get(row.parent));
    const side = data.counters.include_mpi ? "" : countersState.side === "mpi" ? ", in MPI" : ", outside MPI";
    return rows.length > 0 && card(`By region${side}`,
        hint("Counts are sums over the ranks, and include the children."),
        table({
            id: "region-counter-table", noun: "region", rows, sort: "label",
            columns: [{key: "label", label: "Region", order: "place", draw: indentedRegion}, ...columns],
        }));
}

function countersView() {
    const columns = sideColumns();
    return [counterTotalsCard(), rankCountersCard(columns), regionCountersCard(columns)];
}
