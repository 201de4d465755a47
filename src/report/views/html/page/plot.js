/* What all charts share: axes, a legend, zooming, and a cursor that follows mouse and keyboard. */
/* global el, svg, button */
/* exported MARGIN, plotWidth, bottomAxis, leftAxis, indexTicks, legend, Viewport, zoomButtons,
   explorable */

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

/* The part of `total` items that is in view, cut into at most `limit` slots of equal size. */
class Viewport {
    constructor(total, limit) {
        this.total = total;
        this.limit = limit;
        this.reset();
    }

    reset() {
        this.first = 0;
        this.span = this.total;
        this.focus = 0; // the item under the cursor
    }

    get perSlot() { return 2 ** Math.max(0, Math.ceil(Math.log2(this.span / this.limit))); }
    get slots() { return Math.ceil(this.span / this.perSlot); }
    get end() { return this.first + this.span; }

    /* -1 for an item out of view. */
    slotOf(item) {
        const inView = item >= this.first && item < this.end;
        return inView ? Math.floor((item - this.first) / this.perSlot) : -1;
    }

    /* The half-open range of a slot's items. */
    itemsOf(slot) {
        const first = this.first + slot * this.perSlot;
        return [first, Math.min(first + this.perSlot, this.end)];
    }

    pointAt(fraction) {
        const slot = Math.max(0, Math.min(this.slots - 1, Math.floor(fraction * this.slots)));
        [this.focus] = this.itemsOf(slot);
    }

    /* Moves the cursor, and returns whether the viewport had to follow it. */
    step(slots) {
        this.focus = Math.max(0, Math.min(this.total - 1, this.focus + slots * this.perSlot));
        const outOfView = this.slotOf(this.focus) < 0;
        if (outOfView)
            this.zoom(1);
        return outOfView;
    }

    zoom(factor) {
        this.span = Math.min(this.total, Math.max(4, Math.ceil(this.span / factor)));
        const centred = this.focus - Math.floor(this.span / 2);
        this.first = Math.max(0, Math.min(this.total - this.span, centred));
    }
}

function zoomButtons(viewports) {
    return el("div", {class: "choice", role: "group", "aria-label": "Zoom"},
        button("zoom-in", "Zoom in", () => viewports.forEach(axis => axis.zoom(2))),
        button("zoom-out", "Zoom out", () => viewports.forEach(axis => axis.zoom(1 / 2))),
        button("zoom-reset", "Show all", () => viewports.forEach(axis => axis.reset())));
}

const ARROWS = {ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1]};
const ZOOM_KEYS = {"+": 2, "=": 2, "-": 1 / 2};

/* Frames a plot's `parts`, and gives it a cursor over the Viewports `x` and `y`. A line below shows
 * describe(x slot, y slot). With `zoomed`, a click or + and - zoom, and then call it. */
function explorable({id, label, width, height, x, y = new Viewport(1, 1), describe, zoomed}, parts) {
    const readout = el("p", {class: "readout", "aria-live": "polite"},
        `Point at the chart, or use the arrow keys${zoomed ? "; click or + and \u2212 to zoom" : ""}.`);
    const cursor = svg("rect", {class: "cursor"});
    const area = svg("rect", {class: "area", width, height, pointermove, click});

    function showCursor() {
        const [column, row] = [x.slotOf(x.focus), y.slotOf(y.focus)];
        const [w, h] = [width / x.slots, height / y.slots];
        for (const [name, value] of Object.entries({x: column * w, y: row * h, width: w, height: h}))
            cursor.setAttribute(name, value);
        readout.textContent = describe(column, row);
    }
    function pointermove(event) {
        const box = area.getBoundingClientRect();
        x.pointAt((event.clientX - box.left) / box.width);
        y.pointAt((event.clientY - box.top) / box.height);
        showCursor();
    }
    function zoom(factor) {
        if (!zoomed)
            return;
        x.zoom(factor);
        y.zoom(factor);
        zoomed();
    }
    function click(event) {
        pointermove(event);
        zoom(event.shiftKey ? 1 / 2 : 2);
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
    return el("figure", {focusin: showCursor}, frame, readout);
}
