/* What was run, where, and with which settings. */
/* global data, records, card, definitions, el, show, COUNT, PERCENT, TIME */
/* exported detailsView */

const MOST_NAMED_NODES = 64;

function nodeList() {
    const more = data.nodes.length - MOST_NAMED_NODES;
    return data.nodes.slice(0, MOST_NAMED_NODES).join(", ") + (more > 0 ? ` and ${more} more` : "");
}

function detailsView() {
    const {run} = data;
    const facts = [
        ...records(run.commands).map(({command}) => ["Command", command]),
        run.user && ["User", run.user],
        run.account && ["Account", run.account],
        run.partition && ["Partition", run.partition],
        run.job_id && ["Job id", run.job_id],
        run.job_name && ["Job name", run.job_name],
        ["Started", new Date(run.started_at_ms).toUTCString()],
        ["Ranks", show(COUNT, data.groups.rank.total)],
        ["Nodes", nodeList()],
        ["MPI library", run.mpi_library || "not recorded"],
        ["Recorded by", run.producer],
        ["Longest MPI_Init", show(TIME, run.init_ns)],
        ["Longest run time after it", show(TIME, run.run_ns)],
        run.paused_ns && ["Most time paused on a rank", show(TIME, run.paused_ns)],
        ["MPI calls", show(COUNT, run.calls)],
        run.overflow_calls && ["Calls with no site, past the memory cap", show(COUNT, run.overflow_calls)],
        ["Load balance", show(PERCENT, run.load_balance)],
        ["Communication efficiency", show(PERCENT, run.communication_efficiency)],
        ["Parallel efficiency", show(PERCENT, run.parallel_efficiency)],
        ["Profiler's cost, mean per rank (estimated)", show(TIME, run.cost_ns)],
    ];
    return [
        card("Run details", definitions(facts.filter(Boolean))),
        run.settings.length && card("Settings", el("pre", {}, run.settings.join("\n"))),
        run.notes.length && card("Notes", run.notes.map(note => el("p", {}, note))),
    ];
}
