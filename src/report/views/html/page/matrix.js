/* Who talks to whom: the rank-to-rank and node-to-node matrix. */
/* global data, breakdown, groupName, scopeTitle, el, card, hint, controls, choice, heatmap, Viewport,
   zoomButtons, indexTicks, plotWidth, lookUpForm, table, searchTable, redraw, show, keepInAddress,
   BYTES, COUNT, SUMMED_TIME */
/* exported matrixView */

const MATRIX_SLOTS = 256;
const MOST_LISTED_PAIRS = 200;
const MATRIX_MEASURES = {
    bytes_sent: {label: "Bytes sent", unit: BYTES, row: "Sending", column: "Receiving"},
    messages_sent: {label: "Messages sent", unit: COUNT, row: "Sending", column: "Receiving"},
    time_ns: {label: "Time in calls", unit: SUMMED_TIME, row: "Calling", column: "Partner"},
};
const matrixState = {between: "rank", measure: "bytes_sent", scale: "log", x: null, y: null};
keepInAddress("between", matrixState, "between", ["rank", "node"]);
keepInAddress("matrix", matrixState, "measure", Object.keys(MATRIX_MEASURES));
keepInAddress("colours", matrixState, "scale", ["log", "linear"]);

function matrixCells(entries, x, y, measure) {
    const values = new Float64Array(x.slots * y.slots).fill(NaN);
    for (const entry of entries) {
        const [column, row] = [x.slotOf(entry.column), y.slotOf(entry.row)];
        const at = row * x.slots + column;
        if (column >= 0 && row >= 0 && entry[measure])
            values[at] = (values[at] || 0) + entry[measure];
    }
    return values;
}

/* Every pair that the page holds, in view or not. */
function allPairs(entries, width, total) {
    const {between, measure} = matrixState;
    return entries.filter(entry => entry[measure]).map(entry => {
        const ranges = [entry.row, entry.column].map(item =>
            [item * width, Math.min(total, (item + 1) * width)]);
        const [from, to] = ranges.map(range => groupName(between, ...range));
        return {from, to, ranges, value: entry[measure]};
    });
}

/* The cells in view with the largest values, as a table. */
function heaviestPairs(values, name, allRows) {
    const {x, y, measure} = matrixState;
    const {label, unit} = MATRIX_MEASURES[measure];
    const filled = [...values.keys()].filter(at => values[at]).sort((a, b) => values[b] - values[a]);
    const rows = filled.slice(0, MOST_LISTED_PAIRS).map(at =>
        ({from: name(y, Math.floor(at / x.slots)), to: name(x, at % x.slots), value: values[at]}));
    return table({
        id: "pair-table", noun: "pair", rows, allRows, sort: "value", pageRows: 12,
        columns: [{key: "from", label: "From"}, {key: "to", label: "To"}, {key: "value", label, unit}],
    });
}

function matrixPlot(entries, width, total) {
    const {between, measure, x, y} = matrixState;
    const {label, unit, row, column} = MATRIX_MEASURES[measure];
    const side = Math.min(plotWidth(), 640, Math.max(320, window.innerHeight - 360));
    const values = matrixCells(entries, x, y, measure);
    if (!entries.some(entry => entry[measure]))
        return el("p", {}, `${label} between pairs of ${between}s: none.`);
    const ticks = axis => indexTicks(axis.first, axis.end, side, item => String(item * width));
    const name = (axis, slot) =>
        groupName(between, ...axis.itemsOf(slot).map(item => Math.min(total, item * width)));
    const plot = heatmap({
        id: "matrix-plot", label, unit, width: side, height: side, x, y, values, zoomed: redraw,
        logarithmic: matrixState.scale === "log",
        xTicks: ticks(x), xTitle: `${column} ${between}`,
        yTicks: ticks(y), yTitle: `${row} ${between}`,
        describe: (i, j) =>
            `From ${name(y, j)} to ${name(x, i)}: ${show(unit, values[j * x.slots + i] || 0)}`,
    });
    return el("div", {class: "beside"}, plot,
        heaviestPairs(values, name, () => allPairs(entries, width, total)));
}

function matrixView() {
    const title = scopeTitle("Who talks to whom");
    if (data.absent.partners)
        return card(title, hint("This profile does not record partners."));
    const {between} = matrixState;
    const {width, entries} = breakdown(`${between}_pairs`);
    const total = data.groups[between].total;
    const items = Math.max(1, Math.ceil(total / width));
    if (!matrixState.x || matrixState.x.total !== items)
        [matrixState.x, matrixState.y] = [0, 1].map(() => new Viewport(items, MATRIX_SLOTS));
    const perCell = width * matrixState.x.perSlot;
    function goTo(number) {
        [matrixState.x, matrixState.y].forEach(axis => axis.jumpTo(Math.floor(number / width)));
        searchTable("pair-table", String(number));
    }
    return card(title,
        controls(
            choice("Between", matrixState, "between", {rank: "Ranks", node: "Nodes"}),
            choice("Show", matrixState, "measure",
                {bytes_sent: "Bytes", messages_sent: "Messages", time_ns: "Time"}),
            choice("Colours", matrixState, "scale", {log: "Log", linear: "Linear"}),
            zoomButtons([matrixState.x, matrixState.y]),
            lookUpForm(between, total, goTo)),
        matrixPlot(entries, width, total),
        perCell > 1 && hint(`Each cell sums ${perCell} \u00d7 ${perCell} ${between}s. `,
            width > 1 && `The finest that this page holds is ${width} \u00d7 ${width}.`),
        hint(`The table lists the ${MOST_LISTED_PAIRS} largest cells in view; a search covers all pairs. `,
            "Calls with no single partner, such as reductions and broadcasts, are left out. ",
            data.folded_partners && "So is traffic that was folded past the limit on partners."));
}
