/* Time by call path, as a flame graph that grows downwards. */
/* global data, selection, records, scopeTitle, matcher, plural, routineLink, el, card, hint, controls,
   choice, button, plotWidth, show, chosenCalls, keepInAddress, TIME, PERCENT */
/* exported flameView */

const FLAME_ROW_PIXELS = 24;
const FLAME_SUBJECTS = {
    all: {name: "Whole run", title: "The run", root: "the whole run", whole: "the run"},
    mpi: {name: "MPI only", title: "MPI time", root: "all MPI calls", whole: "MPI time"},
    compute: {name: "Outside MPI", title: "Time outside MPI", root: "outside MPI", whole: "that time"},
};
const FLAME_MOVES = {ArrowUp: [-1, -1], ArrowDown: [1, 1], ArrowLeft: [0, -1], ArrowRight: [0, 1]};
const flameState = {of: data.sampled ? "all" : "mpi", root: 0, search: ""};
keepInAddress("flame", flameState, "of", data.sampled ? Object.keys(FLAME_SUBJECTS) : []);
keepInAddress("frame", flameState, "root", [...Array(data.call_tree.rows.length + 2).keys()]);

/* Replaces the nodes' times with those of the chosen site's calls, and of the way to them. */
function narrowToSite(nodes, places) {
    nodes.forEach(node => Object.assign(node, {time_ns: 0, sampled_ns: 0, wait_ns: 0, most_rank: null}));
    for (const entry of records(data.site_paths.entries).filter(({site}) => site === selection.site))
        for (let node = nodes[places.get(entry.row) || nodes.length - 1]; node; node = nodes[node.parent]) {
            node.time_ns += entry.time_ns;
            node.sampled_ns += entry.column ? entry.time_ns : 0;
            node.wait_ns += entry.wait_ns;
        }
}

function flameTime({time_ns: time, sampled_ns: sampled}) {
    return {all: time, mpi: time - sampled, compute: sampled}[flameState.of];
}

/* Node 0 is the whole program, and a node comes after its parent. `whole` is its time at all sites. */
function flameNodes() {
    const routines = data.sampled ? records(data.sampled.totals) : [];
    const foreign = new Set(routines.filter(row => !row.is_own).map(({name}) => name));
    const named = records(data.call_tree).map(node =>
        ({...node, label: data.names[node.name], inLibrary: foreign.has(node.name)}));
    const places = new Map(named.map(({id}, i) => [id, i + 1]));
    const empty = {time_ns: 0, sampled_ns: 0, wait_ns: 0, most_rank: null};
    const nodes = [
        {...empty, label: selection.site === null ? FLAME_SUBJECTS[flameState.of].root : "the chosen site"},
        ...named, {...empty, label: "(smaller paths)"},
    ].map((node, id) => ({...node, id, parent: id ? places.get(node.parent) || 0 : -1, children: []}));
    Object.assign(nodes[0], data.call_total);
    const whole = flameTime(nodes[0]);
    if (selection.site !== null)
        narrowToSite(nodes, places);
    for (const node of nodes) {
        node.time = flameTime(node);
        node.wait = flameState.of === "compute" ? 0 : node.wait_ns || 0;
        nodes[node.parent]?.children.push(node);
    }
    return {nodes, whole};
}

/* The root's callers take the full width above it. Frames under a pixel wide are left out. */
function flameBoxes(nodes, root) {
    const boxes = [];
    for (let node = root; node.id; node = nodes[node.parent])
        boxes.unshift({node: nodes[node.parent], left: 0, width: 1});
    boxes.forEach((box, depth) => box.depth = depth);
    const narrowest = 1 / plotWidth();
    function place(node, left, depth) {
        boxes.push({node, left, depth, width: node.time / root.time});
        for (const child of node.children.sort((a, b) => b.time - a.time)) {
            if (child.time / root.time < narrowest)
                break;
            place(child, left, depth + 1);
            left += child.time / root.time;
        }
    }
    place(root, 0, boxes.length);
    return boxes;
}

function flameShare(time, whole) {
    return `${show(PERCENT, time / whole)} of ${FLAME_SUBJECTS[flameState.of].whole}`;
}

/* The figures come first, since a long name is cut at the end of the line. */
function describeFrame(node, whole) {
    const {of} = flameState;
    const about = of !== "mpi" && node.sampled_ns ? "about " : "";
    const mpi = node.time_ns - node.sampled_ns;
    const facts = [
        `${about}${show(TIME, node.time)} summed over ranks (${flameShare(node.time, whole)})`,
        of === "all" && about && mpi && `in MPI ${show(TIME, mpi)}`,
        of !== "compute" && mpi && !data.absent.waiting && `waiting ${show(TIME, node.wait)}`,
        node.time === node.time_ns && node.most_rank !== null && data.groups.rank.total > 1 &&
            `most on rank ${node.most_rank}, ${show(TIME, node.most_ns)}`,
    ];
    return `${facts.filter(Boolean).join("; ")}: ${node.label}`;
}

function flameFrame({node, left, width, depth}, whole, pixels, readout) {
    const frame = button(`frame-${node.id}`, node.label, () => flameState.root = node.id);
    frame.classList.toggle("call", Boolean(node.is_call));
    frame.classList.toggle("library", Boolean(node.inLibrary));
    frame.classList.toggle("narrow", width * pixels < 30);
    frame.title = describeFrame(node, whole);
    frame.tabIndex = node.id === flameState.root || !node.id ? 0 : -1;
    frame.onpointerenter = frame.onfocus = () => readout.textContent = frame.title;
    frame.style.cssText = `left: ${100 * left}%; width: ${100 * width}%; ` +
        `top: ${depth * FLAME_ROW_PIXELS}px; --share: ${Math.min(100, 100 * node.wait / node.time)}%`;
    return frame;
}

/* Boxes are in the order of the tree, so a frame's neighbours are the next ones at their depth. */
function moveFocus(event, boxes, frames) {
    const at = frames.indexOf(event.target);
    const [deeper, step] = FLAME_MOVES[event.key] || [];
    if (!step)
        return;
    event.preventDefault();
    let next = at + step;
    while (deeper < 1 && boxes[next] && boxes[next].depth !== boxes[at].depth + deeper)
        next += step;
    if (boxes[next]?.depth === boxes[at].depth + deeper)
        frames[next].focus();
}

/* The outermost matches under `node`, whether they are wide enough to draw or not. */
function matchingFrames(node, matches) {
    if (!node.time)
        return [];
    if (node.id && matches(node.label))
        return [node];
    return node.children.flatMap(child => matchingFrames(child, matches));
}

/* A match that is too narrow to draw marks the nearest frame above it. */
function markMatches(nodes, boxes, frames, matches) {
    const drawn = new Map(boxes.map(({node}, i) => [node, frames[i]]));
    for (const [node, frame] of drawn) {
        frame.classList.toggle("found", node.id > 0 && matches(node.label));
        frame.classList.remove("hides-found");
    }
    for (let node of nodes.filter(one => one.time && !drawn.has(one) && matches(one.label))) {
        while (!drawn.has(node))
            node = nodes[node.parent];
        drawn.get(node).classList.add("hides-found");
    }
}

function flameSearch(nodes, whole, boxes, frames) {
    const count = el("span", {class: "hint", id: "flame-matches", "aria-live": "polite"});
    let found = [];
    const next = button("flame-next", "Zoom to next match", () =>
        flameState.root = found[(found.indexOf(nodes[flameState.root]) + 1) % found.length].id);
    function highlight(search) {
        flameState.search = search;
        const matches = search.trim() ? matcher(search) : () => false;
        markMatches(nodes, boxes, frames, matches);
        found = matchingFrames(nodes[0], matches).sort((a, b) => b.time - a.time);
        next.hidden = !found.length;
        const share = flameShare(found.reduce((sum, {time}) => sum + time, 0), whole);
        count.textContent = search.trim() && `${plural(found.length, "frame")}, with ${share}`;
    }
    highlight(flameState.search);
    const prompt = "Highlight functions";
    return [el("input", {
        id: "flame-search", type: "search", placeholder: prompt, "aria-label": prompt,
        value: flameState.search, input: event => highlight(event.target.value),
    }), count, next];
}

function flameHint() {
    const sampled = flameState.of !== "mpi";
    return hint("Callers are above", data.sampled && ", libraries are green and MPI is blue",
        ". Width is time, summed over ranks",
        flameState.of === "compute" ? ". " : "; the orange strip is the part spent waiting. ",
        sampled && `Time outside MPI is estimated from ${plural(data.sampled.samples, "sample")}`,
        sampled && (selection.site === null ? ". " : ", and is that on the way to this site. "),
        "MPI_Init is left out.");
}

function whyNoFlame() {
    const start = chosenCalls().find(call => call.is_start_up);
    if (start)
        return `This site's ${start.call} took ${show(TIME, start.time_ns)}, summed over ranks. ` +
            "The graph begins after it.";
    if (flameState.of !== "compute")
        return "No time is recorded for these calls after MPI_Init.";
    return `No samples fell ${selection.site === null ? "outside MPI" : "on the way to this site"}.`;
}

function flameView() {
    const title = scopeTitle(`${FLAME_SUBJECTS[flameState.of].title} by call path`);
    if (data.absent.paths)
        return card(title, hint("This profile does not record call paths."));
    const subjects = data.sampled && choice("Show", flameState, "of",
        Object.fromEntries(Object.entries(FLAME_SUBJECTS).map(([key, {name}]) => [key, name])));
    const {nodes, whole} = flameNodes();
    if (!nodes[0].time)
        return card(title, controls(subjects), el("p", {}, whyNoFlame()));
    const root = nodes[flameState.root].time ? nodes[flameState.root] : nodes[0];
    const boxes = flameBoxes(nodes, root);
    const readout = el("p", {class: "readout one-line"},
        "Point at a frame, or use the arrow keys; click it to zoom.");
    const pixels = plotWidth();
    const frames = boxes.map(box => flameFrame(box, whole, pixels, readout));
    const graph = el("div", {class: "flame", keydown: event => moveFocus(event, boxes, frames)}, frames);
    const depth = boxes.reduce((deepest, box) => Math.max(deepest, box.depth), 0);
    graph.style.height = `${(depth + 1) * FLAME_ROW_PIXELS}px`;
    return card(title, flameHint(),
        selection.site !== null &&
            el("p", {id: "site-share"}, `The full width is ${flameShare(root.time, whole)}.`),
        controls(subjects, button("flame-reset", "Show all", () => flameState.root = 0),
            data.sampled && root.id && root.name >= 0 && !root.is_call &&
                routineLink(root.name, "flame-routine", "Open in Routines")),
        controls(flameSearch(nodes, whole, boxes, frames)), readout, graph);
}
