/* What all charts share: axes, a legend, and a cursor that follows mouse and keyboard. */
/* global el, svg, Viewport */
/* exported MARGIN, plotWidth, bottomAxis, leftAxis, indexTicks, legend, explorable */

const MARGIN = {left: 72, right: 20, top: 12, bottom: 46};

function plotWidth() {
    const cardPadding = 42;
    const room = document.querySelector("main").clientWidth - cardPadding;
    return Math.max(200, room - MARGIN.left - MARGIN.right);
}

/* Each tick has a text and its place `at`, from 0 to 1 along the axis. */
function bottomAxis(width, height, ticks, title) {
    return svg("g", {class: "axis", transform: `translate(0,${height})`},
        svg("line", {x2: width}),
        ticks.map(({at, text}) => [
            svg("line", {x1: at * width, x2: at * width, y2: 5}),
            svg("text", {x: at * width, y: 19, "text-anchor": "middle"}, text),
        ]),
        svg("text", {class: "title", x: width / 2, y: 40, "text-anchor": "middle"}, title));
}

/* Places count from the top. Grid lines reach `gridWidth` into the plot. */
function leftAxis(gridWidth, height, ticks, title) {
    const turned = `translate(${14 - MARGIN.left},${height / 2}) rotate(-90)`;
    return svg("g", {class: "axis"},
        ticks.map(({at, text}) => [
            svg("line", {class: "grid", x1: -5, x2: gridWidth, y1: at * height, y2: at * height}),
            svg("text", {x: -9, y: at * height + 4, "text-anchor": "end"}, text),
        ]),
        svg("text", {class: "title", transform: turned, "text-anchor": "middle"}, title));
}

/* Ticks in the middle of some of the whole numbers from `first` to before `end`. */
function indexTicks(first, end, pixels, name = String) {
    let gap = 1;
    while (pixels * gap / (end - first) < 56)
        gap *= 2;
    const ticks = [];
    for (let i = Math.ceil(first / gap) * gap; i < end; i += gap)
        ticks.push({at: (i - first + 0.5) / (end - first), text: name(i)});
    return ticks;
}

function legend(series) {
    return el("ul", {class: "legend"}, series.map(({name, colour, line}) =>
        el("li", {}, el("i", {class: `${colour} ${line ? "line" : ""}`}), name)));
}

const ARROWS = {ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1]};
const ZOOM_KEYS = {"+": 2, "=": 2, "-": 1 / 2};

/* How far across and down an element the pointer is. Clicks come in whole pixels, and moves may not. */
function fractionsOf(element, {clientX, clientY}) {
    const {left, top, width, height} = element.getBoundingClientRect();
    return [(Math.floor(clientX) - left) / width, (Math.floor(clientY) - top) / height];
}

/* Frames a plot's `parts`, and gives it a cursor over the Viewports `x` and `y`. A line below shows
 * describe(x slot, y slot). With `zoomed`, a click or + and - zoom, and then call it. */
function explorable({id, label, width, height, x, y = new Viewport(1, 1), describe, zoomed}, parts) {
    const readout = el("p", {class: "readout", "aria-live": "polite"},
        `Point at the chart, or use the arrow keys${zoomed ? "; click or + and \u2212 to zoom" : ""}.`);
    /* Its two tones show on light and dark cells alike. */
    const cursor = ["halo", "cursor"].map(tone => svg("rect", {class: tone}));
    const area = svg("rect", {class: "area", width, height, pointermove, click});

    function showCursor() {
        const [column, row] = [x.slotOf(x.focus), y.slotOf(y.focus)];
        const [w, h] = [width / x.slots, height / y.slots];
        const box = {x: column * w - 1, y: row * h - 1, width: w + 2, height: h + 2};
        for (const [name, value] of Object.entries(box))
            cursor.forEach(tone => tone.setAttribute(name, value));
        readout.textContent = describe(column, row);
    }
    function pointermove(event) {
        fractionsOf(area, event).forEach((fraction, i) => [x, y][i].pointAt(fraction));
        showCursor();
    }
    function zoom(factor, fractions = []) {
        if (!zoomed)
            return;
        [x, y].forEach((axis, i) => {
            axis.pick(fractions[i]);
            axis.zoom(factor);
        });
        zoomed();
    }
    function click(event) {
        pointermove(event);
        zoom(event.shiftKey ? 1 / 2 : 2, fractionsOf(area, event));
    }
    function keydown(event) {
        const [arrow, factor] = [ARROWS[event.key], ZOOM_KEYS[event.key]];
        if (event.ctrlKey || event.metaKey || event.altKey || !(arrow || factor))
            return;
        event.preventDefault();
        if (factor)
            zoom(factor);
        else if ([x.step(arrow[0]), y.step(arrow[1])].includes(true))
            zoomed();
        else
            showCursor();
    }

    const frame = svg("svg", {
        id, tabindex: 0, role: "application", "aria-label": label, keydown,
        width: MARGIN.left + width + MARGIN.right, height: MARGIN.top + height + MARGIN.bottom,
    }, svg("g", {transform: `translate(${MARGIN.left},${MARGIN.top})`}, parts, cursor, area));
    if (x.anchor)
        showCursor();
    return el("figure", {focusin: showCursor}, frame, readout);
}
