/* The site that the reader has chosen, and the figures that follow it. */
/* global data, records, el, redraw, keepInAddress */
/* exported selection, breakdown, sumBy, siteLink, groupName, scopeTitle, chosenCalls */

const selection = {site: null}; // a key of data.sites
keepInAddress("site", selection, "site", Object.keys(data.sites).map(Number));

/* The entries of a breakdown for the chosen site, or for all sites. Each has a `row`, a `column`
 * and measures. Where rows and columns are ranks or nodes, each stands for `width` of them. */
function breakdown(name) {
    const {site} = selection;
    const {width, entries} = (site === null && data.breakdowns[`all_${name}`]) || data.breakdowns[name];
    const rows = entries.rows.filter(row => site === null || row[0] === site);
    return {width, entries: records({...entries, rows})};
}

/* A row for each MPI function that is called at the chosen site. */
function chosenCalls() {
    return records(data.call_sites).filter(({site}) => site === selection.site);
}

/* A Map from each value of key(entry) to the sum of its entries. */
function sumBy(entries, key) {
    const sums = new Map();
    for (const entry of entries) {
        const sum = sums.get(key(entry)) || {};
        for (const field in entry)
            sum[field] = entry[field] === null ? sum[field] : (sum[field] || 0) + entry[field];
        sums.set(key(entry), sum);
    }
    return sums;
}

/* A button that chooses a site, or lets it go again. */
function siteLink(site, id, label = data.sites[site]) {
    function click() {
        selection.site = selection.site === site ? null : site;
        redraw();
    }
    return el("button", {id, class: "link", type: "button", click}, label);
}

/* "rank 4", "ranks 4-7" or "node 2 (nid0002)", for a half-open range. */
function groupName(noun, first, end) {
    if (end - first > 1)
        return `${noun}s ${first}\u2013${end - 1}`;
    return noun === "node" ? `node ${first} (${data.nodes[first]})` : `${noun} ${first}`;
}

/* The title of a card that follows the chosen site. Any other card is marked as unfiltered. */
function scopeTitle(title) {
    return selection.site === null ? title : [title, el("span", {class: "scope"}, ", at the chosen site")];
}
