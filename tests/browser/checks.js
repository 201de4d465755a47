/* node checks.js CHECK PROFILE: runs one check on the profile's page. */
const assert = require("node:assert/strict");
const {statSync} = require("node:fs");
const {toolRows, toolTable, withPage, openView, chooseBusiestSite, pageTable, clickThrough} =
    require("./report");

const CALLS = ["calls", "time_ns", "wait_ns", "messages_sent", "bytes_sent"];

/* Rows are lists of values, in any order. */
function assertSameRows(shown, shownKeys, expected, expectedKeys = shownKeys) {
    const pick = (rows, keys) => rows.map(row => JSON.stringify(keys.map(key => row[key]))).sort();
    assert.ok(expected.length, "nothing to compare");
    assert.deepEqual(pick(shown, shownKeys), pick(expected, expectedKeys));
}

function sum(rows, key) {
    return rows.reduce((total, row) => total + row[key], 0);
}

async function checkTraffic(page, profile, where) {
    await openView(page, "matrix");
    const pairs = toolTable(profile, "rank,partner", ...where)
        .filter(row => /^\d+$/.test(row.partner) && row.bytes_sent)
        .map(row => ({from: `rank ${row.rank}`, to: `rank ${row.partner}`, value: row.bytes_sent}));
    assertSameRows(await pageTable(page, "pair-table"), ["from", "to", "value"], pairs);

    await openView(page, "sizes");
    const sizes = toolTable(profile, "size", ...where).filter(row => /^\d/.test(row.size));
    assertSameRows(await pageTable(page, "size-table"),
        ["messages_sent", "bytes_sent", "bytes_received", "time_ns"], sizes);

    await openView(page, "functions");
    assertSameRows(await pageTable(page, "function-table"), ["call", ...CALLS],
        toolTable(profile, "function", ...where), ["function", ...CALLS]);
}

async function checkCommsAndRanks(page, profile, where) {
    await openView(page, "comms");
    assertSameRows(await pageTable(page, "comm-table"), ["label", ...CALLS],
        toolTable(profile, "comm", ...where).filter(row => row.comm !== "none"), ["comm", ...CALLS]);

    await openView(page, "ranks");
    const waits = toolTable(profile, "rank,kind", ...where).filter(row => row.kind !== "init");
    for (const [rank, row] of (await pageTable(page, "rank-table")).entries())
        assert.equal(row.wait_ns, sum(waits.filter(wait => Number(wait.rank) === rank), "wait_ns"));
}

function frameWidths(page) {
    return page.$$eval(".flame button", frames =>
        frames.map(frame => ({name: frame.textContent, percent: parseFloat(frame.style.width)})));
}

/* The tree ends where a library begins, so the routines that call MPI are the ones to compare. */
async function checkFlame(page, profile, of) {
    await page.click(`#of-${of}`);
    const rows = toolRows("tree", profile, "--of", of);
    const whole = sum(rows.filter(row => !row.depth), "time_ns");
    const widths = await frameWidths(page);
    const wide = rows.filter(row => row.time_ns > whole / 10 && (row.calls || row.depth < 3));
    assert.ok(wide.length > 2);
    for (const row of wide)
        assert.ok(widths.some(({name, percent}) =>
            name === row.function && Math.abs(percent - 100 * row.time_ns / whole) < 0.01), row.function);
}

async function checkSampled(page, id, profile, key) {
    const placed = rows => rows.filter(row => row.samples && !/^\(|^none$/.test(row.label));
    const expected = toolTable(profile, key, "--of", "compute")
        .map(row => ({...row, label: row[key], max_rank: row.samples < 10 ? null : row.max_rank}));
    assertSameRows(placed(await pageTable(page, id)), ["label", "time_ns", "samples", "most_rank"],
        placed(expected), ["label", "time_ns", "samples", "max_rank"]);
}

const checks = {
    ...require("./handling"),

    /* For a real profile: every view in both colour schemes, with and without a chosen site. */
    async views(profile) {
        const backgrounds = new Set();
        for (const colorScheme of ["light", "dark"]) {
            await withPage(profile, {colorScheme}, async page => {
                assert.equal(await page.textContent("main h2"), "Findings");
                await clickThrough(page);
                await chooseBusiestSite(page, profile);
                await clickThrough(page);
                backgrounds.add(await page.$eval("body", body => getComputedStyle(body).backgroundColor));
            });
        }
        assert.equal(backgrounds.size, 2);
    },

    team: profile => withPage(profile, {}, async page => {
        const parts = await pageTable(page, "team-table");
        const part = name => parts.find(({code}) => code.startsWith(name));
        assert.equal(part("radiation").runs, "serial");
        assert.ok(Math.abs(part("radiation").idle - 2 / 3) < 0.001);
        assert.ok(part("chemistry").gain_s > part("advection").gain_s);
        await page.click("#team-table tbody button");
        await page.waitForSelector("#routine");
    }),

    regions: profile => withPage(profile, {}, async page => {
        await openView(page, "regions");
        const [outermost] = await pageTable(page, "region-table");
        const inside = toolTable(profile, "region").filter(row => row.region.startsWith(outermost.label));
        assert.ok(outermost.bytes_sent > 0);
        assert.equal(outermost.bytes_sent, sum(inside, "bytes_sent"));

        const where = ["--where", `site=${await chooseBusiestSite(page, profile)}`];
        await openView(page, "regions");
        assertSameRows(await pageTable(page, "region-calls-table"), ["label", ...CALLS],
            toolTable(profile, "region", ...where), ["region", ...CALLS]);
    }),

    figures: profile => withPage(profile, {}, async page => {
        await openView(page, "sites");
        assertSameRows(await pageTable(page, "site-table"), ["label", "call", ...CALLS],
            toolTable(profile, "site,function"), ["site", "function", ...CALLS]);
        await checkTraffic(page, profile, []);
        await checkCommsAndRanks(page, profile, []);

        await openView(page, "flame");
        await page.click("#of-mpi");
        const calls = toolTable(profile, "function,kind").filter(row => row.kind !== "init");
        const widths = await frameWidths(page);
        const drawn = sum(widths.filter(({name}) => name === calls[0].function), "percent");
        assert.ok(Math.abs(drawn - 100 * calls[0].time_ns / sum(calls, "time_ns")) < 2, `${drawn}%`);

        const where = ["--where", `site=${await chooseBusiestSite(page, profile)}`];
        await checkTraffic(page, profile, where);
        await checkCommsAndRanks(page, profile, where);
    }),

    routines: profile => withPage(profile, {}, async page => {
        await openView(page, "routines");
        await checkSampled(page, "routine-table", profile, "own_routine");
        await checkSampled(page, "library-table", profile, "library");
        await page.click("#listing-innermost");
        await checkSampled(page, "routine-table", profile, "routine");
        await page.click("#routine-table tbody button");
        await clickThrough(page);
        await openView(page, "flame");
        for (const of of ["all", "mpi", "compute"])
            await checkFlame(page, profile, of);
    }),

    files: profile => withPage(profile, {}, async page => {
        await openView(page, "files");
        const expected = toolTable(profile, "file", "--of", "compute").filter(row => row.file !== "none");
        const shown = await pageTable(page, "file-table");
        assertSameRows(shown, ["file", "ranks"], expected);
        assert.ok(Math.abs(sum(shown, "time_ns") - sum(expected, "time_ns")) < 1000);
        assert.match(await page.textContent("#file-table thead"), /Time\s*sum of ranks/);
        await page.click('#file-table button:has-text("<img")');
        const uses = await pageTable(page, "file-use-table");
        assert.ok(uses.every(({file}) => file.includes("<img")));
        assert.ok(uses.some(({site, operation}) => site.startsWith("reread") && operation === "read"));
    }),

    culprit: profile => withPage(profile, {}, async page => {
        await page.click('.findings li:has-text("pass_time") button:text-is("Show the routine")');
        assert.equal(await page.textContent("#routine h2"), "pass_time");
        const [row] = toolTable(profile, "own_routine", "--of", "compute", "--where", "site=pass_time");
        const shown = (await pageTable(page, "routine-table")).find(({label}) => label === "pass_time");
        assert.ok(Math.abs(shown.caused_ns / 1e9 - row.caused_wait_s) < 1e-3 && row.caused_wait_s > 1);
        assert.equal(shown.most_rank, 1);
        const lines = await pageTable(page, "line-panel");
        assert.ok(lines.every(({label}) => /^culprits\.c:\d+$/.test(label)));
        assert.ok(Math.abs(sum(lines, "time_ns") - row.time_ns) < 100);
        assert.deepEqual((await pageTable(page, "caller-panel")).map(({label}) => label).sort(),
            ["chemistry", "dynamics"]);
        await page.focus("#routine-plot");
        await page.keyboard.press("ArrowRight");
        assert.match(await page.textContent("#routine .readout"), /^rank 1: Own time [1-9].* s$/);

        await page.click("#site-panel tbody button");
        assert.match(await page.textContent("#filter b"), /^barrier /);
        const before = await pageTable(page, "routine-before-table");
        assert.equal(before.sort((a, b) => b.caused_ns - a.caused_ns)[0].label, "pass_time");
        await openView(page, "flame");
        const names = (await frameWidths(page)).map(({name}) => name);
        assert.ok(["dynamics", "chemistry", "MPI_Barrier"].every(name => names.includes(name)));
        await page.fill(".controls input", " ISTRY chem ");
        assert.match(await page.textContent("#flame-matches"), /^1 frame, with [1-9].*% of the run$/);
        await page.focus("#frame-0");
        await page.keyboard.press("ArrowDown");
        assert.match(await page.textContent(".readout"), /^about .*: main$/);
    }),

    unsampled: profile => withPage(profile, {}, async page => {
        assert.match(await clickThrough(page), /has no samples/);
        await openView(page, "flame");
        assert.equal(await page.textContent("main h2"), "MPI time by call path");
        assert.equal((await frameWidths(page))[0].name, "all MPI calls");
    }),

    keyboard: profile => withPage(profile, {}, async page => {
        async function tabTo(selector, key = "Tab") {
            for (let tabs = 0; !await page.locator(`${selector}:focus`).count(); tabs++) {
                assert.ok(tabs < 100, `cannot reach ${selector}`);
                await page.keyboard.press(key);
            }
        }
        await tabTo("#view-matrix");
        await page.keyboard.press("Enter");
        await tabTo("#matrix-plot");
        await page.keyboard.press("ArrowRight");
        await page.keyboard.press("+");
        assert.match(await page.textContent(".readout"), /^From rank 0 to rank 1: [1-9].*B$/);

        await tabTo("#view-sites", "Shift+Tab");
        await page.keyboard.press("Enter");
        await tabTo("th:nth-child(3) button");
        await page.keyboard.press("Enter");
        await tabTo("tbody button");
        await page.keyboard.press("Enter");
        const [first, ...others] = await pageTable(page, "site-table");
        assert.ok(others.every(row => row.calls <= first.calls));
        assert.equal(await page.textContent("#filter b"), first.label);
    }),

    nodes: profile => withPage(profile, {}, async page => {
        const nodeOf = new Map(toolTable(profile, "rank,node").map(row => [row.rank, row.node]));
        const host = label => label.match(/\((.*)\)/)[1];
        const expected = new Map();
        for (const {rank, partner, bytes_sent: bytes} of toolTable(profile, "rank,partner")) {
            const pair = `${nodeOf.get(rank)} ${nodeOf.get(partner)}`;
            if (nodeOf.has(partner) && bytes)
                expected.set(pair, (expected.get(pair) || 0) + bytes);
        }
        assert.ok(expected.has("nodea nodeb"));
        await openView(page, "matrix");
        await page.click("#between-node");
        const pairs = (await pageTable(page, "pair-table"))
            .map(({from, to, value}) => [`${host(from)} ${host(to)}`, value]);
        assert.deepEqual(new Map(pairs), expected);

        await openView(page, "ranks");
        await page.click("#by-node");
        const nodes = (await pageTable(page, "node-table")).map(row => ({...row, node: host(row.name)}));
        assertSameRows(nodes, ["node", "messages_sent", "bytes_sent"], toolTable(profile, "node"));
    }),

    partial: profile => withPage(profile, {}, async page => {
        assert.match(await page.textContent("main .notice"), /rank 1 .*MPI_Abort/i);
        const places = await pageTable(page, "place-table");
        assert.match(places.find(({ranks}) => ranks === "rank 0").description, /MPI_Barrier .*model\.c/);
        await clickThrough(page);
    }),

    names: profile => withPage(profile, {}, async page => {
        const text = await clickThrough(page);
        assert.ok(text.includes('</script><img src=x onerror="alert(1)">\\x1b\\xff'));
        assert.equal(await page.locator("img").count(), 0);
    }),

    ipm: profile => withPage(profile, {}, async page => {
        await checkTraffic(page, profile, []);
        const functions = await pageTable(page, "function-table");
        assert.ok(functions.every(row => row.wait_ns === null));
        assert.equal(functions.find(({call}) => call === "MPI_Finalize").share, null);
        assert.match(await clickThrough(page), /does not record call paths/);
    }),

    large: profile => withPage(profile, {}, async (page, file) => {
        assert.ok(statSync(file).size < 10e6);
        await openView(page, "matrix");
        assert.match(await page.textContent("main"), /Each cell sums 64 . 64 ranks/);
        for (let i = 0; i < 6; i++)
            await page.click("#zoom-in");
        assert.doesNotMatch(await page.textContent("main"), /Each cell sums/);
        const [pair] = await pageTable(page, "pair-table");
        const where = ["--where", `rank=${pair.from.slice(5)}`, "--where", `partner=${pair.to.slice(5)}`];
        assert.equal(pair.value, toolTable(profile, "rank,partner", ...where)[0].bytes_sent);
        await clickThrough(page);
    }),
};

checks[process.argv[2]](process.argv[3]).catch(error => {
    console.error(error);
    process.exitCode = 1;
});
