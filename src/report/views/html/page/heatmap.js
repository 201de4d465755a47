/* A grid of coloured cells. */
/* global el, svg, show, bottomAxis, leftAxis, explorable */
/* exported heatmap, darkScheme */

/* Points on ColorBrewer's YlGnBu and on viridis. Their lightness changes steadily, so they read
 * with any colour vision; larger values stand out more, and the smallest can still be seen. */
const LIGHT_SCALE = [[199, 233, 180], [127, 205, 187], [29, 145, 192], [37, 52, 148], [8, 29, 88]];
const DARK_SCALE = [[59, 82, 139], [33, 145, 140], [94, 201, 98], [253, 231, 37]];
const darkScheme = matchMedia("(prefers-color-scheme: dark)");

function scalePoints() {
    return darkScheme.matches ? DARK_SCALE : LIGHT_SCALE;
}

function scaleColour(points, fraction) {
    const place = Math.max(0, Math.min(1, fraction)) * (points.length - 1);
    const low = Math.min(Math.floor(place), points.length - 2);
    return points[low].map((part, i) => part + (points[low + 1][i] - part) * (place - low));
}

/* Maps values to fractions of the colour scale and back. */
function colourScale({values, logarithmic, largest = 0}) {
    const known = values.filter(Number.isFinite);
    const high = known.reduce((most, value) => Math.max(most, value), largest) || 1;
    const low = known.reduce((least, value) => Math.min(least, value || high), high / 10);
    return logarithmic ? {
        fraction: value => Math.log(value / low) / Math.log(high / low),
        value: fraction => low * (high / low) ** fraction,
    } : {fraction: value => value / high, value: fraction => fraction * high};
}

function cellImage(values, columns, rows, scale) {
    const canvas = el("canvas", {width: columns, height: rows});
    const pixels = new ImageData(columns, rows);
    const points = scalePoints();
    values.forEach((value, i) => {
        if (Number.isFinite(value))
            pixels.data.set([...scaleColour(points, scale.fraction(value)), 255], 4 * i);
    });
    canvas.getContext("2d").putImageData(pixels, 0, 0);
    return canvas.toDataURL();
}

function colourKey(title, unit, scale) {
    const ramp = el("i", {});
    ramp.style.background = `linear-gradient(to right, ${scalePoints().map(rgb => `rgb(${rgb})`)})`;
    return el("div", {class: "colour-key"}, el("span", {}, title), el("div", {}, ramp,
        [0, 0.5, 1].map(fraction => el("span", {}, show(unit, scale.value(fraction))))));
}

/* `values` holds a number for each slot of the Viewports `x` and `y`, row after row; NaN leaves a
 * cell empty. Colours reach at least to `largest`. For the other fields, see explorable(). */
function heatmap(plot) {
    const {width, height, x, y, values} = plot;
    const scale = colourScale(plot);
    const href = cellImage(values, x.slots, y.slots, scale);
    return el("div", {}, colourKey(plot.label, plot.unit, scale), explorable(plot, [
        svg("rect", {class: "empty", width, height}),
        svg("image", {href, width, height, preserveAspectRatio: "none"}),
        leftAxis(0, height, plot.yTicks, plot.yTitle),
        bottomAxis(width, height, plot.xTicks, plot.xTitle),
    ]));
}
