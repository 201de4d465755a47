/* Gives samples their work on files, and the file. */
#ifndef MPIPROF_SAMPLES_ON_FILES_H
#define MPIPROF_SAMPLES_ON_FILES_H

#include "record/files/system_calls.h"
#include "record/samples/stretch.h"

/* For the thread's signal handler, once the context has been walked. */
void on_files_running(SampledThread *thread, const ucontext_t *context, Sample *sample);

/* For the watcher. What it finds means nothing if the thread has run meanwhile, so it is kept only
 * by the second call, which returns the value for ImageSampleKey.file. */
FileWork on_files_look(pid_t id, const SystemCall *call, Walk *walk);
Ref on_files_keep(SampledThread *thread, FileWork work);

#endif
