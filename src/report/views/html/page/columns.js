/* A chart of stacked columns, with lines over them. */
/* global el, svg, show, axisTicks, plotWidth, bottomAxis, leftAxis, legend, explorable */
/* exported columnChart */

function stackedColumns(series, slot, toY) {
    const gap = slot >= 6 ? Math.max(1, slot * 0.15, slot - 110) : 0;
    const tops = [];
    return series.map(({colour, values}) => {
        const columns = values.map((value, i) => {
            const base = tops[i] || 0;
            tops[i] = base + (value || 0);
            return `M${i * slot + gap / 2},${toY(base)}V${toY(tops[i])}h${slot - gap}V${toY(base)}z`;
        });
        return svg("path", {class: `columns ${colour}`, d: columns.join("")});
    });
}

function steppedLine({colour, values}, slot, toY) {
    const steps = values.map((value, i) => {
        const joined = Number.isFinite(values[i - 1]);
        return Number.isFinite(value) ? `${joined ? "L" : "M"}${i * slot},${toY(value)}h${slot}` : "";
    });
    return svg("path", {class: `line ${colour}`, d: steps.join("")});
}

/* Each of `series` has a name, a colour, a value for each slot of the Viewport `x`, and maybe
 * `line`. `slotName` names a slot, and xTicks(pixels) gives the ticks of the bottom axis. */
function columnChart({id, title, unit, series, x, xTitle, xTicks, slotName, zoomed, height = 260}) {
    const width = plotWidth();
    const stacked = series.filter(one => !one.line);
    const lines = series.filter(one => one.line);
    const sums = series[0].values.map((_, i) =>
        stacked.reduce((sum, {values}) => sum + (values[i] || 0), 0));
    const heights = [...sums, ...lines.flatMap(line => line.values)].filter(Number.isFinite);
    const {ticks, name} = axisTicks(unit, Math.max(0, ...heights));
    const top = ticks[ticks.length - 1].value;
    const toY = value => height * (1 - value / top);
    const describe = slot => `${slotName(slot)}: ` +
        series.map(one => `${one.name} ${show(unit, one.values[slot])}`).join(", ");

    const plot = explorable({id, label: title, width, height, x, describe, zoomed}, [
        leftAxis(width, height, ticks.map(({value, text}) => ({at: 1 - value / top, text})),
            name ? `${title} (${name})` : title),
        ...stackedColumns(stacked, width / x.slots, toY),
        ...lines.map(line => steppedLine(line, width / x.slots, toY)),
        bottomAxis(width, height, xTicks(width), xTitle),
    ]);
    return el("div", {}, series.length > 1 && legend(series), plot);
}
