#include "record/files/stdio_streams.h"

#include "record/files/held.h"

#include <pthread.h>
#include <stdio.h>

/* The tests below give a descriptor plus one, or this for a stream that has none. */
#define IN_MEMORY UINTPTR_MAX

static uintptr_t word_at(uintptr_t address, intptr_t index) {
    uintptr_t word;
    return held_read(&word, address + (uintptr_t)index * sizeof word, sizeof word) ? word : 0;
}

static uintptr_t test_any_file(const LoadedModule *library, uintptr_t address) {
    enum { MAGIC = 0xfbad, IS_ON_FILE = 0x2000 };
    (void)library;
    struct {
        uint32_t flags;
        char between[offsetof(FILE, _fileno) - sizeof(uint32_t)];
        int descriptor;
    } file;
    if (!held_read(&file, address, sizeof file) || file.flags >> 16 != MAGIC)
        return 0;
    return file.flags & IS_ON_FILE && file.descriptor >= 0 ? (uintptr_t)file.descriptor + 1
                                                           : IN_MEMORY;
}

/* scanf() and printf() make streams of their own in memory, so those tell nothing. */
static uintptr_t test_file(const LoadedModule *library, uintptr_t address) {
    uintptr_t found = test_any_file(library, address);
    return found == IN_MEMORY ? 0 : found;
}

static uintptr_t test_locked_file(const LoadedModule *library, uintptr_t address) {
    enum { OWNER_IN_LOCK = 1 };
    uintptr_t found = test_file(library, address);
    uintptr_t lock = found ? word_at(address + offsetof(FILE, _lock), 0) : 0;
    return word_at(lock, OWNER_IN_LOCK) == (uintptr_t)pthread_self() ? found : 0;
}

/* Where libstdc++ keeps these, in words. Compiled programs depend on it. */
enum { BUFFER_IN_IOS = 29, FILE_IN_STDIO_BUFFER = 8, FILE_IN_FILEBUF = 13 };

static uintptr_t test_buffer(const LoadedModule *library, uintptr_t address) {
    return test_file(library, word_at(address, FILE_IN_FILEBUF))
               ?: test_file(library, word_at(address, FILE_IN_STDIO_BUFFER));
}

/* A stream's table of virtual functions tells how far on its std::ios lies. */
static uintptr_t test_stream(const LoadedModule *library, uintptr_t address) {
    enum { IOS_OFFSET_IN_TABLE = -3, LARGEST_STREAM = 4096 };
    uintptr_t table = word_at(address, 0), offset = word_at(table, IOS_OFFSET_IN_TABLE);
    uintptr_t buffer =
        offset && offset < LARGEST_STREAM ? word_at(address + offset, BUFFER_IN_IOS) : 0;
    return word_at(buffer, 0) ? test_buffer(library, buffer) ?: IN_MEMORY : 0;
}

/* Each with its work, its record, and which argument that is. They go by these names, since the
 * headers would put others in their place. A C library has only some. */
enum { STANDARD = UINT8_MAX };
/* clang-format off */
#define STDIO_FUNCTIONS(each)                                                                      \
    each(printf, FORMATTING, file, STANDARD) each(__printf_chk, FORMATTING, file, STANDARD)        \
    each(fprintf, FORMATTING, file, 0) each(__fprintf_chk, FORMATTING, file, 0)                    \
    each(scanf, FORMATTING, file, STANDARD) each(fscanf, FORMATTING, file, 0)                      \
    each(__isoc99_scanf, FORMATTING, file, STANDARD) each(__isoc99_fscanf, FORMATTING, file, 0)    \
    each(__isoc23_scanf, FORMATTING, file, STANDARD) each(__isoc23_fscanf, FORMATTING, file, 0)    \
    each(fread, LIBRARY, any_file, 3) each(__fread_chk, LIBRARY, any_file, 4)                      \
    each(fread_unlocked, LIBRARY, any_file, 3) each(getdelim, LIBRARY, any_file, 3)                \
    each(fwrite, LIBRARY, any_file, 3) each(fwrite_unlocked, LIBRARY, any_file, 3)                 \
    each(fgets, LIBRARY, any_file, 2) each(__fgets_chk, LIBRARY, any_file, 3)                      \
    each(fputs, LIBRARY, any_file, 1) each(puts, LIBRARY, any_file, STANDARD)                      \
    each(fgetc, LIBRARY, any_file, 0) each(getc, LIBRARY, any_file, 0)                             \
    each(fputc, LIBRARY, any_file, 1) each(putc, LIBRARY, any_file, 1)                             \
    /* C++'s << and >> for numbers and text */                                                     \
    each(_ZNSo9_M_insertIdEERSoT_, FORMATTING, stream, 0)                                          \
    each(_ZNSo9_M_insertIlEERSoT_, FORMATTING, stream, 0)                                          \
    each(_ZNSo9_M_insertImEERSoT_, FORMATTING, stream, 0)                                          \
    each(_ZSt16__ostream_insertIcSt11char_traitsIcEERSt13basic_ostreamIT_T0_ES6_PKS3_l,            \
         FORMATTING, stream, 0)                                                                    \
    each(_ZNSi10_M_extractIdEERSiRT_, FORMATTING, stream, 0)                                       \
    each(_ZNSi10_M_extractIfEERSiRT_, FORMATTING, stream, 0)                                       \
    each(_ZNSi10_M_extractIlEERSiRT_, FORMATTING, stream, 0)                                       \
    each(_ZNSi10_M_extractImEERSiRT_, FORMATTING, stream, 0)                                       \
    each(_ZNSirsERi, FORMATTING, stream, 0)                                                        \
    each(_ZStrsIcSt11char_traitsIcESaIcEERSt13basic_istreamIT_T0_ES7_RNSt7__cxx1112basic_stringIS4_S5_T1_EE, \
         FORMATTING, stream, 0)                                                                    \
    /* its write(), read() and getline() */                                                        \
    each(_ZNSo5writeEPKcl, LIBRARY, stream, 0) each(_ZNSi4readEPcl, LIBRARY, stream, 0)            \
    each(_ZNSi7getlineEPclc, LIBRARY, stream, 0)                                                   \
    each(_ZSt7getlineIcSt11char_traitsIcESaIcEERSt13basic_istreamIT_T0_ES7_RNSt7__cxx1112basic_stringIS4_S5_T1_EES4_, \
         LIBRARY, stream, 0)
/* clang-format on */
#define DECLARE(name, ...) extern const char code_of_##name[] __asm__(#name) __attribute__((weak));
STDIO_FUNCTIONS(DECLARE)

typedef struct {
    const char *code;
    RecordTest *test;
    FileWork work;
    uint8_t argument;
} StreamFunction;

static LibraryWork work_on_stream(Walk *walk, const WalkedFrame *entry,
                                  const StreamFunction *function) {
    RecordTest *test = function->test;
    FileWork work = function->work;
    uintptr_t found = entry == walk->frames ? held_as_argument(walk, function->argument, test) : 0;
    found = found ?: held_search(walk, entry, test);
    /* scanf() has too much else to hold. Of the streams in its frame, it has locked its own. */
    if (!found && test == test_file && entry != walk->frames)
        found = held_in_slots(walk, entry - 1, test_locked_file);
    /* Copying to a string is no work on a file. */
    if (found == IN_MEMORY)
        return (LibraryWork){work == WORK_FORMATTING ? work : WORK_NONE, .sort = FOR_NO_FILE};
    return (LibraryWork){work, FOR_NO_FILE, .has_descriptor = found, .descriptor = (int)found - 1};
}

LibraryWork stdio_work(Walk *walk, const WalkedFrame *entry) {
#define AS_ROW(name, kind, record, argument) {code_of_##name, test_##record, WORK_##kind, argument},
    static const StreamFunction functions[] = {STDIO_FUNCTIONS(AS_ROW)};
    for (size_t i = 0; entry->span->function && i < LENGTH(functions); i++)
        if (entry->span->function == (uintptr_t)functions[i].code)
            return work_on_stream(walk, entry, &functions[i]);
    return (LibraryWork){0};
}
