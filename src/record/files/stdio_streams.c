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

static uintptr_t test_file(const LoadedModule *library, uintptr_t address) {
    enum { MAGIC = 0xfbad, IS_ON_FILE = 0x2000 };
    (void)library;
    struct {
        uint32_t flags;
        char between[offsetof(FILE, _fileno) - sizeof(uint32_t)];
        int descriptor;
    } file;
    /* scanf() and printf() make streams of their own in memory, so those tell nothing. */
    return held_read(&file, address, sizeof file) && file.flags >> 16 == MAGIC &&
                   file.flags & IS_ON_FILE && file.descriptor >= 0
               ? (uintptr_t)file.descriptor + 1
               : 0;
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

/* By these names, since the headers would put others in their place. A C library has only some. */
/* clang-format off */
#define STDIO_FUNCTIONS(each)                                                                      \
    each(printf, FORMATTING, file) each(__printf_chk, FORMATTING, file)                            \
    each(fprintf, FORMATTING, file) each(__fprintf_chk, FORMATTING, file)                          \
    each(scanf, FORMATTING, file) each(fscanf, FORMATTING, file)                                   \
    each(__isoc99_scanf, FORMATTING, file) each(__isoc99_fscanf, FORMATTING, file)                 \
    each(__isoc23_scanf, FORMATTING, file) each(__isoc23_fscanf, FORMATTING, file)                 \
    each(fread, LIBRARY, file) each(__fread_chk, LIBRARY, file) each(fwrite, LIBRARY, file)        \
    each(fread_unlocked, LIBRARY, file) each(fwrite_unlocked, LIBRARY, file)                       \
    each(fgets, LIBRARY, file) each(__fgets_chk, LIBRARY, file) each(getdelim, LIBRARY, file)      \
    each(fputs, LIBRARY, file) each(puts, LIBRARY, file)                                           \
    each(fgetc, LIBRARY, file) each(getc, LIBRARY, file)                                           \
    each(fputc, LIBRARY, file) each(putc, LIBRARY, file)                                           \
    /* C++'s << and >> for numbers and text */                                                     \
    each(_ZNSo9_M_insertIdEERSoT_, FORMATTING, stream)                                             \
    each(_ZNSo9_M_insertIlEERSoT_, FORMATTING, stream)                                             \
    each(_ZNSo9_M_insertImEERSoT_, FORMATTING, stream)                                             \
    each(_ZSt16__ostream_insertIcSt11char_traitsIcEERSt13basic_ostreamIT_T0_ES6_PKS3_l,            \
         FORMATTING, stream)                                                                       \
    each(_ZNSi10_M_extractIdEERSiRT_, FORMATTING, stream)                                          \
    each(_ZNSi10_M_extractIfEERSiRT_, FORMATTING, stream)                                          \
    each(_ZNSi10_M_extractIlEERSiRT_, FORMATTING, stream)                                          \
    each(_ZNSi10_M_extractImEERSiRT_, FORMATTING, stream) each(_ZNSirsERi, FORMATTING, stream)     \
    /* its write(), read() and getline() */                                                        \
    each(_ZNSo5writeEPKcl, LIBRARY, stream) each(_ZNSi4readEPcl, LIBRARY, stream)                  \
    each(_ZNSi7getlineEPclc, LIBRARY, stream)                                                      \
    each(_ZSt7getlineIcSt11char_traitsIcESaIcEERSt13basic_istreamIT_T0_ES7_RNSt7__cxx1112basic_stringIS4_S5_T1_EES4_, \
         LIBRARY, stream)
/* clang-format on */
#define DECLARE(name, ...) extern const char code_of_##name[] __asm__(#name) __attribute__((weak));
STDIO_FUNCTIONS(DECLARE)

static LibraryWork work_on_stream(Walk *walk, const WalkedFrame *entry, FileWork work,
                                  RecordTest *test) {
    uintptr_t found = held_search(walk, entry, test);
    if (!found && entry == walk->frames)
        found = held_as_argument(walk, test);
    /* scanf() has too much else to hold. Of the streams in its frame, it has locked its own. */
    if (!found && test == test_file && entry != walk->frames)
        found = held_in_slots(walk, entry - 1, test_locked_file);
    /* Copying to a string is no work on a file. */
    if (found == IN_MEMORY)
        return (LibraryWork){work == WORK_FORMATTING ? work : WORK_NONE, .sort = FOR_NO_FILE};
    return (LibraryWork){work, FOR_NO_FILE, .has_descriptor = found, .descriptor = (int)found - 1};
}

LibraryWork stdio_work(Walk *walk, const WalkedFrame *entry) {
#define AS_ROW(name, kind, record) {code_of_##name, WORK_##kind, test_##record},
    static const struct {
        const char *code;
        FileWork work;
        RecordTest *test;
    } functions[] = {STDIO_FUNCTIONS(AS_ROW)};
    for (size_t i = 0; entry->span->function && i < LENGTH(functions); i++)
        if (entry->span->function == (uintptr_t)functions[i].code)
            return work_on_stream(walk, entry, functions[i].work, functions[i].test);
    return (LibraryWork){0};
}
