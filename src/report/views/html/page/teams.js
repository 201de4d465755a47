/* What OpenMP's threads did. As everywhere in the page, times come in nanoseconds. */
/* global data, records, routineLink, card, hint, show, plural, table, figureTiles, PERCENT, MEAN_TIME */
/* exported teamCard */

function teamTiles(team) {
    const share = ns => show(PERCENT, ns / team.thread_s);
    const efficiency = percent => show(PERCENT, percent === null ? null : percent / 100);
    return [
        ["Useful", share(team.useful_s), "of the threads' time"],
        ["Idle, serial code", share(team.serial_idle_s), "while one thread works"],
        ["Idle in regions", share(team.region_idle_s), "at barriers and locks"],
        ["In or beside MPI", share(team.mpi_s), "while the rank is in MPI"],
        ["OpenMP efficiency", efficiency(team.openmp_percent), "useful over time outside MPI"],
        ["Hybrid efficiency", efficiency(team.hybrid_percent), "MPI's times OpenMP's"],
    ];
}

function teamPartTable(team) {
    const rows = records(team.parts).map((row, id) => ({
        ...row, id, runs: row.serial ? "serial" : "parallel", share: row.time_s / data.run.thread_ns,
        idle: row.idle_s / (row.idle_s + row.useful_s), busiest: row.busiest_percent / 100,
    }));
    const code = row => data.names.includes(row.routine) ?
        routineLink(data.names.indexOf(row.routine), `team-part-${row.id}`, row.code) : row.code;
    return table({
        id: "team-table", noun: "part", rows, pageRows: 5, sort: "gain_s",
        columns: [
            {key: "code", label: "Serial routine or parallel region", draw: code},
            {key: "runs", label: "Runs"},
            {key: "share", label: "Of run", unit: PERCENT},
            {key: "idle", label: "Threads idle", unit: PERCENT},
            {key: "busiest", label: "Busiest thread", unit: PERCENT, help: "Its part of the work"},
            {key: "gain_s", label: "Could save", unit: MEAN_TIME, help: "If no thread were idle"},
        ],
    });
}

function teamCard() {
    const team = data.openmp;
    const size = team.min_threads === team.max_threads ? "" : `${team.min_threads} to `;
    return card("OpenMP threads", figureTiles(teamTiles(team)),
        hint(`${size}${plural(team.max_threads, "thread")} on ${team.ranks > 1 ? "each of " : ""}` +
            `${plural(team.ranks, "rank")}. The shares are estimated from samples, to about ` +
            `${plural(Math.ceil(team.error_percent), "point")}. Threads queued for a core for ` +
            `${show(PERCENT, team.queued_percent / 100)} of their work in regions.`),
        teamPartTable(team));
}
