/* Each rank writes its row of 100,000 doubles to field.h5, collectively, through MPI-IO. */
#include <hdf5.h>
#include <mpi.h>

enum { COLUMNS = 100000 };

int main(int argc, char **argv) {
    static double row[COLUMNS];
    int rank, ranks;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    for (int i = 0; i < COLUMNS; i++)
        row[i] = rank + 1e-6 * i;

    hid_t access = H5Pcreate(H5P_FILE_ACCESS), transfer = H5Pcreate(H5P_DATASET_XFER);
    H5Pset_fapl_mpio(access, MPI_COMM_WORLD, MPI_INFO_NULL);
    H5Pset_dxpl_mpio(transfer, H5FD_MPIO_COLLECTIVE);
    const hsize_t whole[] = {ranks, COLUMNS}, start[] = {rank, 0}, part[] = {1, COLUMNS};
    hid_t file = H5Fcreate("field.h5", H5F_ACC_TRUNC, H5P_DEFAULT, access);
    hid_t on_disk = H5Screate_simple(2, whole, NULL), in_memory = H5Screate_simple(2, part, NULL);
    hid_t field = H5Dcreate2(file, "field", H5T_NATIVE_DOUBLE, on_disk, H5P_DEFAULT, H5P_DEFAULT,
                             H5P_DEFAULT);
    H5Sselect_hyperslab(on_disk, H5S_SELECT_SET, start, NULL, part, NULL);
    int failed = H5Dwrite(field, H5T_NATIVE_DOUBLE, in_memory, on_disk, transfer, row) < 0;
    H5Dclose(field);
    H5Fclose(file);
    MPI_Finalize();
    return failed;
}
