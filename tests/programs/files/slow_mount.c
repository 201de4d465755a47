/* A file system that shows a directory, slowly: slow_mount DIRECTORY MOUNT_POINT DATA_MS NAME_MS
 * CLOSE_MS Each read or write takes DATA_MS, each look-up of a name NAME_MS, and each close
 * CLOSE_MS. test-flags: -D_GNU_SOURCE -I/usr/include/fuse3 -lfuse3 */
#define FUSE_USE_VERSION 31
#include <errno.h>
#include <fuse.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

static int directory, data_ms, name_ms, close_ms;

static int result_after(int ms, long result) {
    int error = errno;
    usleep(1000 * ms);
    return result < 0 ? -error : (int)result;
}

static int get_status(const char *path, struct stat *status, struct fuse_file_info *file) {
    return result_after(file ? 0 : name_ms, fstatat(directory, path + 1, status, AT_EMPTY_PATH));
}

static int create_file(const char *path, mode_t mode, struct fuse_file_info *file) {
    int opened = openat(directory, path + 1, file->flags, mode);
    file->fh = (uint64_t)opened;
    return opened < 0 ? -errno : 0;
}

static int open_file(const char *path, struct fuse_file_info *file) {
    return create_file(path, 0, file);
}

static int read_file(const char *path, char *data, size_t bytes, off_t at,
                     struct fuse_file_info *file) {
    (void)path;
    return result_after(data_ms, pread((int)file->fh, data, bytes, at));
}

static int write_file(const char *path, const char *data, size_t bytes, off_t at,
                      struct fuse_file_info *file) {
    (void)path;
    return result_after(data_ms, pwrite((int)file->fh, data, bytes, at));
}

static int flush_file(const char *path, struct fuse_file_info *file) {
    (void)path, (void)file;
    return result_after(close_ms, 0);
}

static int release_file(const char *path, struct fuse_file_info *file) {
    (void)path;
    return close((int)file->fh);
}

int main(int argc, char **argv) {
    static const struct fuse_operations operations = {.getattr = get_status,
                                                      .open = open_file,
                                                      .create = create_file,
                                                      .read = read_file,
                                                      .write = write_file,
                                                      .flush = flush_file,
                                                      .release = release_file};
    if (argc != 6 || (directory = open(argv[1], O_RDONLY)) < 0)
        return 2;
    data_ms = atoi(argv[3]);
    name_ms = atoi(argv[4]);
    close_ms = atoi(argv[5]);
    return fuse_main(3, ((char *[]){argv[0], "-s", argv[2], NULL}), &operations, NULL);
}
