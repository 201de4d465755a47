/* MPI time by call path, as a flame graph that grows downwards. */
/* global data, records, breakdown, scopeTitle, el, card, hint, controls, button, plotWidth, show,
   TIME, PERCENT */
/* exported flameView */

const FLAME_ROW_PIXELS = 24;
const flameState = {root: 0, search: ""};

/* Node 0 is the whole program, and a node comes after its parent. */
function flameNodes() {
    const named = records(data.call_tree).map(node => ({...node, name: data.frame_names[node.name]}));
    const places = new Map(named.map(({id}, i) => [id, i + 1]));
    const nodes = [{name: "all MPI calls"}, ...named, {name: "(smaller paths)"}].map((node, id) =>
        ({...node, id, parent: places.get(node.parent) || 0, time: 0, wait: 0, children: []}));
    for (const entry of breakdown("paths").entries) {
        const node = nodes[places.get(entry.row) || nodes.length - 1];
        node.time += entry.time_ns;
        node.wait += entry.wait_ns || 0;
    }
    for (const node of nodes.slice(1).reverse()) {
        const parent = nodes[node.parent];
        parent.time += node.time;
        parent.wait += node.wait;
        parent.children.push(node);
    }
    return nodes;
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

function flameFrame({node, left, width, depth}, total, pixels, readout) {
    const waiting = data.absent.waiting ? "" : `; waiting ${show(TIME, node.wait)}`;
    const text = `${node.name}: ${show(TIME, node.time)} ` +
        `(${show(PERCENT, node.time / total)} of MPI time)${waiting}`;
    const frame = button(`frame-${node.id}`, node.name, () => flameState.root = node.id);
    frame.classList.toggle("call", !node.children.length);
    frame.classList.toggle("narrow", width * pixels < 30);
    frame.title = text;
    frame.onpointerenter = frame.onfocus = () => readout.textContent = text;
    frame.style.cssText = `left: ${100 * left}%; width: ${100 * width}%; ` +
        `top: ${depth * FLAME_ROW_PIXELS}px; --share: ${100 * node.wait / node.time}%`;
    return frame;
}

function flameView() {
    const title = scopeTitle("MPI time by call path");
    if (data.absent.paths)
        return card(title, hint("This profile does not record call paths."));
    const nodes = flameNodes();
    if (!nodes[0].time)
        return card(title, hint("No time was spent in MPI."));
    const boxes = flameBoxes(nodes, nodes[flameState.root].time ? nodes[flameState.root] : nodes[0]);
    const readout = el("p", {class: "readout"}, "Point at a frame; click it to zoom.");
    const pixels = plotWidth();
    const frames = boxes.map(box => flameFrame(box, nodes[0].time, pixels, readout));
    const graph = el("div", {class: "flame"}, frames);
    const depth = boxes.reduce((deepest, box) => Math.max(deepest, box.depth), 0);
    graph.style.height = `${(depth + 1) * FLAME_ROW_PIXELS}px`;

    function highlight(search) {
        flameState.search = search;
        for (const frame of frames)
            frame.classList.toggle("found",
                search !== "" && frame.textContent.toLowerCase().includes(search.toLowerCase()));
    }
    highlight(flameState.search);
    return card(title,
        hint("Callers are above, MPI functions below. Width is MPI time, summed over ranks; ",
            "the orange strip is the part spent waiting. MPI_Init is left out."),
        controls(
            el("input", {
                type: "search", placeholder: "Highlight functions", "aria-label": "Highlight functions",
                value: flameState.search, input: event => highlight(event.target.value),
            }),
            button("flame-reset", "Show all", () => flameState.root = 0)),
        readout, graph);
}
