/* Time by rank or by node, split into compute, transfer and waiting. */
/* global data, selection, records, breakdown, scopeTitle, card, hint, controls, choice, columnChart,
   Viewport, zoomButtons, indexTicks, lookUpForm, table, searchTable, redraw, groupName, keepInAddress,
   bindingCard, BYTES, COUNT, MEAN_TIME, TIME */
/* exported TIME_PARTS, rankChart, ranksView */

const MOST_RANK_COLUMNS = 512;
const TIME_PARTS = [
    {key: "compute_ns", name: "Compute", colour: "compute"},
    {key: "transfer_ns", name: data.absent.waiting ? "MPI" : "Transfer", colour: "transfer"},
    ...(data.absent.waiting ? [] : [{key: "wait_ns", name: "Waiting", colour: "waiting"}]),
];
const ranksState = {by: "rank", order: "number", x: null};
keepInAddress("by", ranksState, "by", ["rank", "node"]);
keepInAddress("order", ranksState, "order", ["number", "compute"]);

/* Groups of neighbouring ranks or nodes, with their times at the chosen site. */
function siteGroups(whole, by) {
    const {width, entries} = breakdown(`${by}_time`);
    const both = Math.max(width, whole.width);
    const groups = Array.from({length: Math.ceil(whole.total / both)}, () =>
        ({ranks: 0, compute_ns: 0, transfer_ns: 0, wait_ns: 0}));
    records(whole.entries).forEach(({ranks}, i) =>
        groups[Math.floor(i * whole.width / both)].ranks += ranks);
    for (const entry of entries)
        TIME_PARTS.forEach(({key}) => groups[Math.floor(entry.row * width / both)][key] += entry[key]);
    return {width: both, groups};
}

/* Each group has the half-open range of its ranks or nodes, and sums over its `ranks`. */
function rankGroups(by) {
    const whole = data.groups[by];
    const {width, groups} = selection.site === null ?
        {width: whole.width, groups: records(whole.entries)} : siteGroups(whole, by);
    return groups.map((group, i) =>
        Object.assign(group, {first: i * width, end: Math.min(whole.total, (i + 1) * width)}));
}

function meanOf(groups, key) {
    const total = field => groups.reduce((sum, group) => sum + group[field], 0);
    return total(key) / total("ranks");
}

function mostCompute(group) {
    return group.most_compute_ns || group.compute_ns / group.ranks || 0;
}

function rankSeries(slots) {
    const series = TIME_PARTS.map(part => ({...part, values: slots.map(slot => meanOf(slot, part.key))}));
    /* A mean over many ranks would hide the slow one. */
    if (selection.site === null && slots.some(slot => slot.length > 1 || slot[0].ranks > 1))
        series.push({
            name: "Most compute on one rank", colour: "ink", line: true,
            values: slots.map(slot => Math.max(...slot.map(mostCompute)) || NaN),
        });
    return series;
}

function orderedGroups({by, order}) {
    const groups = rankGroups(by);
    return order === "compute" ? groups.sort((a, b) => mostCompute(b) - mostCompute(a)) : groups;
}

function rankChart(state, height) {
    const {by} = state;
    const groups = orderedGroups(state);
    const sorted = state.order === "compute";
    if (!state.x || state.x.total !== groups.length)
        state.x = new Viewport(groups.length, MOST_RANK_COLUMNS);
    const {x} = state;
    const slots = Array.from({length: x.slots}, (_, slot) => groups.slice(...x.itemsOf(slot)));

    function slotName(slot) {
        const [first, last] = [slots[slot][0], slots[slot][slots[slot].length - 1]];
        if (sorted && first !== last)
            return `${groupName(by, first.first, first.end)} and the next ${slots[slot].length - 1}`;
        const missing = slots[slot].every(group => !group.ranks);
        return groupName(by, first.first, last.end) + (missing ? ", missing" : "");
    }
    return columnChart({
        id: "ranks-plot", title: "Mean time per rank", unit: TIME, series: rankSeries(slots), x, height,
        slotName, zoomed: redraw,
        xTitle: (by === "rank" ? "Rank" : "Node") + (sorted ? ", by falling compute" : ""),
        xTicks: pixels => indexTicks(x.first, x.end, pixels, i => String(groups[i].first)),
    });
}

function rankTable(by) {
    const rows = rankGroups(by).map(group => ({
        ...group,
        ...Object.fromEntries(TIME_PARTS.map(({key}) => [key, group[key] / group.ranks])),
        name: groupName(by, group.first, group.end),
        ranges: [[group.first, group.end]],
        host: data.nodes[group.node] || "",
        ending: data.states[group.state] || "",
    }));
    const whole = selection.site === null;
    const basis = rows.some(({ranks}) => ranks > 1) ? "sum of ranks" : null;
    const columns = [
        {key: "name", label: by === "rank" ? "Rank" : "Node", order: "first"},
        whole && by === "rank" && {key: "host", label: "Node"},
        whole && data.run.partial && {key: "ending", label: "State"},
        by === "node" && {key: "ranks", label: "Ranks", unit: COUNT},
        ...TIME_PARTS.map(({key, name}) => ({key, label: name, unit: MEAN_TIME})),
        whole && {key: "messages_sent", label: "Messages sent", unit: COUNT, basis},
        whole && {key: "bytes_sent", label: "Bytes sent", unit: BYTES, basis},
        whole && {key: "peak_bytes", label: "Peak memory", unit: BYTES, basis: basis && "largest rank"},
    ];
    return table({id: `${by}-table`, noun: "row", rows, sort: "name", columns: columns.filter(Boolean)});
}

function goToRank(number) {
    const groups = orderedGroups(ranksState);
    ranksState.x.jumpTo(groups.findIndex(({first, end}) => first <= number && number < end));
    searchTable(`${ranksState.by}-table`, String(number));
}

function ranksView() {
    const chart = rankChart(ranksState, 300);
    return [
        card(scopeTitle(`Time by ${ranksState.by}`),
            controls(
                choice("By", ranksState, "by", {rank: "Rank", node: "Node"}),
                choice("Order", ranksState, "order", {number: "Number", compute: "Most compute first"}),
                zoomButtons([ranksState.x]),
                lookUpForm(ranksState.by, data.groups[ranksState.by].total, goToRank)),
            chart,
            hint(selection.site === null ? "Times count from the end of MPI_Init. " :
                "Compute is the time on the way to this site from the previous MPI call. ",
            data.absent.waiting ? "This profile does not record waiting." :
                "Waiting, the part of MPI time spent on a late partner, is an estimate. ",
            data.run.waiting_caveat || "")),
        bindingCard(),
        card(scopeTitle(`By ${ranksState.by}`), rankTable(ranksState.by)),
    ];
}
