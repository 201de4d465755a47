/* The frame of a page. Any change draws the view afresh. */
/* global el, shown, addressOf, readAddress, writeAddress */
/* exported startPage, redraw */

const page = {views: [], decorate: () => {}};

function draw() {
    for (const {id} of page.views) {
        const link = document.getElementById(`view-${id}`);
        link.href = addressOf(id);
        link.setAttribute("aria-current", id === shown.view ? "page" : "false");
    }
    const view = page.views.find(({id}) => id === shown.view);
    document.querySelector("main").replaceChildren(...[view.draw()].flat().filter(Boolean));
    page.decorate();
}

/* The control that has the focus keeps it, and its place on the screen. */
function drawInPlace() {
    const main = document.querySelector("main");
    const focused = document.activeElement;
    const {top} = focused.getBoundingClientRect();
    const reach = window.innerHeight - main.getBoundingClientRect().top;
    main.style.minHeight = "";
    draw();
    if (focused.isConnected)
        return;
    const again = document.getElementById(focused.id || "main") || main;
    again.focus({preventScroll: true});
    if (again === main)
        return;
    main.style.minHeight = `${reach}px`; // a shorter page would have to scroll
    window.scrollBy(0, again.getBoundingClientRect().top - top);
    if (again.matches("button"))
        again.scrollIntoView({block: "nearest"});
}

function redraw() {
    writeAddress();
    drawInPlace();
}

function followAddress() {
    readAddress(page.views.map(({id}) => id));
    drawInPlace();
}

/* Firefox leaves a button where it is if the banner covers only a part of it. */
function uncoverFocus({target}) {
    if (target.matches("button:focus-visible"))
        target.scrollIntoView({block: "nearest"});
}

/* Each view has an id, a name and draw(). decorate() follows every drawing. */
function startPage({name, size, views, decorate = page.decorate}) {
    Object.assign(page, {views, decorate});
    document.title = `${name}, ${size} \u2013 mpiprof`;
    document.querySelector("h1").replaceChildren(el("span", {}, name), el("small", {}, size));
    document.querySelector("nav").append(...views.map(view => el("a", {id: `view-${view.id}`}, view.name)));

    let width = window.innerWidth;
    window.addEventListener("resize", () => {
        if (width !== window.innerWidth)
            redraw();
        width = window.innerWidth;
    });
    document.addEventListener("focusin", uncoverFocus);
    window.addEventListener("hashchange", followAddress);
    followAddress();
}
