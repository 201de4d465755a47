/* Keeps what the reader has chosen in the address, as #VIEW?NAME=VALUE&..., and so in the history. */
/* exported shown, keepInAddress, addressOf, readAddress, writeAddress */

const shown = {view: ""};
const addressParts = [];

/* state[key] goes by `name`. An address that gives none of `values` leaves it as it is at first. */
function keepInAddress(name, state, key, values) {
    addressParts.push({name, state, key, values, initial: state[key]});
}

/* A whole address, since in a notebook's frame a relative one would lead to the notebook. */
function addressOf(view) {
    const changed = addressParts.filter(({state, key, initial}) => state[key] !== initial);
    const query = new URLSearchParams(changed.map(({name, state, key}) => [name, state[key]]));
    return `${location.href.split("#")[0]}#${view}${changed.length ? "?" : ""}${query}`;
}

function readAddress(views) {
    const [view, query] = location.hash.slice(1).split("?");
    const given = new URLSearchParams(query);
    shown.view = views.includes(view) ? view : views[0];
    for (const {name, state, key, values, initial} of addressParts)
        state[key] = values.find(value => String(value) === given.get(name)) ?? initial;
    history.replaceState(null, "", addressOf(shown.view));
}

function writeAddress() {
    if (location.href !== addressOf(shown.view))
        history.pushState(null, "", addressOf(shown.view));
}
