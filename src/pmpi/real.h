/* The MPI library, as the back end sees it. The back end is not linked with MPI, which may have
 * been loaded late and with local scope, so all of it is reached through pointers. What differs
 * between the families of MPI is in this file. */
#ifndef MPIPROF_REAL_H
#define MPIPROF_REAL_H

#include "record/recorder.h"

#include <mpi.h>

#ifdef OPEN_MPI
#define IS_OPEN_MPI true
#else
#define IS_OPEN_MPI false
#endif

/* Wrappers are built for all of wrappers.def, so that a newer MPI of the family is covered. */
#ifndef MPI_SESSION_NULL
typedef MPI_Comm MPI_Session;
#endif
typedef void (*CALLBACK)(void);

#define AS_TYPE(name, kind, traits, parameters)                                                    \
    typedef int type_of_##name parameters;                                                         \
    __attribute__((visibility("hidden"))) type_of_##name wrap_##name;
MPI_FUNCTIONS(AS_TYPE)

extern HIDDEN void *real_functions[FUNCTION_COUNT];
#define REAL(name) ((type_of_##name *)real_functions[FUNCTION_##name])

#define HANDLE(handle) (sizeof(handle) == 4 ? (Handle)(uint32_t)(Handle)(handle) : (Handle)(handle))

_Static_assert(sizeof(MPI_Status) <= sizeof(StatusRoom), "a status must fit the recorder's room");

#if defined(OPEN_MPI)

/* Open MPI's predefined handles are the addresses of its variables. */
#define PREDEFINED_OBJECTS(each)                                                                   \
    each(ompi_mpi_comm_world) each(ompi_mpi_comm_self) each(ompi_mpi_comm_null)                    \
        each(ompi_mpi_datatype_null) each(ompi_mpi_byte) each(ompi_mpi_op_no_op)                   \
            each(ompi_request_null) each(ompi_mpi_errors_return) each(ompi_mpi_info_null)          \
                each(ompi_mpi_int) each(ompi_mpi_op_max)
#undef OMPI_PREDEFINED_GLOBAL
#define OMPI_PREDEFINED_GLOBAL(type, object) ((type)predefined.object)
#define AS_POINTER(object) void *object;
extern HIDDEN struct Predefined { PREDEFINED_OBJECTS(AS_POINTER) } predefined;

INLINE uint64_t status_bytes(const MPI_Status *status) { return status->_ucount; }
INLINE bool status_cancelled(const MPI_Status *status) { return status->_cancelled; }

#define ISENDRECV_HAS_STATUS true
#define HANDLERS_HIDE_ERRORS false
#define PERSISTENT_ERRORS_GET_LOST false

#elif defined(MPI_ABI_VERSION) && !defined(MPICH)

/* The standard ABI leaves the rest of a status to each library. */
INLINE uint64_t status_bytes(const MPI_Status *status) {
    MPI_Count bytes = 0;
    REAL(MPI_Get_count_c)(status, MPI_BYTE, &bytes);
    return (uint64_t)bytes;
}

INLINE bool status_cancelled(const MPI_Status *status) {
    int cancelled = 0;
    REAL(MPI_Test_cancelled)(status, &cancelled);
    return cancelled;
}

#else /* the MPICH family */

INLINE uint64_t status_bytes(const MPI_Status *status) {
    return (uint64_t)((uint32_t)status->count_hi_and_cancelled >> 1) << 32 |
           (uint32_t)status->count_lo;
}

INLINE bool status_cancelled(const MPI_Status *status) {
    return status->count_hi_and_cancelled & 1;
}

#endif

/* MPICH, up to 5.0 at least, gives an MPI_Isendrecv the status of some earlier request. */
#ifndef ISENDRECV_HAS_STATUS
#define ISENDRECV_HAS_STATUS false
#endif

/* From 4.3 on, it reports success once an error handler of the program's has returned. */
#ifndef HANDLERS_HIDE_ERRORS
#define HANDLERS_HIDE_ERRORS true
#endif

/* See find_unmarked_failure(). */
#ifndef PERSISTENT_ERRORS_GET_LOST
#define PERSISTENT_ERRORS_GET_LOST true
#endif

bool real_open(const Front *front);

#endif
