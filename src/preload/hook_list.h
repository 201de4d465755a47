/* Functions of other libraries that we stand in for, to adopt their timers, or to add a value to
 * those that PMIx exchanges.
 * each(NAME, LIBRARY, SYMBOL): the back end has hook_NAME(), and adopt_LIBRARY() to prepare it.
 * The symbol SIGN_OF_LIBRARY tells that library from another that uses one of the names. */
#ifndef MPIPROF_HOOK_LIST_H
#define MPIPROF_HOOK_LIST_H

#define SIGN_OF_fiat "gstats_psut_"
#define SIGN_OF_petsc "PetscInitializeNoArguments"
#define SIGN_OF_esmf "c_esmftrace_region_enter_"
#define SIGN_OF_pmix "PMIx_Put"
#define SIGN_OF_pmix3x "OPAL_MCA_PMIX3X_PMIx_Put" /* the copy within Open MPI 4 */

/* clang-format off */
#define HOOKS(each)                                                                                \
    each(pmix_commit, pmix, PMIx_Commit)                                                           \
    each(pmix3x_commit, pmix3x, OPAL_MCA_PMIX3X_PMIx_Commit)                                       \
    each(gstats, fiat, gstats_)                                                                    \
    each(gstats_label, fiat, gstats_label_)                                                        \
    each(stage_register, petsc, PetscLogStageRegister)                                             \
    each(stage_push, petsc, PetscLogStagePush)                                                     \
    each(stage_pop, petsc, PetscLogStagePop)                                                       \
    each(event_register, petsc, PetscLogEventRegister)                                             \
    each(event_mute, petsc, PetscLogEventDeactivatePush)                                           \
    each(event_unmute, petsc, PetscLogEventDeactivatePop)                                          \
    each(log_set, petsc, PetscLogSet)                                                              \
    each(log_is_active, petsc, PetscLogIsActive)                                                   \
    each(phase_enter, esmf, _ZN5ESMCI24TraceEventCompPhaseEnterEPNS_4CompEPNS_6methodEPiS4_)       \
    each(phase_exit, esmf, _ZN5ESMCI23TraceEventCompPhaseExitEPNS_4CompEPNS_6methodEPiS4_)         \
    each(region_enter, esmf,                                                                       \
         _ZN5ESMCI21TraceEventRegionEnterENSt7__cxx1112basic_stringIcSt11char_traitsIcESaIcEEEPi)  \
    each(region_exit, esmf,                                                                        \
         _ZN5ESMCI20TraceEventRegionExitENSt7__cxx1112basic_stringIcSt11char_traitsIcESaIcEEEPi)
/* clang-format on */

#endif
