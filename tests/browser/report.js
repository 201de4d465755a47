/* Opens the page of a profile in a headless browser, and reads figures from it and from the tool.
 * TEST_BROWSER is chromium (the default) or firefox. */
const assert = require("node:assert/strict");
const {execFileSync} = require("node:child_process");
const path = require("node:path");
const {pathToFileURL} = require("node:url");
const {chromium, _bidiFirefox: stockFirefox} = require("playwright-core");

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

/* Playwright's `firefox` needs a patched build. Debian's is driven through WebDriver BiDi. */
const BROWSERS = {
    chromium: () => chromium.launch({
        executablePath: process.env.CHROMIUM || run("which", "chromium"),
        args: ["--disable-gpu", "--disable-quic"],
    }),
    firefox: ({colorScheme}) => stockFirefox.launch({
        executablePath: process.env.FIREFOX || run("which", "firefox-esr"),
        firefoxUserPrefs: {
            "layout.css.prefers-color-scheme.content-override": colorScheme === "dark" ? 0 : 1,
        },
    }),
};

/* Calls use(page), and then fails if the page logged anything or asked for anything but itself. */
async function withFile(name, options, use) {
    const file = path.resolve(name);
    const browser = await BROWSERS[process.env.TEST_BROWSER || "chromium"](options);
    try {
        const page = await browser.newPage({viewport: {width: 1280, height: 900}, ...options});
        const {href} = pathToFileURL(file);
        const faults = [];
        page.on("console", message => faults.push(message.text()));
        page.on("pageerror", error => faults.push(error.stack));
        page.on("request", request => {
            if (request.url().split("#")[0] !== href && !/^(data|about):/.test(request.url()))
                faults.push(`request for ${request.url()}`);
        });
        await page.goto(href);
        await use(page, file);
        assert.deepEqual(faults, []);
    } finally {
        await browser.close();
    }
}

function withPage(profile, options, use) {
    return withFile(run("mpiprof", "html", profile), options, use);
}

async function openView(page, id) {
    await page.click(`#view-${id}`);
    await page.waitForSelector(`#view-${id}[aria-current="page"]`);
}

function viewIds(page) {
    return page.$$eval("nav a", links => links.map(link => link.id.replace("view-", "")));
}

async function chooseSite(page, site) {
    await openView(page, "sites");
    await page.fill("#site-table-search", site);
    await page.locator("#site-table tbody").getByText(site, {exact: true}).first().click();
    assert.equal(await page.textContent("#filter b"), site);
}

async function chooseBusiestSite(page, profile) {
    const [{site}] = toolTable(profile, "site,partner", "--sort", "bytes_sent")
        .filter(row => /^\d+$/.test(row.partner));
    await chooseSite(page, site);
    return site;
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
    for (const view of await viewIds(page)) {
        await openView(page, view);
        text += await page.evaluate(() => {
            const all = selector => [...document.querySelectorAll(`main ${selector}`)];
            let seen = document.querySelector("main").textContent;
            for (const {id} of all("div.choice button").reverse()) {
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

module.exports = {
    withFile,
    toolRows, toolTable, withPage, openView, viewIds, chooseSite, chooseBusiestSite, pageTable, clickThrough,
};
