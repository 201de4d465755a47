/* The page of `mpiprof jobs`. */
/* global data, records, el, card, hint, figureTiles, table, searchTable, show, plural, columnChart, Viewport,
   indexTicks, startPage, redraw, shown, keepInAddress, button, COUNT, PERCENT, RATIO */

const HOURS = {steps: [{name: "", size: 1}], basis: "core-hours"};
const DAY_MS = 86400e3, MOST_DAY_COLUMNS = 400;
const LOSSES = [
    {key: "wait", name: "Waiting", colour: "waiting"},
    {key: "io", name: "I/O", colour: "transfer"},
    {key: "idle", name: "Idle threads", colour: "other"},
];
const KEY_NAMES = {
    program: "Program", user: "User", account: "Account", partition: "Partition", node: "Node", date: "Day",
    job: "Profile", job_id: "Job id", job_name: "Job name",
};

function fraction(percent) {
    return percent === null ? null : percent / 100;
}

function usageOf(packed) {
    const keys = packed.fields.filter(field => field in KEY_NAMES);
    const rows = records(packed).map(row => ({
        ...row, share: fraction(row.percent), efficiency: fraction(row.efficiency_percent),
        ...Object.fromEntries(keys.map(key => [key, row[key] ?? "(absent)"])),
    }));
    return {keys, rows};
}

const [programs, users, accounts, partitions, nodes, days, jobs, asked] = data.tables.map(usageOf);

/* The view of jobs may be narrowed to one value of each of its keys. */
const narrowing = {};
for (const key of jobs.keys.slice(1)) {
    narrowing[key] = null;
    keepInAddress(key, narrowing, key, [...new Set(jobs.rows.map(row => row[key]))]);
}

function jobsLink(key, value) {
    function click() {
        for (const other in narrowing)
            narrowing[other] = other === key ? value : null;
        searchTable("job-table", "");
        shown.view = "jobs";
        redraw();
        window.scrollTo(0, 0);
    }
    return el("button", {class: "link", type: "button", title: "Show these jobs", click}, value);
}

function keyColumn(key) {
    return {key, label: KEY_NAMES[key], draw: key in narrowing ? row => jobsLink(key, row[key]) : undefined};
}

function usageTable(id, {keys, rows}, pageRows) {
    const isOfJobs = keys.includes("job");
    const profile = row => [row.job, row.partial && [" ", el("small", {class: "stake"}, "partial")]];
    return table({
        id, rows, pageRows, sort: "core_hours", noun: isOfJobs ? "job" : keys.length > 1 ? "row" : keys[0],
        columns: [
            ...keys.map(key => key === "job" ? {key, label: KEY_NAMES.job, draw: profile} : keyColumn(key)),
            ...(isOfJobs ? [] : [{key: "jobs", label: "Jobs", unit: COUNT}]),
            {key: "core_hours", label: "Held", unit: HOURS},
            ...(isOfJobs ? [] : [{key: "share", label: "Share", unit: PERCENT}]),
            {key: "efficiency", label: "Efficiency", unit: PERCENT},
            ...LOSSES.map(({key, name}) => ({key: `${key}_core_hours`, label: name, unit: HOURS})),
        ],
    });
}

function totalFigures() {
    const {total} = data;
    return figureTiles([
        ["Jobs", show(COUNT, total.jobs), plural(programs.rows.length, "program")],
        ["Core-hours", show(HOURS, total.core_hours), "cores held, times wall time"],
        ["Efficiency", show(PERCENT, fraction(total.efficiency_percent)), "weighted by core-hours"],
        ...LOSSES.map(({key, name}) => [name, show(PERCENT, fraction(total[`${key}_percent`])),
            total[`${key}_percent`] === null ? "not recorded" :
                `${show(HOURS, total[`${key}_core_hours`])} core-hours, estimated`]),
    ]);
}

function dayChart() {
    const first = Date.parse(data.total.first_date);
    const x = new Viewport((Date.parse(data.total.last_date) - first) / DAY_MS + 1, MOST_DAY_COLUMNS);
    const dayName = day => new Date(first + day * DAY_MS).toISOString().slice(0, 10);
    const lost = row => LOSSES.reduce((sum, {key}) => sum + row[`${key}_core_hours`], 0);
    const seriesOf = (name, colour, value) => {
        const values = Array(x.slots).fill(0);
        for (const row of days.rows.filter(({date}) => Date.parse(date)))
            values[x.slotOf((Date.parse(row.date) - first) / DAY_MS)] += value(row);
        return {name, colour, values};
    };
    return columnChart({
        id: "day-chart", title: "Core-hours", unit: HOURS, x, height: 190,
        series: [seriesOf("The rest", "compute", row => row.core_hours - lost(row)),
            ...LOSSES.map(({key, name, colour}) => seriesOf(name, colour, row => row[`${key}_core_hours`]))],
        xTitle: "Day of the start (UTC)", xTicks: pixels => indexTicks(0, x.room, pixels * 0.6, dayName),
        slotName: slot =>
            [...new Set([x.itemsOf(slot)[0], x.itemsOf(slot)[1] - 1])].map(dayName).join(" to "),
    });
}

function claims(title, name, noun, none, sort, columns) {
    const rows = records(data[name]).map(row =>
        ({...row, program: row.program ?? "(absent)", routine: row.routine ?? ""}));
    return card(title, rows.length ? table({id: `${name}-table`, noun, rows, sort, columns, pageRows: 10}) :
        el("p", {}, none));
}

function claimCards() {
    const counts = label => [{key: "jobs", label, unit: COUNT}, {key: "of_jobs", label: "Of", unit: COUNT}];
    return [
        claims("Findings that recur", "findings", "finding", "No finding is in two runs of one program.",
            "gain_core_hours", [
                keyColumn("program"), {key: "finding", label: "Finding"}, {key: "routine", label: "Routine"},
                ...counts("In jobs"), {key: "gain_core_hours", label: "To gain", unit: HOURS},
                {key: "example", label: "Largest in"}]),
        claims("Nodes that are slow across unrelated jobs", "slow_nodes", "node",
            "These jobs show no node to be slow.", "slowdown", [
                {key: "node", label: "Node"}, {key: "slowdown", label: "Slowdown", unit: RATIO},
                ...counts("In jobs"), {key: "programs", label: "Programs", unit: COUNT},
                {key: "example", label: "Slowest in"}]),
        claims("Runs that stand out from the others of their program and size", "outliers", "run",
            "None stands out. It takes five finished runs of one program and size to tell.",
            "excess_core_hours", [
                {key: "job", label: "Profile"}, keyColumn("program"), {key: "text", label: "How"},
                {key: "peers", label: "Others", unit: COUNT},
                {key: "excess_core_hours", label: "Excess", unit: HOURS}]),
    ];
}

function surveyOverview() {
    return [
        card("All jobs", totalFigures(), data.notes.map(note => hint(note))),
        data.total.first_date !== data.total.last_date && card("By day", dayChart()),
        card("By program", usageTable("top-program-table", programs, 10)),
        claimCards(),
        data.unread.length && card("Not read", el("pre", {}, data.unread.join("\n"))),
    ].flat();
}

function jobsView() {
    const chosen = Object.keys(narrowing).filter(key => narrowing[key] !== null);
    const rows = jobs.rows.filter(row => chosen.every(key => row[key] === narrowing[key]));
    const keys = jobs.keys.filter(key => jobs.rows.some(row => row[key] !== "(absent)"));
    const widen = () => chosen.forEach(key => narrowing[key] = null);
    return card(["Jobs", ...chosen.map(key => `, ${KEY_NAMES[key].toLowerCase()} ${narrowing[key]}`)],
        chosen.length && button("all-jobs", "Show all jobs", widen),
        usageTable("job-table", {keys, rows}),
        hint("mpiprof report and mpiprof html take any of these profiles."));
}

function usageView(id, name, usage) {
    return {id, name, draw: () => card(name, usageTable(`${id}-table`, usage))};
}

startPage({
    name: plural(data.total.jobs ?? 0, "job"),
    size: [...new Set([data.total.first_date, data.total.last_date])].join(" to "),
    views: [
        {id: "overview", name: "Overview", draw: surveyOverview},
        usageView("programs", "Programs", programs),
        usageView("users", "Users", users),
        usageView("accounts", "Accounts", accounts),
        usageView("partitions", "Partitions", partitions),
        usageView("nodes", "Nodes", nodes),
        {id: "jobs", name: "Jobs", draw: jobsView},
        ...(asked ? [usageView("table", `By ${asked.keys.join(" and ")}`, asked)] : []),
    ],
});
