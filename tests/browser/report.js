/* Opens the page of a profile in headless Chromium, and reads figures from it and from the tool. */
const assert = require("node:assert/strict");
const {execFileSync} = require("node:child_process");
const path = require("node:path");
const {pathToFileURL} = require("node:url");
const {chromium} = require("playwright-core");

function run(program, ...words) {
    return execFileSync(program, words, {encoding: "utf8", maxBuffer: 1 << 28}).trim();
}

/* The rows that a command gives, with times in nanoseconds as the page has them. */
function toolRows(...words) {
    const rows = JSON.parse(run("mpiprof", ...words, "--format", "json"));
    const nanoseconds = seconds => seconds === null ? null : Math.round(seconds * 1e9);
    return rows.map(row => ({...row, time_ns: nanoseconds(row.time_s), wait_ns: nanoseconds(row.wait_s)}));
}

function toolTable(profile, keys, ...options) {
    return toolRows("table", profile, "--by", keys, ...options);
}

/* Calls use(page), and then fails if the page logged anything or asked for anything but itself. */
async function withPage(profile, options, use) {
    const file = path.resolve(run("mpiprof", "html", profile));
    const browser = await chromium.launch({
        executablePath: process.env.CHROMIUM || run("which", "chromium"),
        args: ["--disable-gpu", "--disable-quic"],
    });
    try {
        const page = await browser.newPage({viewport: {width: 1280, height: 900}, ...options});
        const {href} = pathToFileURL(file);
        const faults = [];
        page.on("console", message => faults.push(message.text()));
        page.on("pageerror", error => faults.push(error.stack));
        page.on("request", request => {
            if (request.url() !== href && !request.url().startsWith("data:"))
                faults.push(`request for ${request.url()}`);
        });
        await page.goto(href);
        await use(page, file);
        assert.deepEqual(faults, []);
    } finally {
        await browser.close();
    }
}

async function openView(page, id) {
    await page.click(`nav a[href="#${id}"]`);
    await page.waitForSelector(`nav a[href="#${id}"][aria-current="page"]`);
}

/* All rows of a table on the page. Cells hold their exact values as titles. */
async function pageTable(page, id) {
    const more = page.locator(`#${id} .hint button`);
    while (await more.count())
        await more.click();
    return page.$$eval(`#${id} tbody tr`, rows => rows.map(row =>
        Object.fromEntries([...row.cells].map(cell => {
            const number = cell.title === "" ? null : Number(cell.title);
            return [cell.dataset.key, cell.classList.contains("name") ? cell.textContent : number];
        }))));
}

/* Presses every control in every view, and gives all the text that came up. */
async function clickThrough(page) {
    let text = "";
    for (const view of await page.$$eval("nav a", links => links.map(link => link.hash.slice(1)))) {
        await openView(page, view);
        text += await page.evaluate(() => {
            const all = selector => [...document.querySelectorAll(`main ${selector}`)];
            let seen = document.querySelector("main").textContent;
            for (const {id} of all(".choice button").reverse()) {
                document.getElementById(id).click();
                for (const plot of all("figure svg"))
                    plot.dispatchEvent(new KeyboardEvent("keydown", {key: "ArrowRight"}));
                seen += all("path").map(shape => shape.getAttribute("d"));
                seen += document.querySelector("main").textContent;
            }
            all("th button").forEach(heading => heading.click());
            return seen;
        });
        assert.ok(await page.locator("main h2").count(), `${view} is empty`);
    }
    assert.doesNotMatch(text, /NaN|undefined|Infinity|\[object/);
    return text;
}

module.exports = {toolRows, toolTable, withPage, openView, pageTable, clickThrough};
