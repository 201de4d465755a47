/* A table that can be sorted and searched, and shows its rows a page at a time. */
/* global el, show, plural, hint, controls, COUNT, PERCENT */
/* exported table, matcher, searchTable */

const FEW_ROWS = 6; // too few to need searching
const tableStates = {};

function tableState(id) {
    return tableStates[id] || (tableStates[id] = {sort: null, reversed: false, search: "", pages: 1});
}

function searchTable(id, search) {
    tableState(id).search = search;
}

/* Tells whether a text holds every word of the search. Given half-open `ranges` of ranks or nodes,
 * a number must lie in one of them instead. */
function matcher(search) {
    const words = search.toLowerCase().split(/\s+/);
    return (text, ranges) => words.every(word => ranges && /^\d[\d,]*$/.test(word) ?
        inRanges(Number(word.replace(/,/g, "")), ranges) : text.toLowerCase().includes(word));
}

function inRanges(number, ranges) {
    return ranges.some(([first, end]) => first <= number && number < end);
}

function tableCell(column, row) {
    const value = row[column.key];
    if (!column.unit)
        return el("td", {class: "name", "data-key": column.key}, column.draw ? column.draw(row) : value);
    const exact = Number.isFinite(value) ? value : undefined;
    const cell = el("td", {"data-key": column.key, title: exact},
        column.text ? column.text(row) : show(column.unit, value));
    if (column.unit === PERCENT && exact !== undefined) {
        cell.className = "share";
        cell.style.setProperty("--share", `${100 * Math.min(1, value)}%`);
    }
    return cell;
}

function tableHeading(id, {key, label, unit, help, basis = unit?.basis}, sortBy) {
    return el("th", {scope: "col", class: unit ? undefined : "name", title: help},
        el("button", {id: `${id}-by-${key}`, type: "button", click: () => sortBy(key)}, label),
        basis && el("small", {}, basis));
}

function compareRows({key, unit, order = key}, descending) {
    const sign = descending ? -1 : 1;
    if (!unit && order === key)
        return (a, b) => sign * a[key].localeCompare(b[key], "en", {numeric: true});
    const number = row => Number.isFinite(row[order]) ? row[order] : -1;
    return (a, b) => sign * (number(a) - number(b));
}

/* Sorts rows among their siblings, each below the row `above` it, even if that was not found. */
function arrangeRows(found, compare) {
    const families = new Map();
    const placed = new Set();
    for (let row of found)
        for (; row && !placed.has(row); row = row.above) {
            placed.add(row);
            if (!families.has(row.above))
                families.set(row.above, []);
            families.get(row.above).push(row);
        }
    const below = parent => (families.get(parent) || []).sort(compare).flatMap(row => [row, ...below(row)]);
    return below(undefined);
}

function searchRows(rows, columns, search) {
    const matches = matcher(search);
    const names = columns.filter(({unit}) => !unit);
    return rows.filter(row => matches(names.map(({key}) => row[key]).join(" "), row.ranges));
}

function searchBox(id, noun, state, update) {
    function input(event) {
        state.search = event.target.value;
        update();
    }
    const prompt = `Search ${noun}s`;
    return controls(el("input", {
        id: `${id}-search`, type: "search", placeholder: prompt, "aria-label": prompt,
        value: state.search, input,
    }));
}

/* A column shows row[key] under `label`: a number if it has a unit, perhaps worded by text(row);
 * else text or draw(row). It sorts by the number row[order] if that is given. At first, rows are
 * sorted by column `sort`.
 * If `rows` are only a summary, allRows() gives those to search. */
function table({id, noun, columns, rows, allRows, sort, pageRows = 50}) {
    const state = tableState(id);
    state.sort = state.sort || sort;
    const searchable = allRows || rows.length > FEW_ROWS;
    const [head, body, footer] = [el("tr", {}), el("tbody", {}), hint()];

    function showMore() {
        const known = body.children.length;
        state.pages *= 4;
        update();
        body.children[known].tabIndex = -1;
        body.children[known].focus();
    }
    function update() {
        const column = columns.find(({key}) => key === state.sort) || columns[0];
        const descending = Boolean(column.unit) !== state.reversed;
        const searching = searchable && state.search.trim();
        const all = searching && allRows ? allRows() : rows;
        const found = searching ? searchRows(all, columns, state.search) : all;
        const listed = arrangeRows(found, compareRows(column, descending));
        const limit = pageRows * state.pages;
        columns.forEach((other, i) => head.children[i].setAttribute("aria-sort",
            other !== column ? "none" : descending ? "descending" : "ascending"));
        body.replaceChildren(...listed.slice(0, limit).map(row =>
            el("tr", {class: row.chosen ? "chosen" : undefined},
                columns.map(one => tableCell(one, row)))));
        footer.replaceChildren(searching ? `Found ${show(COUNT, found.length)} of ` : "",
            plural(all.length, noun));
        if (listed.length > limit)
            footer.append(`; ${limit} rows are shown. `,
                el("button", {id: `${id}-more`, type: "button", click: showMore}, "Show more"));
    }
    function sortBy(key) {
        state.reversed = state.sort === key && !state.reversed;
        state.sort = key;
        update();
    }

    head.append(...columns.map(column => tableHeading(id, column, sortBy)));
    update();
    return el("div", {id}, searchable && searchBox(id, noun, state, update),
        el("div", {class: "scroll"}, el("table", {}, el("thead", {}, head), body)), footer);
}
