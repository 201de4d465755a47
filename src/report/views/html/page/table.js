/* A table that can be sorted and searched, and shows its rows a page at a time. */
/* global el, show, plural, hint, controls, PERCENT */
/* exported table, matcher */

const FEW_ROWS = 6; // too few to need searching
const tableStates = {};

/* Tells whether a text holds every word of the search. */
function matcher(search) {
    const words = search.toLowerCase().split(/\s+/);
    return text => words.every(word => text.toLowerCase().includes(word));
}

function tableCell(column, row) {
    const value = row[column.key];
    if (!column.unit)
        return el("td", {class: "name", "data-key": column.key}, column.draw ? column.draw(row) : value);
    const exact = Number.isFinite(value) ? value : undefined;
    const cell = el("td", {"data-key": column.key, title: exact}, show(column.unit, value));
    if (column.unit === PERCENT && exact !== undefined) {
        cell.className = "share";
        cell.style.setProperty("--share", `${100 * Math.min(1, value)}%`);
    }
    return cell;
}

function compareRows({key, unit, order = key}, descending) {
    const sign = descending ? -1 : 1;
    if (!unit && order === key)
        return (a, b) => sign * a[key].localeCompare(b[key], "en", {numeric: true});
    const number = row => Number.isFinite(row[order]) ? row[order] : -1;
    return (a, b) => sign * (number(a) - number(b));
}

/* A column shows row[key] under `label`: a number if it has a unit, else text or draw(row). It
 * sorts by the number row[order] if that is given. At first, rows are sorted by column `sort`. */
function table({id, noun, columns, rows, sort, pageRows = 50}) {
    const state = tableStates[id] || (tableStates[id] = {sort, reversed: false, search: ""});
    const [head, body, footer] = [el("tr", {}), el("tbody", {}), hint()];
    let limit = pageRows;

    function matches(row) {
        const text = columns.filter(({unit}) => !unit).map(({key}) => row[key]).join(" ");
        return rows.length <= FEW_ROWS || matcher(state.search)(text);
    }
    function showMore() {
        limit *= 4;
        update();
    }
    function update() {
        const column = columns.find(({key}) => key === state.sort) || columns[0];
        const descending = Boolean(column.unit) !== state.reversed;
        const found = rows.filter(matches).sort(compareRows(column, descending));
        columns.forEach((other, i) => head.children[i].setAttribute("aria-sort",
            other !== column ? "none" : descending ? "descending" : "ascending"));
        body.replaceChildren(...found.slice(0, limit).map(row =>
            el("tr", {class: row.chosen ? "chosen" : undefined},
                columns.map(one => tableCell(one, row)))));
        footer.replaceChildren(plural(found.length, noun));
        if (found.length > limit)
            footer.append(`, of which ${limit} are shown. `,
                el("button", {type: "button", click: showMore}, "Show more"));
    }
    function sortBy(key) {
        state.reversed = state.sort === key && !state.reversed;
        state.sort = key;
        update();
    }
    function input(event) {
        state.search = event.target.value;
        update();
    }

    head.append(...columns.map(({key, label, unit, help}) =>
        el("th", {scope: "col", class: unit ? undefined : "name", title: help},
            el("button", {type: "button", click: () => sortBy(key)}, label))));
    update();
    const prompt = `Search ${noun}s`;
    return el("div", {id},
        rows.length > FEW_ROWS && controls(el("input",
            {type: "search", placeholder: prompt, "aria-label": prompt, value: state.search, input})),
        el("div", {class: "scroll"}, el("table", {}, el("thead", {}, head), body)), footer);
}
