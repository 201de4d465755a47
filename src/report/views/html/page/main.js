/* The frame of the page. The address names the view, and any change draws it afresh. */
/* global data, selection, records, el, button, plural, darkScheme, overviewView, ranksView,
   routinesView, matrixView, sizesView, flameView, sitesView, functionsView, commsView, regionsView,
   timelineView, detailsView */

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

function redraw() {
    const current = VIEWS.find(({id}) => location.hash === `#${id}`) || VIEWS[0];
    const focused = document.activeElement.id;
    for (const link of document.querySelectorAll("nav a"))
        link.setAttribute("aria-current", link.hash === `#${current.id}` ? "page" : "false");
    document.getElementById("filter").replaceChildren(...filterNotice());
    document.querySelector("main").replaceChildren(...[current.draw()].flat().filter(Boolean));
    const again = focused && document.getElementById(focused);
    if (again)
        again.focus({preventScroll: true});
}

function start() {
    const programs = records(data.run.commands).map(({program}) => program).join(" + ");
    const size = `${plural(data.groups.rank.total, "rank")} on ${plural(data.nodes.length, "node")}`;
    document.title = `${programs}, ${size} \u2013 mpiprof`;
    document.querySelector("h1").replaceChildren(el("span", {}, programs), el("small", {}, size));
    if (data.run.partial)
        document.querySelector("h1").append(el("small", {class: "stake"}, "Partial profile"));
    document.querySelector("nav").append(...VIEWS.map(({id, name}) => el("a", {href: `#${id}`}, name)));

    let width = window.innerWidth;
    window.addEventListener("resize", () => {
        if (width !== window.innerWidth)
            redraw();
        width = window.innerWidth;
    });
    darkScheme.addEventListener("change", redraw);
    window.addEventListener("hashchange", redraw);
    redraw();
}

start();
