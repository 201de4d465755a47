#include "record/python/interpreter.h"

#include "base/program_name.h"
#include "record/python/exports.h"
#include "record/store.h"

Interpreter python;
bool python_runs;

void note_unknown_interpreter(void) {
    NOTE_ONCE("The Python interpreter could not be read, so paths have its native frames in place "
              "of the script's lines. mpiprof knows CPython 3.9 to 3.15.");
}

static bool has(Exports *exports, const char *name) { return export_named(exports, name).start; }

/* Before 3.11, only the functions that each version added tell which it is. */
static unsigned minor_version(Exports *exports) {
    uintptr_t at = export_named(exports, "Py_Version").start;
    unsigned long version;
    if (at)
        return peek(&version, at, sizeof version) && version >> 24 == 3 ? version >> 16 & 0xff : 0;
    return has(exports, "Py_NewRef") ? 10 : has(exports, "PyFrame_GetCode") ? 9 : 0;
}

static bool describe_interpreter(Exports *exports, const LoadedModule *module, Interpreter *found) {
    found->module = module;
    found->runtime = export_named(exports, "_PyRuntime").start;
    found->own_thread_state =
        (uintptr_t(*)(void))export_named(exports, "PyGILState_GetThisThreadState").start;
    DebugOffsets offsets;
    return found->own_thread_state &&
           peek(&offsets, found->runtime, sizeof offsets) == sizeof offsets &&
           python_layout(minor_version(exports), &offsets, &found->layout);
}

static bool starts_with(const char *text, const char *start) {
    return !strncmp(text, start, strlen(start));
}

static bool is_named_after_python(const char *name) {
    return is_python_program(name) || starts_with(name, "libpython");
}

static bool is_greenlet(const LoadedModule *module) {
    const ImageModule *record = record_at(module->record);
    return starts_with(basename(record->path), "_greenlet.");
}

/* The standard library's modules in C are built in or not, as the builder chose. One is ctypes. */
static bool is_part_of_python(const char *path) {
    return strstr(path, "/lib-dynload/") || starts_with(basename(path), "libffi.");
}

static PythonContent examine(Exports *exports, const LoadedModule *module) {
    if (!module->record)
        return HOLDS_NO_PYTHON;
    const char *path = ((const ImageModule *)record_at(module->record))->path;
    if (is_part_of_python(path) || is_greenlet(module))
        return HOLDS_ONLY_PYTHON;
    if (!exports_open(exports, module) ||
        !(has(exports, "Py_GetVersion") || has(exports, "PyPy_GetVersion")))
        return is_python_program(basename(path)) ? HOLDS_ONLY_PYTHON : HOLDS_NO_PYTHON;
    if (describe_interpreter(exports, module, &(Interpreter){0}))
        return is_named_after_python(basename(path)) ? HOLDS_ONLY_PYTHON : HOLDS_SOME_PYTHON;
    note_unknown_interpreter();
    return HOLDS_NO_PYTHON;
}

static uintptr_t unwind_description(const LoadedModule *module, Memory *memory, uintptr_t address) {
    uintptr_t at = object_unwind_entry(module, memory, address);
    UnwindEntry entry;
    return at && memory_read(memory, &entry, at, sizeof entry)
               ? module->unwind_index + (uintptr_t)entry.description
               : 0;
}

/* GCC moves a function's rare paths to a section that comes earlier, and describes them next. */
static bool is_rare_part(const Span *span, Memory *memory, uintptr_t function) {
    uintptr_t usual = unwind_description(span->module, memory, function);
    uint32_t bytes;
    return span->start < function && usual && memory_read(memory, &bytes, usual, sizeof bytes) &&
           unwind_description(span->module, memory, span->start) == usual + sizeof bytes + bytes;
}

static bool is_in_loop(const Span *span, Exports *exports) {
    Export loop = export_named(exports, "_PyEval_EvalFrameDefault");
    return span->start - loop.start < loop.bytes ||
           is_rare_part(span, &exports->memory, loop.start);
}

static bool may_be_pythons(const NameStart *name) {
    return starts_with(name->text + (name->text[0] == '_'), "Py") || !name->text[0];
}

/* Where the interpreter is linked into a program, its private functions lie among its public ones.
 * The linker puts those that are marked as hot between main() and the entry point. */
static bool lies_among_pythons(const Span *span, Exports *exports) {
    NameStart before, after;
    exports_around(exports, span->start, &before, &after);
    return (may_be_pythons(&before) || !strcmp(before.text, "main")) &&
           (may_be_pythons(&after) || !strcmp(after.text, "_start"));
}

PythonPart python_part_of(const Span *span, LoadedModule *module) {
    Exports exports;
    if (module->python == NOT_EXAMINED)
        module->python = (uint8_t)examine(&exports, module);
    if (module->python == HOLDS_NO_PYTHON || !exports_open(&exports, module))
        return NOT_PYTHON;
    if (!is_in_loop(span, &exports))
        return module->python == HOLDS_ONLY_PYTHON || lies_among_pythons(span, &exports)
                   ? PYTHON_INTERNALS
                   : NOT_PYTHON;
    /* A library may bring a second copy along, which the first hides. Only one runs scripts. */
    if (!python.module && describe_interpreter(&exports, module, &python))
        __atomic_store_n(&python_runs, true, __ATOMIC_RELEASE);
    return module == python.module ? PYTHON_LOOP : NOT_PYTHON;
}

/* Greenlets take turns on one stack, so what lies beyond one's start is some other's, or stale. */
bool python_ends_stack(const LoadedModule *module) {
    return module->python == HOLDS_ONLY_PYTHON && is_greenlet(module);
}

void python_drop_unloaded(void) {
    if (!python_runs || python.module->loaded)
        return;
    __atomic_store_n(&python_runs, false, __ATOMIC_RELEASE);
    NOTE_ONCE("The Python interpreter was unloaded. Later paths have no lines of scripts.");
}
