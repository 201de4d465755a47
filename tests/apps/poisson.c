/* Solves Poisson's equation with PETSc, whose halo exchange uses persistent requests. */
#include <petscdmda.h>
#include <petscksp.h>

enum { SIDE = 64 };

static PetscErrorCode fill_laplacian(DM grid, Mat matrix) {
    const PetscScalar weights[] = {4, -1, -1, -1, -1};
    DMDALocalInfo mine;
    PetscFunctionBeginUser;
    PetscCall(DMDAGetLocalInfo(grid, &mine));
    for (PetscInt j = mine.ys; j < mine.ys + mine.ym; j++)
        for (PetscInt i = mine.xs; i < mine.xs + mine.xm; i++) {
            const MatStencil points[] = {{.i = i, .j = j},
                                         {.i = i - 1, .j = j},
                                         {.i = i + 1, .j = j},
                                         {.i = i, .j = j - 1},
                                         {.i = i, .j = j + 1}};
            PetscInt used = i == 0 || j == 0 || i == SIDE - 1 || j == SIDE - 1 ? 1 : 5;
            PetscCall(MatSetValuesStencil(matrix, 1, points, used, points, weights, INSERT_VALUES));
        }
    PetscCall(MatAssemblyBegin(matrix, MAT_FINAL_ASSEMBLY));
    PetscCall(MatAssemblyEnd(matrix, MAT_FINAL_ASSEMBLY));
    PetscFunctionReturn(0);
}

int main(int argc, char **argv) {
    DM grid;
    Mat matrix;
    Vec field;
    KSP solver;
    PetscCall(PetscInitialize(&argc, &argv, NULL, NULL));
    PetscCall(DMDACreate2d(PETSC_COMM_WORLD, DM_BOUNDARY_NONE, DM_BOUNDARY_NONE, DMDA_STENCIL_STAR,
                           SIDE, SIDE, PETSC_DECIDE, PETSC_DECIDE, 1, 1, NULL, NULL, &grid));
    PetscCall(DMSetUp(grid));
    PetscCall(DMCreateMatrix(grid, &matrix));
    PetscCall(fill_laplacian(grid, matrix));
    PetscCall(DMCreateGlobalVector(grid, &field));
    PetscCall(VecSet(field, 1));
    PetscCall(KSPCreate(PETSC_COMM_WORLD, &solver));
    PetscCall(KSPSetOperators(solver, matrix, matrix));
    PetscCall(KSPSetFromOptions(solver));
    PetscCall(KSPSolve(solver, field, field));
    PetscCall(KSPDestroy(&solver));
    PetscCall(VecDestroy(&field));
    PetscCall(MatDestroy(&matrix));
    PetscCall(DMDestroy(&grid));
    return PetscFinalize();
}
