#include "report/formats/symbolizer/files.h"

#include "base/containers.h"

#include <dirent.h>
#include <elfutils/libdwelf.h>
#include <fcntl.h>
#include <gelf.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

#define SYSTEM_DEBUG_DIRECTORY "/usr/lib/debug"

static const ElfFile no_file = {NULL, -1};

void close_elf(ElfFile file) {
    elf_end(file.elf);
    if (file.descriptor >= 0)
        close(file.descriptor);
}

static ElfFile open_elf(const char *path) {
    struct stat status;
    if (stat(path, &status) != 0 || !S_ISREG(status.st_mode))
        return no_file;
    ElfFile file = {NULL, open(path, O_RDONLY | O_CLOEXEC)};
    if (file.descriptor >= 0)
        file.elf = elf_begin(file.descriptor, ELF_C_READ_MMAP, NULL);
    if (elf_kind(file.elf) == ELF_K_ELF)
        return file;
    close_elf(file);
    return no_file;
}

static bool has_build_id(Elf *elf, const char *hex) {
    const void *bytes;
    ssize_t count = dwelf_elf_gnu_build_id(elf, &bytes);
    if (count <= 0 || strlen(hex) != 2 * (size_t)count)
        return false;
    for (ssize_t i = 0; i < count; i++) {
        char digits[3];
        snprintf(digits, sizeof digits, "%02x", ((const unsigned char *)bytes)[i]);
        if (memcmp(digits, hex + 2 * i, 2) != 0)
            return false;
    }
    return true;
}

static bool is_newer_than(ElfFile file, uint64_t moment) {
    enum { CLOCK_SKEW_SECONDS = 60 }; /* between a node and its file server */
    struct stat status;
    return fstat(file.descriptor, &status) != 0 ||
           status.st_mtime > (time_t)(moment / 1000000000 + CLOCK_SKEW_SECONDS);
}

ElfFile open_module(const SymbolRequest *request, const char **trouble) {
    /* A program that was rebuilt while it ran can still be read through /proc. */
    char running[32];
    snprintf(running, sizeof running, "/proc/%d/exe", (int)getppid());
    const char *paths[] = {running, request->path};
    for (int i = *request->build_id ? 0 : 1; i < 2; i++) {
        ElfFile file = open_elf(paths[i]);
        *trouble = file.elf ? "the file has changed since the job started" : "it cannot be read";
        if (file.elf && (*request->build_id ? has_build_id(file.elf, request->build_id)
                                            : !is_newer_than(file, request->started_at)))
            return file;
        close_elf(file);
    }
    return no_file;
}

static bool has_section(Elf *elf, const char *wanted) {
    size_t names;
    if (!elf || elf_getshdrstrndx(elf, &names) != 0)
        return false;
    for (Elf_Scn *section = NULL; (section = elf_nextscn(elf, section));) {
        GElf_Shdr header;
        const char *name =
            gelf_getshdr(section, &header) ? elf_strptr(elf, names, header.sh_name) : NULL;
        if (name && header.sh_type != SHT_NOBITS && !strcmp(name, wanted))
            return true;
    }
    return false;
}

bool has_debug_information(Elf *elf) {
    return has_section(elf, ".debug_info") || has_section(elf, ".zdebug_info");
}

typedef struct {
    const char *build_id;
    const char *link; /* the name in .gnu_debuglink, or NULL */
    GElf_Word link_checksum;
    ElfFile found;
    bool is_over; /* a file with symbols alone is kept only until a better one turns up */
} Search;

static bool is_sought(const Search *search, Elf *elf) {
    if (*search->build_id)
        return has_build_id(elf, search->build_id);
    size_t bytes;
    const char *content = elf_rawfile(elf, &bytes);
    return search->link && content &&
           crc32_z(0, (const Bytef *)content, bytes) == search->link_checksum;
}

/* Frees `path`. */
static void try_file(Search *search, char *path) {
    ElfFile file = search->is_over ? no_file : open_elf(path);
    free(path);
    bool has_lines = has_debug_information(file.elf);
    if ((has_lines || has_section(file.elf, ".symtab")) && is_sought(search, file.elf)) {
        close_elf(search->found);
        search->found = file;
        search->is_over = has_lines;
    } else {
        close_elf(file);
    }
}

static void try_build_id_tree(Search *search, const char *directory) {
    const char *id = search->build_id;
    if (strlen(id) > 2)
        try_file(search, format_text("%s/.build-id/%.2s/%s.debug", directory, id, id + 2));
}

static void try_given_path(Search *search, const char *path) {
    try_file(search, format_text("%s", path));
    try_build_id_tree(search, path);
    DIR *directory = opendir(path);
    if (!directory)
        return;
    for (const struct dirent *entry; !search->is_over && (entry = readdir(directory));)
        try_file(search, format_text("%s/%s", path, entry->d_name));
    closedir(directory);
}

/* The places in which GDB looks. */
static void try_link(Search *search, const char *module_path) {
    char *directory = search->link ? realpath(module_path, NULL) : NULL;
    if (!directory)
        return;
    *strrchr(directory, '/') = '\0';
    try_file(search, format_text("%s/%s", directory, search->link));
    try_file(search, format_text("%s/.debug/%s", directory, search->link));
    try_file(search, format_text(SYSTEM_DEBUG_DIRECTORY "%s/%s", directory, search->link));
    free(directory);
}

ElfFile open_debug_file(const SymbolRequest *request, Elf *module) {
    Search search = {.build_id = request->build_id, .found = no_file};
    if (module)
        search.link = dwelf_elf_gnu_debuglink(module, &search.link_checksum);
    for (const char *const *path = request->debug_paths; path && *path; path++)
        try_given_path(&search, *path);
    try_build_id_tree(&search, SYSTEM_DEBUG_DIRECTORY);
    try_link(&search, request->path);
    return search.found;
}
