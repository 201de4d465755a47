/* The part of a chart's axis that is in view, and the controls that move it. */
/* global el, button, redraw */
/* exported Viewport, zoomButtons, lookUpForm */

const FEWEST_IN_VIEW = 4;
const IN_VIEW_AFTER_JUMP = 32;

function clamp(value, least, most) {
    return Math.max(least, Math.min(most, value));
}

/* The part of `total` items that is in view, cut into at most `limit` slots of equal size.
 * `focus` is the item under the cursor. `anchor` is the item that the reader last picked, and its
 * place from 0 to 1 along the axis: zooming keeps it there. */
class Viewport {
    constructor(total, limit) {
        this.total = total;
        this.limit = limit;
        this.reset();
    }

    reset() {
        Object.assign(this, {first: 0, span: this.total, focus: 0, anchor: null});
    }

    get perSlot() { return 2 ** Math.max(0, Math.ceil(Math.log2(this.span / this.limit))); }
    get slots() { return Math.ceil(this.span / this.perSlot); }
    get end() { return this.first + this.span; }
    get room() { return this.slots * this.perSlot; } // the last slot may not be full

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

    offsetAt(fraction) {
        return clamp(Math.floor(fraction * this.room), 0, this.span - 1);
    }

    pointAt(fraction) {
        this.focus = this.first + this.offsetAt(fraction);
    }

    pick(fraction = (this.focus - this.first + 0.5) / this.room) {
        this.anchor = {item: this.focus, fraction};
    }

    /* Moves the cursor, and returns whether the viewport had to follow it. */
    step(slots) {
        this.focus = clamp(this.focus + slots * this.perSlot, 0, this.total - 1);
        const outOfView = this.slotOf(this.focus) < 0;
        if (outOfView)
            this.jumpTo(this.focus, this.span);
        this.pick();
        return outOfView;
    }

    jumpTo(item, span = IN_VIEW_AFTER_JUMP) {
        this.anchor = {item, fraction: 0.5};
        this.showSpan(span);
    }

    zoom(factor) {
        this.anchor = this.anchor || {item: this.first + this.offsetAt(0.5), fraction: 0.5};
        this.showSpan(Math.ceil(this.span / factor));
    }

    showSpan(span) {
        this.span = Math.min(this.total, Math.max(FEWEST_IN_VIEW, span));
        this.focus = this.anchor.item;
        this.first = clamp(this.focus - this.offsetAt(this.anchor.fraction), 0, this.total - this.span);
        if (this.first + this.offsetAt(this.anchor.fraction) !== this.focus)
            this.pick(); // an end of the axis has moved it
    }
}

function zoomButtons(viewports) {
    return el("div", {class: "choice", role: "group", "aria-label": "Zoom"},
        button("zoom-in", "Zoom in", () => viewports.forEach(axis => axis.zoom(2))),
        button("zoom-out", "Zoom out", () => viewports.forEach(axis => axis.zoom(1 / 2))),
        button("zoom-reset", "Show all", () => viewports.forEach(axis => axis.reset())));
}

/* Asks for the number of one of `total` ranks or nodes, and calls go(number). */
function lookUpForm(noun, total, go) {
    const input = el("input", {id: "look-up", type: "number", required: "", min: 0, max: total - 1});
    function submit(event) {
        event.preventDefault();
        go(input.valueAsNumber);
        redraw();
    }
    return el("form", {class: "choice", submit},
        el("label", {for: input.id}, `Go to ${noun}`), input, el("button", {id: "look-up-go"}, "Go"));
}
