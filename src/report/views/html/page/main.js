/* The page of one profile. */
/* global data, selection, records, el, button, plural, darkScheme, overviewView, ranksView, routinesView,
   filesView, matrixView, sizesView, flameView, sitesView, functionsView, commsView, regionsView,
   timelineView, countersView, detailsView, startPage, redraw */

const VIEWS = [
    {id: "overview", name: "Overview", draw: overviewView},
    {id: "ranks", name: "Ranks", draw: ranksView},
    {id: "routines", name: "Routines", draw: routinesView},
    {id: "files", name: "Files", draw: filesView},
    {id: "matrix", name: "Matrix", draw: matrixView},
    {id: "sizes", name: "Sizes", draw: sizesView},
    {id: "flame", name: "Flame graph", draw: flameView},
    {id: "sites", name: "Sites", draw: sitesView},
    {id: "functions", name: "Functions", draw: functionsView},
    {id: "comms", name: "Communicators", draw: commsView},
    {id: "regions", name: "Regions", draw: regionsView},
    ...(data.counters ? [{id: "counters", name: "Counters", draw: countersView}] : []),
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

function markFilter() {
    const banner = document.getElementById("filter");
    banner.replaceChildren(...filterNotice());
    document.documentElement.style.setProperty("--banner", `${banner.offsetHeight}px`);
    for (const title of document.querySelectorAll("main h2"))
        if (selection.site !== null && !title.querySelector(".scope"))
            title.append(" ", el("small", {class: "stake"}, "Whole run, not filtered"));
}

function start() {
    const programs = records(data.run.commands).map(({program}) => program).join(" + ");
    const size = `${plural(data.groups.rank.total, "rank")} on ${plural(data.nodes.length, "node")}`;
    startPage({name: programs, size, views: VIEWS, decorate: markFilter});
    if (data.run.partial)
        document.querySelector("h1").append(el("small", {class: "stake"}, "Partial profile"));
    darkScheme.addEventListener("change", redraw);
}

start();
