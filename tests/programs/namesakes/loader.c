/* Has no MPI. Calls two plug-ins in turn, then again with each alone. */
#include <dlfcn.h>
#include <stdio.h>

static void call(void *plugin) { printf("%d ", ((int (*)(void))dlsym(plugin, "compute"))()); }

int main(int argc, char **argv) {
    if (argc != 3)
        return 2;
    void *plugins[] = {dlopen(argv[1], RTLD_NOW), dlopen(argv[2], RTLD_LAZY)};
    for (int i = 0; i < 4; i++)
        call(plugins[i % 2]);
    dlclose(plugins[0]);
    dlclose(plugins[1]);
    for (int i = 0; i < 4; i++) {
        void *plugin = dlopen(argv[2 - i % 2], RTLD_NOW | (i < 2 ? RTLD_LOCAL : RTLD_GLOBAL));
        call(plugin);
        dlclose(plugin);
    }
    return 0;
}
