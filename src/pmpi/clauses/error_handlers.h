/* The program's error handlers run inside one of ours, which tells the open call of the error.
 * MPICH, from 4.3 on, reports success once a handler has returned. */
#ifndef MPIPROF_CLAUSES_ERROR_HANDLERS_H
#define MPIPROF_CLAUSES_ERROR_HANDLERS_H

#include "pmpi/real.h"
#include "record/nesting.h"

/* The standard passes the address of the code. MPICH's own form, which its Fortran and C++ bindings
 * use, passes the value. */
typedef enum { CODE_BY_ADDRESS, CODE_BY_VALUE } CodePassing;

/* Gives the function that MPI is to call in its place. */
CALLBACK handler_watched(CALLBACK handler, CodePassing passing);

#define nested_handles_errors(handler) ((handler) = handler_watched(handler, CODE_BY_ADDRESS))
#define nested_handles_codes(handler) ((handler) = handler_watched(handler, CODE_BY_VALUE))
#define before_handles_errors(call, handler) nested_handles_errors(handler)
#define before_handles_codes(call, handler) nested_handles_codes(handler)

/* Open MPI's Fortran bindings create a handler without its C functions, so that one is seen only
 * when it is put to use. */
INLINE void expect_handler(MPI_Errhandler handler, bool of_files) {
    if (IS_OPEN_MPI && handler != MPI_ERRORS_RETURN)
        nesting_expect_unwatched_handlers(of_files);
}
#define nested_sets_handler(handler) expect_handler(handler, false)
#define nested_sets_file_handler(handler) expect_handler(handler, true)
#define before_sets_handler(call, handler) nested_sets_handler(handler)
#define before_sets_file_handler(call, handler) nested_sets_file_handler(handler)

#endif
