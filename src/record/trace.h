/* The opt-in trace: each thread's first calls and regions, one by one. */
#ifndef MPIPROF_TRACE_H
#define MPIPROF_TRACE_H

#include "record/recorder.h"

void trace_open(Recorder *own);

/* The bytes that MPIPROF_TRACE adds to the memory cap. */
size_t trace_allowance(void);

void trace_add(Recorder *own, Ref subject, Ticks started, Ticks time, uint64_t bytes,
               int32_t partner);

#endif
