/* Each rank writes its 10,000 doubles through PnetCDF, collectively.
 * test-flags: -fno-inline -fno-optimize-sibling-calls */
#include <pnetcdf.h>

enum { CELLS = 10000 };

static int dataset, variable, errors;

void open_history(void) {
    int ranks, dimensions[2];
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    errors |= ncmpi_create(MPI_COMM_WORLD, "history.nc", NC_CLOBBER, MPI_INFO_NULL, &dataset);
    errors |= ncmpi_def_dim(dataset, "rank", ranks, &dimensions[0]);
    errors |= ncmpi_def_dim(dataset, "cell", CELLS, &dimensions[1]);
    errors |= ncmpi_def_var(dataset, "salinity", NC_DOUBLE, 2, dimensions, &variable);
    errors |= ncmpi_enddef(dataset);
}

void write_record(void) {
    static double row[CELLS];
    int rank;
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    errors |= ncmpi_put_vara_double_all(dataset, variable, (MPI_Offset[]){rank, 0},
                                        (MPI_Offset[]){1, CELLS}, row);
}

void close_history(void) { errors |= ncmpi_close(dataset); }

int main(int argc, char **argv) {
    MPI_Init(&argc, &argv);
    open_history();
    write_record();
    close_history();
    MPI_Finalize();
    return errors != 0;
}
