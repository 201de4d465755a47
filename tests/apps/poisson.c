/* Solves Poisson's equation with PETSc, whose halo exchange uses persistent requests. */
#include <petscdmda.h>
#include <petscksp.h>

#ifndef SIDE
#define SIDE 64
#endif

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

static PetscErrorCode report_logging(void) {
    PetscBool wanted, active;
    PetscFunctionBeginUser;
    PetscCall(PetscOptionsHasName(NULL, NULL, "-begin_logging", &wanted));
    if (wanted)
        PetscCall(PetscLogDefaultBegin());
    PetscCall(PetscLogIsActive(&active));
    PetscCall(PetscPrintf(PETSC_COMM_WORLD, "logging is %s\n", active ? "on" : "off"));
    PetscFunctionReturn(0);
}

int main(int argc, char **argv) {
    DM grid;
    Mat matrix;
    Vec field, with_halo;
    KSP solver;
    PetscLogStage assembly, solution;
    PetscCall(PetscInitialize(&argc, &argv, NULL, NULL));
    PetscCall(report_logging());
    PetscCall(PetscLogStageRegister("Assembly", &assembly));
    PetscCall(PetscLogStageRegister("Solution", &solution));
    PetscCall(PetscLogStagePush(assembly));
    PetscCall(DMDACreate2d(PETSC_COMM_WORLD, DM_BOUNDARY_NONE, DM_BOUNDARY_NONE, DMDA_STENCIL_STAR,
                           SIDE, SIDE, PETSC_DECIDE, PETSC_DECIDE, 1, 1, NULL, NULL, &grid));
    PetscCall(DMSetUp(grid));
    PetscCall(DMCreateMatrix(grid, &matrix));
    PetscCall(fill_laplacian(grid, matrix));
    PetscCall(DMCreateGlobalVector(grid, &field));
    PetscCall(VecSet(field, 1));
    PetscCall(DMCreateLocalVector(grid, &with_halo));
    PetscCall(DMGlobalToLocal(grid, field, INSERT_VALUES, with_halo));
    PetscCall(VecDestroy(&with_halo));
    PetscCall(PetscLogStagePop());
    PetscCall(PetscLogStagePush(solution));
    PetscCall(KSPCreate(PETSC_COMM_WORLD, &solver));
    PetscCall(KSPSetOperators(solver, matrix, matrix));
    PetscCall(KSPSetFromOptions(solver));
    PetscCall(KSPSolve(solver, field, field));
    PetscCall(PetscLogStagePop());
    PetscCall(KSPDestroy(&solver));
    PetscCall(VecDestroy(&field));
    PetscCall(MatDestroy(&matrix));
    PetscCall(DMDestroy(&grid));
    return PetscFinalize();
}
