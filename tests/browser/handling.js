/* Checks of how the page answers its reader: the address, the filter, tables, zooming and keys. */
const assert = require("node:assert/strict");
const {readFileSync, writeFileSync} = require("node:fs");
const {toolTable, withPage, openView, viewIds, pageTable, chooseSite, chooseBusiestSite} =
    require("./report");

const NARROW = {viewport: {width: 700, height: 500}};

function focusedId(page) {
    return page.evaluate(() => document.activeElement.id);
}

function boxOf(page, selector) {
    return page.$eval(selector, element => element.getBoundingClientRect().toJSON());
}

/* The half-open ranges of the ranks that a chart's readout names. */
async function ranksRead(page) {
    const text = await page.textContent(".readout");
    const named = [...text.split(":")[0].matchAll(/ranks? (\d+)(?:\u2013(\d+))?/g)];
    assert.ok(named.length, text);
    return named.map(([, first, last = first]) => [Number(first), Number(last) + 1]);
}

/* Zooms until single ranks are in view. Every reading on the way must hold the last one. */
async function assertZoomStays(page, zoomIn) {
    const readings = [await ranksRead(page)];
    for (let step = 0; step < 9; step++) {
        await zoomIn();
        readings.push(await ranksRead(page));
    }
    readings.pop().forEach(([rank, end], axis) => {
        assert.equal(end, rank + 1);
        assert.ok(readings.every(one => one[axis][0] <= rank && rank < one[axis][1]), readings.join("; "));
    });
}

async function assertNested(page) {
    await pageTable(page, "region-table");
    const paths = await page.$$eval("#region-table td div", names => names.map(name => name.title));
    assert.ok(paths.some(path => path.includes("/")));
    paths.forEach((path, i) => {
        const parent = path.replace(/\/?[^/]*$/, "");
        assert.ok(!parent || `${paths[i - 1]}/`.startsWith(`${parent}/`), `${path} under ${paths[i - 1]}`);
    });
}

/* Whatever has the focus must be clear of the banner, and of the flame graph's readout. */
async function assertFocusInSight(page) {
    await page.waitForFunction(() => {
        const {top} = document.activeElement.getBoundingClientRect();
        const cover = document.querySelector(".flame :focus") ? ".one-line" : "#filter";
        return !document.querySelector("main :focus") ||
            top >= document.querySelector(cover).getBoundingClientRect().bottom - 1;
    }, null, {timeout: 5000});
}

module.exports = {
    address: profile => withPage(profile, {}, async (page, file) => {
        const site = await chooseBusiestSite(page, profile);
        await openView(page, "matrix");
        await page.click("#measure-time_ns");
        const [bookmark, text] = await page.evaluate(() => [location.hash, document.body.textContent]);
        await page.reload();
        assert.equal(await page.textContent("body"), text);

        for (const state of ['#measure-bytes_sent[aria-pressed="true"]', "#site-table", "#filter:empty"]) {
            assert.equal(await page.textContent("#filter b"), site);
            await page.evaluate(() => history.back());
            await page.waitForSelector(state, {state: "attached"});
        }
        assert.equal(await page.textContent("main h2"), "Call sites");
        await page.evaluate(() => history.forward());
        assert.equal(await page.textContent("#filter b"), site);

        await page.evaluate(() => location.hash = "#flame?site=constructor&frame=1e9&flame=x&routine=-1");
        await page.waitForSelector(".flame");
        assert.equal(await page.textContent("#filter"), "");
        await openView(page, "routines");
        await page.click("#routine-table tbody button");
        const routine = await page.textContent("#routine h2");
        await page.reload();
        assert.equal(await page.textContent("#routine h2"), routine);

        await page.goto("about:blank");
        await page.goto(`file://${file}${bookmark}`);
        assert.equal(await page.textContent("body"), text);
    }),

    /* As a notebook shows it. */
    framed: profile => withPage(profile, {}, async (page, file) => {
        const quoted = readFileSync(file, "utf8").replace(/&/g, "&amp;").replace(/"/g, "&quot;");
        writeFileSync(file, `<!DOCTYPE html><meta charset="utf-8"><iframe srcdoc="${quoted}"></iframe>`);
        await page.reload();
        const frame = page.frameLocator("iframe");
        await frame.locator("#top-site-table tbody button").first().click();
        await frame.locator("#view-functions").click();
        await frame.locator("#function-table").waitFor();
        assert.equal(await frame.locator("main h2").textContent(), "MPI functions, at the chosen site");
    }),

    filter: profile => withPage(profile, {}, async page => {
        const sites = toolTable(profile, "site,kind");
        const inRun = sites.filter(({kind}) => kind !== "init");
        const tiny = inRun.filter(row => row.time_ns).pop();
        const calls = sites.filter(({site}) => site === tiny.site).reduce((sum, row) => sum + row.calls, 0);
        await chooseSite(page, tiny.site);
        for (const view of await viewIds(page)) {
            await openView(page, view);
            for (const title of await page.locator("main h2").allTextContents())
                assert.match(title, /, at the chosen site$| Whole run, not filtered$/);
        }
        await openView(page, "overview");
        assert.equal(await page.textContent('span:text-is("Calls") + b'), calls.toLocaleString("en"));
        assert.doesNotMatch(await page.textContent(".figures"), /Load balance/);
        await openView(page, "flame");
        await page.click("#of-mpi");
        assert.equal(await page.textContent("#site-share"), "The full width is 0.0% of MPI time.");
        assert.match(await page.getAttribute("#frame-0", "title"), /\(0\.0% of MPI time\)/);

        await chooseSite(page, sites.find(({kind}) => kind === "init").site);
        await openView(page, "flame");
        assert.match(await page.textContent("main"), /MPI_Init\w* took [1-9].*s, summed over ranks/);
    }),

    nesting: profile => withPage(profile, {}, async page => {
        await openView(page, "regions");
        for (const key of ["exclusive_ns", "exclusive_ns", "label", "label", "wait_ns", "inclusive_ns"]) {
            await page.click(`#region-table-by-${key}`);
            await assertNested(page);
        }
        const rows = await pageTable(page, "region-table");
        const paths = await page.$$eval("#region-table td div", names => names.map(name => name.title));
        const depth = i => paths[i].split("/").length;
        const siblings = rows.filter((_, i) => depth(i) === 2 && paths[i].startsWith(`${paths[0]}/`));
        assert.ok(siblings.length > 1);
        assert.ok(siblings.every((row, i) => !i || row.inclusive_ns <= siblings[i - 1].inclusive_ns));
        await page.fill("#region-table-search", rows.find((_, i) => depth(i) > 2).label);
        await assertNested(page);
    }),

    /* A column of times that are not of single calls says what they are, and so does each main figure. */
    bases: profile => withPage(profile, {}, async page => {
        assert.ok((await page.locator(".figures small").allTextContents()).every(Boolean));
        for (const view of (await viewIds(page)).filter(id => id !== "timeline")) {
            await openView(page, view);
            const headings = await page.$$eval("tbody tr:first-child td[data-key$=_ns]", cells =>
                cells.map(cell => cell.closest("table").rows[0].cells[cell.cellIndex].textContent));
            assert.ok(headings.length || ["files", "matrix", "flame", "details"].includes(view), view);
            for (const heading of headings)
                assert.match(heading, view === "ranks" ? /mean per rank$/ : /sum of ranks$/);
        }
    }),

    more: profile => withPage(profile, {}, async page => {
        await page.click("#top-site-table-more");
        assert.equal(await page.evaluate(() => document.activeElement.sectionRowIndex), 5);
        const id = await page.getAttribute("#top-site-table tbody tr:nth-child(12) button", "id");
        await page.focus(`#${id}`);
        const {top} = await boxOf(page, `#${id}`);
        await page.keyboard.press("Enter");
        assert.equal(await page.locator("#top-site-table tbody tr").count(), 20);
        assert.equal(await focusedId(page), id);
        assert.ok(Math.abs((await boxOf(page, `#${id}`)).top - top) < 2);

        await page.click("#clear-filter");
        await openView(page, "routines");
        await page.click("#listing-innermost");
        await page.click("#routine-table-more");
        const routine = await page.getAttribute("#routine-table tbody tr:nth-child(26) button", "id");
        await page.click(`#${routine}`);
        assert.equal(await focusedId(page), "routine");
        await page.click("#close-routine");
        assert.equal(await focusedId(page), routine);
    }),

    zoom: profile => withPage(profile, {}, async page => {
        for (const view of ["ranks", "matrix"]) {
            await openView(page, view);
            const area = await boxOf(page, ".area");
            const [x, y] = [area.left + 0.83 * area.width, area.top + 0.21 * area.height].map(Math.round);
            await page.mouse.move(x, y);
            await assertZoomStays(page, async () => {
                await page.mouse.click(x, y);
                await page.mouse.move(x + 1, y);
                await page.mouse.move(x, y);
            });
            await page.click("#zoom-reset");
            await page.mouse.click(x, y);
            await assertZoomStays(page, async () => {
                await page.mouse.move(area.left + 5, area.top + 5); // on the way to the button
                await page.click("#zoom-in");
                await page.mouse.move(x, y);
            });
        }
    }),

    lookUp: profile => withPage(profile, {}, async page => {
        async function goTo(view, number) {
            await openView(page, view);
            await page.fill("#look-up", number);
            await page.keyboard.press("Enter");
        }
        const expected = ["rank", "partner"]
            .flatMap(key => toolTable(profile, "rank,partner", "--where", `${key}=5000`))
            .filter(row => /^\d+$/.test(row.partner) && row.bytes_sent)
            .map(row => `rank ${row.rank}, rank ${row.partner}, ${row.bytes_sent}`).sort();
        const pairs = async () =>
            (await pageTable(page, "pair-table")).map(row => Object.values(row).join(", ")).sort();
        assert.ok(expected.length);
        await openView(page, "matrix");
        await page.fill("#pair-table-search", "rank 5,000");
        assert.deepEqual(await pairs(), expected);
        await page.fill("#pair-table-search", "");
        await goTo("matrix", "5000");
        assert.deepEqual(await pairs(), expected);
        assert.deepEqual(await ranksRead(page), [[5000, 5001], [5000, 5001]]);

        await openView(page, "ranks");
        await page.click("#order-compute");
        for (const number of ["500", "10000"]) { // the second is refused
            await goTo("ranks", number);
            assert.deepEqual(await ranksRead(page), [[500, 501]]);
            assert.deepEqual((await pageTable(page, "rank-table")).map(({name}) => name), ["rank 500"]);
        }
    }),

    search: profile => withPage(profile, {}, async page => {
        await openView(page, "functions");
        await page.fill("#function-table-search", " reduce  ALL ");
        assert.deepEqual((await pageTable(page, "function-table")).map(({call}) => call), ["MPI_Allreduce"]);
        assert.match(await page.textContent("#function-table .hint"), /^Found 1 of \d+ functions$/);

        await openView(page, "flame");
        await page.fill("#flame-search", " rank mpi_comm ");
        assert.match(await page.textContent("#flame-matches"), /^[1-9]\d* frames?, with/);
        assert.equal(await page.locator(".flame .found").count(), 0);
        assert.ok(await page.locator(".flame .hides-found").count());
        await page.click("#flame-next");
        assert.equal(await page.textContent(".flame .found"), "MPI_Comm_rank");
    }),

    sight: profile => withPage(profile, NARROW, async page => {
        await openView(page, "matrix");
        await page.focus("#matrix-plot");
        const strokes = await page.$$eval(".halo, .cursor", tones => tones.map(tone =>
            Number(getComputedStyle(tone).stroke.match(/\d+/g)[1])));
        assert.ok(Math.max(...strokes) - Math.min(...strokes) > 150);

        await chooseBusiestSite(page, profile);
        await page.fill("#site-table-search", "");
        await page.focus("#site-table tbody tr:nth-child(20) button");
        for (let i = 0; i < 22; i++) {
            await page.keyboard.press("Shift+Tab");
            await assertFocusInSight(page);
        }

        await page.setViewportSize({width: 700, height: 220});
        await openView(page, "flame");
        await page.focus("#frame-0");
        const visited = new Set();
        for (const key of ["ArrowDown", "ArrowUp"].flatMap(arrow => Array(12).fill(arrow))) {
            await page.keyboard.press(key);
            visited.add(await focusedId(page));
            await assertFocusInSight(page);
        }
        assert.ok(visited.size > 4);
        assert.equal(await focusedId(page), "frame-0");
    }),

    longNames: profile => withPage(profile, {viewport: {width: 420, height: 900}}, async page => {
        await openView(page, "flame");
        const before = await boxOf(page, ".flame");
        const frames = await page.$$eval(".flame button:not(.narrow)", all =>
            all.map(frame => ({title: frame.title, ...frame.getBoundingClientRect().toJSON()})));
        assert.ok(frames.some(({title}) => title.length > 100));
        for (const {title, left, top} of frames.filter(frame => frame.bottom < 900)) {
            await page.mouse.move(Math.round(left + 10), Math.round(top + 10));
            assert.equal(await page.textContent(".readout"), title);
            assert.deepEqual(await boxOf(page, ".flame"), before);
        }
    }),
};
