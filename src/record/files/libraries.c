#include "record/files/libraries.h"

#include "record/files/gfortran.h"
#include "record/files/hdf5.h"
#include "record/files/netcdf.h"
#include "record/files/stdio_streams.h"
#include "record/store.h"

typedef enum {
    OF_PROGRAM = 1, /* or any other that is not known */
    OF_SYSTEM,      /* which all others call */
    OF_GFORTRAN,
    OF_NETCDF, /* its C library */
    OF_HDF5,   /* the same */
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
        {OF_HDF5,
         "libhdf5. libhdf5- libhdf5_serial. libhdf5_serial- libhdf5_openmpi. libhdf5_mpich. "},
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

uintptr_t library_file_name(Walk *walk) {
    const WalkedFrame *frame = walk->frames, *end = frame + walk->count, *netcdf = NULL,
                      *hdf5 = NULL;
    for (ModuleKind kind; frame < end && (kind = kind_of(frame)) != OF_PROGRAM; frame++) {
        netcdf = kind == OF_NETCDF ? frame : netcdf;
        hdf5 = kind == OF_HDF5 ? frame : hdf5;
    }
    uintptr_t name = netcdf ? netcdf_name(walk, netcdf) : 0;
    return name || !hdf5 ? name : hdf5_name(walk, hdf5);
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
    if (seen & (1U << OF_NETCDF | 1U << OF_HDF5 | 1U << OF_DATA_SETS))
        return (LibraryWork){work, FOR_DATA_SET, .name = library_file_name(walk)};
    if (seen & (1U << OF_OTHER_FORMATS | 1U << OF_COMPRESSION))
        return (LibraryWork){work, .sort = FOR_STREAM};
    if (statement)
        return gfortran_work(walk, statement);
    return seen ? stdio_work(walk, frame - 1) : (LibraryWork){0};
}
