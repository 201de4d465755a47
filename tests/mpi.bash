# Chooses the MPI that tests use, and sets it up for more ranks than cores.
#
#   TEST_MPI      openmpi (the default) or mpich for Debian's, or the directory of any other MPI
#   TEST_MPICC, TEST_MPICXX, TEST_MPIFC, TEST_MPIEXEC    each replaces one of its commands
#   TEST_FC       for a conda MPI, a gfortran that can read its module files
#
# Sets MPI_KIND (openmpi, mpich or intel), MPICC, MPICXX, MPIFC and the array MPIEXEC.
# shellcheck shell=bash disable=SC2034

# Debian's plain names follow whichever MPI was installed last, so prefer the suffixed ones.
mpi_command() {
    local mpi=${TEST_MPI:-openmpi}
    case $mpi in
    */*) echo "$mpi/bin/$1" ;;
    openmpi) command -v "$1.openmpi" || echo "$1" ;;
    *) echo "$1.$mpi" ;;
    esac
}

MPICC=${TEST_MPICC:-$(mpi_command mpicc)}
MPICXX=${TEST_MPICXX:-$(mpi_command mpicxx)}
MPIFC=${TEST_MPIFC:-$(mpi_command mpifort)}
MPIEXEC=("${TEST_MPIEXEC:-$(mpi_command mpiexec)}")

# Bats reads this file again for each test; the launcher is asked only the first time.
if [[ ${MPI_KIND_OF:-} != "${MPIEXEC[0]}" ]]; then
    case $(LD_PRELOAD='' "${MPIEXEC[0]}" --version 2>&1) in
    *Intel\(R\)\ MPI*) MPI_KIND=intel ;;
    *HYDRA*) MPI_KIND=mpich ;;
    *) MPI_KIND=openmpi ;;
    esac
    export MPI_KIND MPI_KIND_OF=${MPIEXEC[0]}
fi

# The wrappers of a conda MPI name compilers that need not be installed.
if [[ -d ${TEST_MPI:-}/conda-meta ]]; then
    export {OMPI,MPICH}_CC=gcc {OMPI,MPICH}_CXX=g++ {OMPI,MPICH}_FC="${TEST_FC:-gfortran}"
fi

export OMP_NUM_THREADS=1
case $MPI_KIND in
openmpi)
    export OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1 OMPI_MCA_mpi_yield_when_idle=1
    # Probing for fabrics that a test machine lacks, and for devices, would take most of a short run.
    export OMPI_MCA_pml=${OMPI_MCA_pml:-ob1} HWLOC_PLUGINS_PATH=/nonexistent
    MPIEXEC+=(--oversubscribe --bind-to none)
    ;;
intel)
    export I_MPI_FABRICS=shm I_MPI_PIN=0 I_MPI_WAIT_MODE=1
    MPIEXEC+=(-bootstrap fork -hosts 127.0.0.1)
    ;;
esac
