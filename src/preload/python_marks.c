/* The marks of include/mpiprof.py as built-in functions, which cost a fraction of a call through
 * ctypes. They use only CPython's stable interface, and the module hands its functions in, so the
 * build needs no headers of Python's. The exported name and both structs hold in every release. */
#include "../include/mpiprof.h"
#include "base/base.h"

#include <sys/types.h>

typedef struct PyObject PyObject;

typedef struct {
    const char *(*as_utf8)(PyObject *text, ssize_t *bytes);
    void (*add_reference)(PyObject *object);
    void (*clear_error)(void);
    PyObject *(*call)(PyObject *function, PyObject *const *arguments, size_t count,
                      PyObject *keywords);
    PyObject *none;
} PythonFunctions;

typedef struct {
    const char *name;
    PyObject *(*call)(PyObject *self, PyObject *const *arguments, ssize_t count,
                      PyObject *keywords);
    int flags;
    const char *documentation;
} PyMethodDef;

enum { METH_KEYWORDS = 0x2, METH_FASTCALL = 0x80 };

MpiprofMark mpiprof_mark;

static PythonFunctions python;

/* `in_python` is the same mark as the module has it. It deals with all but one well-formed name. */
static PyObject *mark(int action, PyObject *in_python, PyObject *const *arguments, ssize_t count,
                      PyObject *keywords) {
    ssize_t bytes;
    const char *name = count == 1 && !keywords ? python.as_utf8(arguments[0], &bytes) : NULL;
    if (UNLIKELY(!name)) {
        python.clear_error();
        return python.call(in_python, arguments, (size_t)count, keywords);
    }
    mpiprof_mark(action, name, (uint64_t)bytes);
    python.add_reference(python.none);
    return python.none;
}

#define MARKS(each)                                                                                \
    each(begin, MPIPROF_BEGIN) each(end, MPIPROF_END) each(suspend, MPIPROF_SUSPEND)               \
        each(resume, MPIPROF_RESUME)

#define AS_FUNCTION(name, action)                                                                  \
    static PyObject *name(PyObject *self, PyObject *const *arguments, ssize_t count,               \
                          PyObject *keywords) {                                                    \
        return mark(action, self, arguments, count, keywords);                                     \
    }
MARKS(AS_FUNCTION)

#define AS_METHOD(name, action) [action] = {#name, name, METH_FASTCALL | METH_KEYWORDS, NULL},

/* NULL for an action that has no such function. */
EXPORT PyMethodDef *mpiprof_python_mark(int action, const PythonFunctions *functions) {
    static PyMethodDef methods[] = {MARKS(AS_METHOD)};
    python = *functions;
    return (size_t)action < LENGTH(methods) ? &methods[action] : NULL;
}
