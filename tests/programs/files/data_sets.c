/* netCDF and HDF5: data_sets write|read|read_hdf5 FILE DEFLATE_LEVEL
 *                  data_sets turns|turns_hdf5 FILE FILE
 * A level below 0 makes a file of the classic format. It prints the seconds that its routine took.
 */
#include "../samples/work.h"

#include <hdf5.h>
#include <netcdf.h>

enum { STEPS = 16, POINTS = 1 << 18 };
static float field[STEPS][POINTS];

ROUTINE void write_history(const char *name, int level) {
    int file, dimensions[2], variable;
    CHECK(!nc_create(name, level < 0 ? NC_CLOBBER : NC_NETCDF4, &file));
    CHECK(!nc_def_dim(file, "time", STEPS, &dimensions[0]));
    CHECK(!nc_def_dim(file, "point", POINTS, &dimensions[1]));
    CHECK(!nc_def_var(file, "ozone", NC_FLOAT, 2, dimensions, &variable));
    CHECK(level <= 0 || !nc_def_var_deflate(file, variable, 0, 1, level));
    CHECK(!nc_enddef(file) && !nc_put_var_float(file, variable, field[0]) && !nc_close(file));
}

ROUTINE void read_ozone(const char *name) {
    int file;
    CHECK(!nc_open(name, NC_NOWRITE, &file) && !nc_get_var_float(file, 0, field[0]));
    CHECK(!nc_close(file));
}

ROUTINE void read_hdf5(const char *name) {
    hid_t file = H5Fopen(name, H5F_ACC_RDONLY, H5P_DEFAULT),
          set = H5Dopen2(file, "ozone", H5P_DEFAULT);
    CHECK(H5Dread(set, H5T_NATIVE_FLOAT, H5S_ALL, H5S_ALL, H5P_DEFAULT, field) >= 0);
    CHECK(H5Dclose(set) >= 0 && H5Fclose(file) >= 0);
}

/* By two routines, which tell the samples of the files apart. */
ROUTINE void read_wind(int file) { CHECK(!nc_get_var_float(file, 0, field[0])); }
ROUTINE void read_rain(int file) { CHECK(!nc_get_var(file, 0, field[0])); }

ROUTINE void take_turns(const char *wind_name, const char *rain_name) {
    int wind, rain;
    CHECK(!nc_set_chunk_cache(0, 1, 1));
    CHECK(!nc_open(wind_name, NC_NOWRITE, &wind) && !nc_open(rain_name, NC_NOWRITE, &rain));
    for (int turn = 0; turn < 4; turn++) {
        read_wind(wind);
        read_rain(rain);
    }
    CHECK(!nc_close(wind) && !nc_close(rain));
}

#define SLAB_READER(routine)                                                                       \
    ROUTINE void routine(hid_t set) {                                                              \
        CHECK(H5Dread(set, H5T_NATIVE_FLOAT, H5S_ALL, H5S_ALL, H5P_DEFAULT, field) >= 0);          \
    }
SLAB_READER(fetch_wind)
SLAB_READER(fetch_rain)

ROUTINE void take_hdf5_turns(char **names) {
    hid_t sets[2];
    for (int i = 0; i < 2; i++)
        sets[i] = H5Dopen2(H5Fopen(names[i], H5F_ACC_RDONLY, H5P_DEFAULT), "ozone", H5P_DEFAULT);
    for (int turn = 0; turn < 4; turn++) {
        fetch_wind(sets[0]);
        fetch_rain(sets[1]);
    }
}

/* Returns the name of the routine that it ran. */
static const char *run(const char *mode, char **arguments) {
    if (!strcmp(mode, "write"))
        return write_history(arguments[0], atoi(arguments[1])), "write_history";
    if (!strcmp(mode, "turns"))
        return take_turns(arguments[0], arguments[1]), "take_turns";
    if (!strcmp(mode, "turns_hdf5"))
        return take_hdf5_turns(arguments), "take_hdf5_turns";
    if (!strcmp(mode, "read"))
        return read_ozone(arguments[0]), "read_ozone";
    return read_hdf5(arguments[0]), "read_hdf5";
}

int main(int argc, char **argv) {
    for (int step = 0; step < STEPS; step++)
        for (int point = 0; point < POINTS; point++)
            field[step][point] = (float)(random() % 1000);
    MPI_Init(&argc, &argv);
    CHECK(access("run begins", F_OK) != 0); /* for a trace of system calls */
    double started = now();
    const char *routine = run(argv[1], argv + 2);
    printf("%s %.6f\n", routine, now() - started);
    CHECK(access("run ends", F_OK) != 0);
    MPI_Finalize();
}
