/* The frame of the page. Any change draws the view afresh. */
/* global data, selection, records, el, button, plural, darkScheme, overviewView, ranksView,
   routinesView, matrixView, sizesView, flameView, sitesView, functionsView, commsView, regionsView,
   timelineView, detailsView, shown, addressOf, readAddress, writeAddress */

const VIEWS = [
    {id: "overview", name: "Overview", draw: overviewView},
    {id: "ranks", name: "Ranks", draw: ranksView},
    {id: "routines", name: "Routines", draw: routinesView},
    {id: "matrix", name: "Matrix", draw: matrixView},
    {id: "sizes", name: "Sizes", draw: sizesView},
    {id: "flame", name: "Flame graph", draw: flameView},
    {id: "sites", name: "Sites", draw: sitesView},
    {id: "functions", name: "Functions", draw: functionsView},
    {id: "comms", name: "Communicators", draw: commsView},
    {id: "regions", name: "Regions", draw: regionsView},
    {id: "timeline", name: "Timeline", draw: timelineView},
    {id: "details", name: "Details", draw: detailsView},
];

function filterNotice() {
    if (selection.site === null)
        return [];
    return [el("div", {class: "notice"},
        el("span", {}, "Showing only ", el("b", {}, data.sites[selection.site])),
        button("clear-filter", "Show all sites", () => selection.site = null))];
}

function draw() {
    for (const {id} of VIEWS) {
        const link = document.getElementById(`view-${id}`);
        link.href = addressOf(id);
        link.setAttribute("aria-current", id === shown.view ? "page" : "false");
    }
    const banner = document.getElementById("filter");
    banner.replaceChildren(...filterNotice());
    document.documentElement.style.setProperty("--banner", `${banner.offsetHeight}px`);
    const view = VIEWS.find(({id}) => id === shown.view);
    document.querySelector("main").replaceChildren(...[view.draw()].flat().filter(Boolean));
    for (const title of document.querySelectorAll("main h2"))
        if (selection.site !== null && !title.querySelector(".scope"))
            title.append(" ", el("small", {class: "stake"}, "Whole run, not filtered"));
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
    readAddress(VIEWS.map(({id}) => id));
    drawInPlace();
}

function start() {
    const programs = records(data.run.commands).map(({program}) => program).join(" + ");
    const size = `${plural(data.groups.rank.total, "rank")} on ${plural(data.nodes.length, "node")}`;
    document.title = `${programs}, ${size} \u2013 mpiprof`;
    document.querySelector("h1").replaceChildren(el("span", {}, programs), el("small", {}, size));
    if (data.run.partial)
        document.querySelector("h1").append(el("small", {class: "stake"}, "Partial profile"));
    document.querySelector("nav").append(...VIEWS.map(({id, name}) => el("a", {id: `view-${id}`}, name)));

    let width = window.innerWidth;
    window.addEventListener("resize", () => {
        if (width !== window.innerWidth)
            redraw();
        width = window.innerWidth;
    });
    darkScheme.addEventListener("change", redraw);
    window.addEventListener("hashchange", followAddress);
    followAddress();
}

start();
