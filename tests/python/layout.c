/* A library that compares our layout with the headers of the Python that it is built for and loaded
 * into. differences() prints those that it finds, and counts them. */
#define Py_BUILD_CORE_MODULE
#include <Python.h>
#include <frameobject.h>

#include <internal/pycore_interp.h>
#include <internal/pycore_runtime.h>
#if PY_MINOR_VERSION >= 14
#include <internal/pycore_interpframe.h>
#elif PY_MINOR_VERSION >= 11
#include <internal/pycore_frame.h>
#endif

#include "record/python/layouts.h"

static PythonLayout ours;
static int count;

static void compare(const char *name, size_t given, size_t wanted) {
    if (given != wanted)
        printf("%s is %zu, not %zu\n", name, given, wanted);
    count += given != wanted;
}

#define SAME(field, wanted) compare(#field, ours.field, wanted)
#define AT(field, Type, member) SAME(field, offsetof(Type, member))

static void compare_threads(void) {
    AT(runtime.finalizing, _PyRuntimeState, _finalizing);
    AT(runtime.first_interpreter, _PyRuntimeState, interpreters.head);
    AT(interpreter.next, PyInterpreterState, next);
    AT(thread.next, PyThreadState, next);
    AT(thread.handle, PyThreadState, thread_id);
    SAME(has_c_frames, PY_MINOR_VERSION == 11 || PY_MINOR_VERSION == 12);
#if PY_MINOR_VERSION < 11
    AT(interpreter.first_thread, PyInterpreterState, tstate_head);
    AT(thread.frame, PyThreadState, frame);
#else
    AT(interpreter.first_thread, PyInterpreterState, threads.head);
#endif
#if PY_MINOR_VERSION >= 13
    AT(thread.frame, PyThreadState, current_frame);
#elif PY_MINOR_VERSION >= 11
    AT(thread.frame, PyThreadState, cframe);
    AT(frame_in_c_frame, _PyCFrame, current_frame);
#endif
}

static void compare_frames(void) {
#if PY_MINOR_VERSION < 11
    AT(frame.caller, PyFrameObject, f_back);
    AT(frame.code, PyFrameObject, f_code);
    AT(frame.instruction, PyFrameObject, f_lasti);
#else
    AT(frame.caller, _PyInterpreterFrame, previous);
#endif
#if PY_MINOR_VERSION >= 13
    AT(frame.code, _PyInterpreterFrame, f_executable);
    AT(frame.instruction, _PyInterpreterFrame, instr_ptr);
#elif PY_MINOR_VERSION >= 11
    AT(frame.code, _PyInterpreterFrame, f_code);
    AT(frame.instruction, _PyInterpreterFrame, prev_instr);
#endif
#if PY_MINOR_VERSION == 11
    AT(frame.entry, _PyInterpreterFrame, is_entry);
#elif PY_MINOR_VERSION > 11
    AT(frame.entry, _PyInterpreterFrame, owner);
    compare("OWNED_BY_C", OWNED_BY_C, FRAME_OWNED_BY_FRAME_OBJECT + 1);
#endif
#if PY_MINOR_VERSION >= 14 && defined(Py_GIL_DISABLED)
    AT(frame.copy, _PyInterpreterFrame, tlbc_index);
    AT(code.copies, PyCodeObject, co_tlbc);
#else
    SAME(frame.copy, 0);
#endif
}

static void compare_code(void) {
    AT(code.file, PyCodeObject, co_filename);
    AT(code.first_line, PyCodeObject, co_firstlineno);
#if PY_MINOR_VERSION == 9
    AT(code.lines, PyCodeObject, co_lnotab);
#else
    AT(code.lines, PyCodeObject, co_linetable);
#endif
#if PY_MINOR_VERSION < 11
    AT(code.name, PyCodeObject, co_name);
#else
    AT(code.name, PyCodeObject, co_qualname);
    AT(code.instructions, PyCodeObject, co_code_adaptive);
#endif
}

static void compare_objects(void) {
    AT(object.type, PyObject, ob_type);
    AT(object.type_name, PyTypeObject, tp_name);
    AT(object.type_destructor, PyTypeObject, tp_dealloc);
    AT(bytes.length, PyVarObject, ob_size);
    AT(bytes.data, PyBytesObject, ob_sval);
    AT(string.length, PyASCIIObject, length);
    AT(string.state, PyASCIIObject, state);
    SAME(string.ascii_data, sizeof(PyASCIIObject));
    SAME(string.data, sizeof(PyCompactUnicodeObject));
    PyASCIIObject string = {.state = {.kind = 1, .compact = 1, .ascii = 1}};
    uint32_t state;
    memcpy(&state, &string.state, sizeof state);
    compare("the state of a string", (size_t)(1 | 8 | 16) << ours.string_kind_bit, state);
}

int differences(void) {
    if (!python_layout(PY_MINOR_VERSION, (const DebugOffsets *)&_PyRuntime, &ours))
        return puts("there is no layout for this version");
    compare_threads();
    compare_frames();
    compare_code();
    compare_objects();
    return count;
}

uint32_t line_at(int first_line, const uint8_t *table, int bytes, int offset) {
    return line_of_instruction((LineTable){ours.line_format, first_line, table, table + bytes},
                               offset);
}
