/* Checks the page of `mpiprof jobs`: node jobs.js CHECK DIRECTORY */
const assert = require("node:assert/strict");
const {execFileSync} = require("node:child_process");
const {toolRows, withFile, openView, pageTable, clickThrough} = require("./report.js");

const [check, directory] = process.argv.slice(2);

async function assertUsage(page, id, key, ...options) {
    const rows = await pageTable(page, id);
    const expected = toolRows("jobs", directory, "--of", "usage", "--by", key, ...options);
    assert.deepEqual(rows.map(row => row[key].replace(/ partial$/, "")).sort(),
        expected.map(row => row[key] ?? "(absent)").sort());
    for (const column of ["core_hours", "wait_core_hours", "io_core_hours", "idle_core_hours"]) {
        const sum = all => all.reduce((total, row) => total + row[column], 0);
        assert.ok(Math.abs(sum(rows) - sum(expected)) < 1e-6, `${column} by ${key}`);
    }
}

const CHECKS = {
    async figures(page) {
        for (const key of ["program", "user", "account", "node"]) {
            await openView(page, `${key}s`);
            await assertUsage(page, `${key}s-table`, key);
        }
        assert.match(await clickThrough(page), /<img src=x/);
    },

    async claims(page) {
        assert.deepEqual((await pageTable(page, "slow_nodes-table")).map(({node}) => node), ["n21"]);
        assert.match((await pageTable(page, "outliers-table")).map(({text}) => text).join(), /mostly I\/O/);
        const findings = await pageTable(page, "findings-table");
        assert.ok(findings.some(({program, routine}) => program === "gchp" && routine === "chemistry"));
    },

    async narrowing(page) {
        await page.locator("#top-program-table").getByText("nemo").click();
        await page.reload();
        await assertUsage(page, "job-table", "job", "--where", "program=nemo");
        await page.click("#all-jobs");
        await assertUsage(page, "job-table", "job");
    },

    views: clickThrough,
};

execFileSync("mpiprof", ["jobs", directory, "-o", "jobs.html"]);
withFile("jobs.html", {}, CHECKS[check]);
