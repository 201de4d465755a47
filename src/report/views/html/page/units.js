/* Numbers as text. A unit's `steps` are its multiples, from the smallest up. */
/* exported TIME, SUMMED_TIME, MEAN_TIME, BYTES, BYTE_RATE, COUNT, NUMBER, PERCENT, RATIO, show,
   axisTicks, plural */

const ABSENT = "\u2013";

function multiples(base, names) {
    return names.map((name, power) => ({name, size: base ** power}));
}

const BYTE_NAMES = ["B", "KiB", "MiB", "GiB", "TiB", "PiB", "EiB"];
const TIME = {
    steps: [...multiples(1000, ["ns", "\u00b5s", "ms", "s"]), {name: "h", size: 3600e9, from: 7200e9}],
};
/* A sum can be longer than the run, so a table's heading gives the `basis` of its times. */
const SUMMED_TIME = {...TIME, basis: "sum of ranks"};
const MEAN_TIME = {...TIME, basis: "mean per rank"};
const BYTES = {steps: multiples(1024, BYTE_NAMES)};
const BYTE_RATE = {steps: multiples(1024, BYTE_NAMES.map(name => `${name}/s`))};
const COUNT = {
    steps: [{name: "", size: 1}],
    axisSteps: multiples(1000, ["", "thousands", "millions", "billions", "trillions"])
        .map(step => ({...step, from: 10 * step.size})),
};
const NUMBER = {steps: [{name: "", size: 1}], decimals: 0}; // of a rank
const PERCENT = {steps: [{name: "%", size: 0.01}], decimals: 1};
const RATIO = {steps: [{name: "", size: 1}], decimals: 2};

function stepFor(steps, value) {
    return steps.reduce((best, step) => (step.from || step.size) <= value ? step : best);
}

function threeDigits(number) {
    if (number >= 99.95 || Number.isInteger(number))
        return Math.round(number).toLocaleString("en");
    return number.toPrecision(3);
}

/* What was not recorded arrives as null or undefined, and shows as a dash. */
function show(unit, value) {
    if (!Number.isFinite(value))
        return ABSENT;
    if (value === 0 && unit.steps === TIME.steps)
        return "0 s";
    const step = stepFor(unit.steps, value);
    const number = value / step.size;
    const digits = "decimals" in unit ? number.toFixed(unit.decimals) : threeDigits(number);
    return step.name && unit !== PERCENT ? `${digits} ${step.name}` : digits + step.name;
}

/* Round values from 0 to `largest` or just past it, and the name of the multiple they are in. */
function axisTicks(unit, largest) {
    const step = stepFor(unit.axisSteps || unit.steps, largest);
    const top = largest / step.size || 1;
    const decade = 10 ** Math.floor(Math.log10(top / 5));
    const gap = [1, 2, 5, 10].map(factor => factor * decade).find(size => top / size <= 5.5);
    const ticks = Array.from({length: Math.ceil(top / gap - 1e-9) + 1}, (_, i) =>
        ({value: i * gap * step.size, text: (i * gap).toLocaleString("en")}));
    return {ticks, name: step.name};
}

function plural(count, noun) {
    return `${show(COUNT, count)} ${noun}${count === 1 ? "" : "s"}`;
}
