#include "cli/table_hardware.h"

#include "cli/sheet.h"
#include "report/model/scan.h"
#include "report/views/print/binding.h"
#include "report/views/print/counters.h"

#include <stdlib.h>

typedef struct {
    Sheet sheet;
    CounterColumns columns;
    VEC(CounterSum) sums; /* by row, and then by counter */
} CounterTable;

static void add_counts(void *context, RankDetail *detail) {
    CounterTable *table = context;
    size_t counters = table->sheet.profile->counters.count;
    VEC_EACH (count, detail->counts) {
        Id row = sheet_row(&table->sheet, detail->rank, count->region);
        if (row == NO_ID)
            continue;
        VEC_GROW(table->sums, ((size_t)row + 1) * counters);
        CounterSum more = counter_sum_of(count);
        counter_sum_add(&table->sums.items[row * counters + count->counter], &more);
    }
}

static Figure count_at(void *context, Id row, size_t column) {
    const CounterTable *table = context;
    return counter_figure(&table->columns, &table->columns.all.items[column],
                          &table->sums.items[row * table->sheet.profile->counters.count]);
}

int table_of_counters(const Arguments *arguments) {
    CounterTable table = {0};
    sheet_open(&table.sheet, arguments, true);
    Profile *profile = table.sheet.profile;
    if (!profile->counters.count)
        cli_warn("%s has no counters; MPIPROF_COUNTERS chooses them for a job", profile->location);
    else if (counts_include_mpi(profile))
        cli_warn("this log's counts include those in MPI");
    table.columns = counter_columns(profile, SHOWS_ALL);
    table.columns.in_full = true;
    VEC_EACH (column, table.columns.all)
        sheet_add_column(&table.sheet, column->name, column->aspect != SHOWS_COUNTED);
    sheet_choose_columns(&table.sheet);
    cli_check(profile, profile_scan(profile, add_counts, &table));
    sheet_print(&table.sheet, count_at, &table);
    free(table.columns.all.items);
    free(table.sums.items);
    sheet_close(&table.sheet);
    return EXIT_SUCCESS;
}

/* Ranks of one node. */
typedef struct {
    Id node;
    uint32_t ranks, threads;
    CpuSet cpus;
} Seats;

typedef struct {
    Sheet sheet;
    Binding binding;
    VEC(Seats) rows;
} BindingTable;

static const struct {
    const char *name, *help;
} binding_columns[] = {
    {"ranks", "number of ranks"},
    {"threads", "their threads that do work"},
    {"cores", "the cores on which those may run"},
    {"cpus", "the same, as a list of hardware threads"},
    {"given_cores", "the cores that the job was given on the node"},
    {"node_cores", "all of the node's cores"},
    {"crowding", "what the node lacks: none, threads, overlap, siblings, node or quota"},
};

static Figure binding_at(void *context, Id row, size_t column) {
    const BindingTable *table = context;
    const Seats *seats = &table->rows.items[row];
    const NodeBinding *node = &table->binding.nodes.items[seats->node];
    char list[CPU_LIST_BYTES];
    cpu_set_list(&seats->cpus, list);
    const Figure figures[LENGTH(binding_columns)] = {
        as_count(seats->ranks),
        known_if(seats->threads, as_count(seats->threads)),
        known_if(*list, as_count(cores_among(node->machine, &seats->cpus))),
        known_if(*list, as_text(profile_text(table->sheet.profile, list))),
        known_if(node->machine, as_count(node->shape.given_cores)),
        known_if(node->machine, as_count(node->shape.node_cores)),
        known_if(is_crowding_known(&node->shape), as_text(crowding_names[node->shape.crowding]))};
    return figures[column];
}

static void add_seat(BindingTable *table, int32_t number, const Rank *rank) {
    Id row = rank->state == RANK_MISSING ? NO_ID : sheet_row(&table->sheet, number, NO_ID);
    if (row == NO_ID)
        return;
    VEC_GROW(table->rows, (size_t)row + 1);
    Seats *seats = &table->rows.items[row];
    CpuSet cpus = cpu_set_of_list(rank->cpus);
    seats->node = rank->node;
    seats->ranks++;
    seats->threads += rank->busy_threads;
    cpu_set_join(&seats->cpus, &cpus);
}

int table_of_binding(const Arguments *arguments) {
    BindingTable table = {0};
    sheet_open(&table.sheet, arguments, false);
    const Profile *profile = table.sheet.profile;
    for (size_t i = 0; i < LENGTH(binding_columns); i++)
        sheet_add_column(&table.sheet, binding_columns[i].name, true);
    sheet_choose_columns(&table.sheet);
    table.binding = binding_of(profile);
    for (size_t rank = 0; rank < profile->ranks.count; rank++)
        add_seat(&table, (int32_t)rank, &profile->ranks.items[rank]);
    sheet_print(&table.sheet, binding_at, &table);
    binding_free(&table.binding);
    free(table.rows.items);
    sheet_close(&table.sheet);
    return EXIT_SUCCESS;
}

void list_hardware_keys_and_columns(void) {
    puts("\nWith --of counters, the keys are rank, node and region. For each counter NAME:");
    printf("  %-19s %s\n", "NAME", "its count outside MPI; in text, ~ marks an estimate");
    printf("  %-19s %s\n", "NAME_mpi", "its count in MPI");
    printf("  %-19s %s\n", "NAME_counted_percent",
           "below 100 if it was multiplexed, and is scaled");
    printf("  %-19s %s\n", "ipc, ipc_mpi", "instructions per cycle");
    puts("\nWith --of binding, the keys are rank and node, and the columns are:");
    for (size_t i = 0; i < LENGTH(binding_columns); i++)
        printf("  %-19s %s\n", binding_columns[i].name, binding_columns[i].help);
}
