/* Messages and time by message size. */
/* global data, breakdown, sumBy, scopeTitle, card, hint, controls, choice, columnChart, Viewport,
   indexTicks, table, show, BYTES, COUNT, SUMMED_TIME, keepInAddress */
/* exported sizesView */

/* In the order of the columns of the "sizes" breakdown. */
const CALL_FAMILIES = [
    {name: "Point to point", colour: "transfer"},
    {name: "Collective", colour: "waiting"},
    {name: "One-sided and I/O", colour: "other"},
];
const SIZE_COLUMNS = [
    {key: "messages_sent", label: "Messages sent", unit: COUNT},
    {key: "bytes_sent", label: "Bytes sent", unit: BYTES},
    {key: "messages_received", label: "Messages received", unit: COUNT},
    {key: "bytes_received", label: "Bytes received", unit: BYTES},
    {key: "time_ns", label: "Time", unit: SUMMED_TIME},
];
const sizesState = {measure: "messages_sent"};
keepInAddress("sizes", sizesState, "measure", SIZE_COLUMNS.map(({key}) => key));

/* Bin 0 holds empty messages, and bin b those from 2^(b-1) bytes to under 2^b. */
function binStart(bin) {
    return show(BYTES, bin && 2 ** (bin - 1));
}

function binName(bin) {
    return bin > 1 ? `${binStart(bin)} to under ${binStart(bin + 1)}` : binStart(bin);
}

function sizesChart(entries) {
    const {key, label, unit} = SIZE_COLUMNS.find(column => column.key === sizesState.measure);
    const bins = Math.max(16, ...sumBy(entries, entry => entry.row).keys()) + 2;
    const series = CALL_FAMILIES.map((family, column) => {
        const sums = sumBy(entries.filter(entry => entry.column === column), entry => entry.row);
        const values = Array.from({length: bins}, (_, bin) => sums.has(bin) ? sums.get(bin)[key] : 0);
        return {...family, values};
    });
    return columnChart({
        id: "sizes-plot", title: unit.basis ? `${label}, ${unit.basis}` : label, unit, series,
        x: new Viewport(bins, bins), slotName: binName,
        xTitle: "Message size (from this to twice this)",
        xTicks: pixels => indexTicks(0, bins, pixels, binStart),
    });
}

function sizesView() {
    const title = scopeTitle("Message sizes");
    if (data.absent.sizes)
        return card(title, hint("This profile does not record message sizes."));
    const {entries} = breakdown("sizes");
    if (!entries.length)
        return card(title, hint("These calls have no messages."));
    const rows = [...sumBy(entries, entry => entry.row)].map(([bin, sum]) =>
        ({...sum, bin, size: binName(bin)}));
    const measures = Object.fromEntries(SIZE_COLUMNS.map(({key, label}) => [key, label]));
    return [
        card(title, controls(choice("Show", sizesState, "measure", measures)), sizesChart(entries),
            hint("The time of a wait or an all-to-all counts under the size of all that it moved.")),
        card(scopeTitle("By size"), table({
            id: "size-table", noun: "size", rows, sort: "size",
            columns: [{key: "size", label: "Size", order: "bin"}, ...SIZE_COLUMNS],
        })),
    ];
}
