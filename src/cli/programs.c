#include "cli/programs.h"
#include "cli/cli.h"

#include <errno.h>
#include <fcntl.h>
#include <gelf.h>
#include <libgen.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

const char *install_prefix(void) {
    static char *prefix;
    if (!prefix) {
        char *tool = realpath("/proc/self/exe", NULL);
        if (!tool)
            cli_fail("cannot find where mpiprof is installed: %s", strerror(errno));
        prefix = dirname(dirname(tool));
    }
    return prefix;
}

const char *preload_path(void) {
    static char *path;
    if (!path)
        path = format_text("%s/lib/libmpiprof.so", install_prefix());
    return path;
}

const char *preload_obstacle(void) {
    if (access(preload_path(), R_OK))
        return strerror(errno);
    return strpbrk(preload_path(), " :") ? "LD_PRELOAD cannot hold a space or a colon" : NULL;
}

static bool is_program(const char *path) {
    struct stat status;
    return !stat(path, &status) && S_ISREG(status.st_mode) && !access(path, X_OK);
}

char *find_program(const char *name) {
    const char *directories = strchr(name, '/') ? NULL : getenv("PATH");
    while (directories && *directories) {
        size_t length = strcspn(directories, ":");
        char *path = format_text("%.*s%s%s", (int)length, directories, length ? "/" : "./", name);
        if (is_program(path))
            return path;
        free(path);
        directories += length + (directories[length] == ':');
    }
    /* Launchers also look in the current directory. */
    return is_program(name) ? format_text("%s%s", strchr(name, '/') ? "" : "./", name) : NULL;
}

Binary *binary_open(const char *path) {
    int file = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (file < 0)
        return NULL;
    elf_version(EV_CURRENT);
    Elf *elf = elf_begin(file, ELF_C_READ_MMAP, NULL);
    bool usable = elf_kind(elf) == ELF_K_ELF && !elf_cntl(elf, ELF_C_FDREAD);
    close(file);
    if (usable)
        return elf;
    elf_end(elf);
    return NULL;
}

void binary_close(Binary *binary) { elf_end(binary); }

Section binary_section(Binary *binary, const char *wanted) {
    size_t names = 0;
    elf_getshdrstrndx(binary, &names);
    GElf_Shdr header;
    for (Elf_Scn *section = NULL; (section = elf_nextscn(binary, section));) {
        const char *name =
            gelf_getshdr(section, &header) ? elf_strptr(binary, names, header.sh_name) : NULL;
        const Elf_Data *data = name && !strcmp(name, wanted) ? elf_getdata(section, NULL) : NULL;
        if (data && data->d_buf)
            return (Section){data->d_buf, header.sh_addr, data->d_size};
    }
    return (Section){0};
}

bool binary_defines(Binary *binary, const char *wanted) {
    GElf_Shdr header;
    for (Elf_Scn *section = NULL; (section = elf_nextscn(binary, section));) {
        if (!gelf_getshdr(section, &header) ||
            (header.sh_type != SHT_SYMTAB && header.sh_type != SHT_DYNSYM))
            continue;
        Elf_Data *data = elf_getdata(section, NULL);
        GElf_Sym symbol;
        for (int i = 0; data && gelf_getsym(data, i, &symbol); i++) {
            const char *name = elf_strptr(binary, header.sh_link, symbol.st_name);
            if (symbol.st_shndx != SHN_UNDEF && name && !strcmp(name, wanted))
                return true;
        }
    }
    return false;
}

/* MPI_Init alone could be a wrapper of the program's own. */
bool contains_mpi(const char *path) {
    Binary *binary = binary_open(path);
    bool found = binary && (binary_defines(binary, "PMPI_Init") ||
                            binary_defines(binary, "PMPI_Init_thread"));
    binary_close(binary);
    return found;
}
