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

static bool defines(Elf *elf, Elf_Scn *section, const GElf_Shdr *header, const char *wanted) {
    Elf_Data *data = elf_getdata(section, NULL);
    GElf_Sym symbol;
    for (int i = 0; data && gelf_getsym(data, i, &symbol); i++) {
        const char *name = elf_strptr(elf, header->sh_link, symbol.st_name);
        if (symbol.st_shndx != SHN_UNDEF && name && !strcmp(name, wanted))
            return true;
    }
    return false;
}

static void read_sections(Elf *elf, Binary *binary) {
    size_t names = 0;
    elf_getshdrstrndx(elf, &names);
    for (Elf_Scn *section = NULL; (section = elf_nextscn(elf, section));) {
        GElf_Shdr header;
        const char *name =
            gelf_getshdr(section, &header) ? elf_strptr(elf, names, header.sh_name) : NULL;
        if (!name)
            continue;
        if (header.sh_type == SHT_SYMTAB || header.sh_type == SHT_DYNSYM) {
            /* MPI_Init alone could be a wrapper of the program's own. */
            binary->contains_mpi |= defines(elf, section, &header, "PMPI_Init") ||
                                    defines(elf, section, &header, "PMPI_Init_thread");
        } else if (!strcmp(name, ".text")) {
            binary->code_start = header.sh_addr;
            binary->code_bytes = header.sh_size;
        } else if (!strcmp(name, ".interp")) {
            const Elf_Data *data = elf_getdata(section, NULL);
            if (data && data->d_buf && data->d_size < sizeof binary->loader)
                memcpy(binary->loader, data->d_buf, data->d_size);
        }
    }
}

bool binary_read(const char *path, Binary *binary) {
    *binary = (Binary){0};
    int file = open(path, O_RDONLY | O_CLOEXEC);
    if (file < 0)
        return false;
    elf_version(EV_CURRENT);
    Elf *elf = elf_begin(file, ELF_C_READ_MMAP, NULL);
    bool is_elf = elf_kind(elf) == ELF_K_ELF;
    if (is_elf)
        read_sections(elf, binary);
    elf_end(elf);
    close(file);
    return is_elf;
}
