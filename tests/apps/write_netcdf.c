/* Each rank writes its 10,000 doubles to a netCDF-4 file, collectively.
 * test-flags: -fno-inline -fno-optimize-sibling-calls */
#include <mpi.h>
#include <netcdf.h>
#include <netcdf_par.h>

enum { CELLS = 10000 };

static int file, field, failures;

void open_history(size_t cells) {
    int cell = 0;
    failures |= nc_create_par("history.nc", NC_NETCDF4, MPI_COMM_WORLD, MPI_INFO_NULL, &file);
    failures |= nc_def_dim(file, "cell", cells, &cell);
    failures |= nc_def_var(file, "temperature", NC_DOUBLE, 1, &cell, &field);
    failures |= nc_enddef(file);
    failures |= nc_var_par_access(file, field, NC_COLLECTIVE);
}

void write_record(size_t first) {
    static const double values[CELLS];
    failures |= nc_put_vara_double(file, field, &first, &(size_t){CELLS}, values);
}

void close_history(void) { failures |= nc_close(file); }

int main(int argc, char **argv) {
    int rank, ranks;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    open_history((size_t)ranks * CELLS);
    write_record((size_t)rank * CELLS);
    close_history();
    MPI_Finalize();
    return failures != 0;
}
