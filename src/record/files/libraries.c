#include "record/files/libraries.h"

#include "record/files/gfortran.h"
#include "record/files/netcdf.h"
#include "record/store.h"

typedef enum {
    OF_PROGRAM = 1, /* or any other that is not known */
    OF_SYSTEM,      /* which all others call */
    OF_GFORTRAN,
    OF_NETCDF, /* its C library */
    OF_DATA_SETS,
    OF_OTHER_FORMATS,
    OF_COMPRESSION
} ModuleKind;

static ModuleKind kind_of_path(const char *path) {
    static const struct {
        ModuleKind kind;
        const char *starts; /* each is followed by a space */
    } kinds[] = {
        {OF_SYSTEM, "libc. libc- libm. libm- libpthread libstdc++ libgcc_s libquadmath ld- "},
        {OF_GFORTRAN, "libgfortran "},
        {OF_NETCDF, "libnetcdf. libnetcdf- libnetcdf_mpi libnetcdf_pnetcdf libnetcdf_parallel "},
        {OF_DATA_SETS, "libnetcdf libhdf5 libpnetcdf libpioc libpiof "},
        {OF_OTHER_FORMATS, "libeccodes libgrib_api libadios2 libcgns libdf. libmfhdf "},
        {OF_COMPRESSION, "libz. libz- libzstd libbz2 liblzma liblz4 libsz. libaec libblosc "
                         "libsnappy libdeflate libzfp libopenjp2 libjasper libh5 lib__nch5 "}};
    const char *name = basename(path);
    for (size_t i = 0; i < LENGTH(kinds); i++)
        for (const char *start = kinds[i].starts, *end; (end = strchr(start, ' ')); start = end + 1)
            if (!strncmp(name, start, (size_t)(end - start)))
                return kinds[i].kind;
    return OF_PROGRAM;
}

/* A record's Ref leaves room for the kind in its low bits. */
static ModuleKind kind_of(const WalkedFrame *frame) {
    enum { KNOWN_BITS = 6, KIND_MASK = IMAGE_ALIGNMENT - 1 };
    static Ref known[1 << KNOWN_BITS];
    Ref module = frame->span ? frame->span->module->record : 0;
    if (!module)
        return OF_PROGRAM;
    Ref *slot = &known[scatter(module) >> (64 - KNOWN_BITS)];
    Ref entry = __atomic_load_n(slot, __ATOMIC_RELAXED);
    if ((entry & ~(Ref)KIND_MASK) != module) {
        entry = module | kind_of_path(((const ImageModule *)record_at(module))->path);
        __atomic_store_n(slot, entry, __ATOMIC_RELAXED);
    }
    return entry & KIND_MASK;
}

/* By these names, since the headers would put others in their place. A C library has only some. */
/* clang-format off */
#define STDIO_FUNCTIONS(each)                                                                      \
    each(printf, FORMATTING, OUTPUT) each(__printf_chk, FORMATTING, OUTPUT)                        \
    each(fprintf, FORMATTING, STREAM) each(__fprintf_chk, FORMATTING, STREAM)                      \
    each(fscanf, FORMATTING, STREAM) each(__isoc99_fscanf, FORMATTING, STREAM)                     \
    each(__isoc23_fscanf, FORMATTING, STREAM)                                                      \
    each(fgets, LIBRARY, STREAM) each(fread, LIBRARY, STREAM) each(fwrite, LIBRARY, STREAM)        \
    /* C++'s << for double, long and text, and its >> for double, float and int */                 \
    each(_ZNSo9_M_insertIdEERSoT_, FORMATTING, STREAM)                                             \
    each(_ZNSo9_M_insertIlEERSoT_, FORMATTING, STREAM)                                             \
    each(_ZSt16__ostream_insertIcSt11char_traitsIcEERSt13basic_ostreamIT_T0_ES6_PKS3_l,            \
         FORMATTING, STREAM)                                                                       \
    each(_ZNSi10_M_extractIdEERSiRT_, FORMATTING, STREAM)                                          \
    each(_ZNSi10_M_extractIfEERSiRT_, FORMATTING, STREAM) each(_ZNSirsERi, FORMATTING, STREAM)
/* clang-format on */
#define DECLARE(name, ...) extern const char code_of_##name[] __asm__(#name) __attribute__((weak));
STDIO_FUNCTIONS(DECLARE)

static LibraryWork stdio_work(const WalkedFrame *entry) {
    uintptr_t function = entry->span->function;
#define TRY(name, kind, files)                                                                     \
    if (function && function == (uintptr_t)code_of_##name)                                         \
        return (LibraryWork){.work = WORK_##kind, .sort = FOR_##files};
    STDIO_FUNCTIONS(TRY)
    return (LibraryWork){0};
}

uintptr_t library_file_name(Walk *walk) {
    const WalkedFrame *frame = walk->frames, *end = frame + walk->count, *entry = NULL;
    for (ModuleKind kind; frame < end && (kind = kind_of(frame)) != OF_PROGRAM; frame++)
        entry = kind == OF_NETCDF ? frame : entry;
    return entry ? netcdf_name(walk, entry) : 0;
}

/* Only the frames within the program's innermost call count, so its callbacks are its own. */
LibraryWork library_work(Walk *walk) {
    const WalkedFrame *frame = walk->frames, *end = frame + walk->count, *statement = NULL;
    unsigned seen = 0;
    for (ModuleKind kind; frame < end && (kind = kind_of(frame)) != OF_PROGRAM; frame++) {
        seen |= 1U << kind;
        statement = kind == OF_GFORTRAN ? frame : statement;
    }
    FileWork work = seen & 1U << OF_COMPRESSION ? WORK_COMPRESSION : WORK_LIBRARY;
    if (seen & (1U << OF_NETCDF | 1U << OF_DATA_SETS))
        return (LibraryWork){work, FOR_DATA_SET, .name = library_file_name(walk)};
    if (seen & (1U << OF_OTHER_FORMATS | 1U << OF_COMPRESSION))
        return (LibraryWork){work, .sort = FOR_STREAM};
    if (statement)
        return gfortran_work(walk, statement);
    return seen ? stdio_work(frame - 1) : (LibraryWork){0};
}
