/* Builds elements. Strings always become text nodes, so a user's names cannot become markup. */
/* global redraw */
/* exported el, svg, card, hint, choice, button, controls, definitions, figureTiles */

function fill(element, attributes, children) {
    for (const [name, value] of Object.entries(attributes)) {
        if (typeof value === "function")
            element.addEventListener(name, value);
        else if (value !== undefined)
            element.setAttribute(name, value);
    }
    element.append(...children.flat(2).filter(Boolean));
    return element;
}

/* An attribute whose value is a function is an event listener. Empty children are left out. */
function el(tag, attributes, ...children) {
    return fill(document.createElement(tag), attributes, children);
}

function svg(tag, attributes, ...children) {
    return fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

function card(title, ...children) {
    return el("section", {class: "card"}, el("h2", {}, title), ...children);
}

function hint(...children) {
    return el("p", {class: "hint"}, ...children);
}

function controls(...children) {
    return el("div", {class: "controls"}, ...children);
}

/* Controls have ids so that redraw() can give the keyboard focus back to them. */
function button(id, label, action) {
    function click() {
        action();
        redraw();
    }
    return el("button", {id, type: "button", click}, label);
}

/* A row of buttons that sets state[key] to one of the keys of `labels`. */
function choice(title, state, key, labels) {
    const buttons = Object.entries(labels).map(([value, label]) => {
        const option = button(`${key}-${value}`, label, () => state[key] = value);
        option.setAttribute("aria-pressed", state[key] === value);
        return option;
    });
    return el("div", {class: "choice", role: "group", "aria-label": title},
        el("span", {}, title), buttons);
}

function definitions(pairs) {
    return el("dl", {}, pairs.map(([term, text]) => [el("dt", {}, term), el("dd", {}, text)]));
}

function figureTiles(figures) {
    return el("div", {class: "figures"}, figures.map(([name, value, basis]) =>
        el("div", {}, el("span", {}, name), el("b", {}, value), el("small", {}, basis))));
}
