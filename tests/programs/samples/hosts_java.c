/* hosts_java LIBJVM: a rank that runs Java, which faults on purpose and has threads of its own.
 * test-flags: -ldl -pthread */
#include "work.h"

#include <dlfcn.h>
#include <jni.h>

int main(int argc, char **argv) {
    MPI_Init(&argc, &argv);
    void *library = dlopen(argv[1], RTLD_NOW | RTLD_GLOBAL);
    CHECK(library);
    JavaVM *machine;
    JNIEnv *java;
    JavaVMInitArgs options = {JNI_VERSION_1_8, 1, &(JavaVMOption){"-Djava.class.path=.", NULL}, 0};
    __typeof__(JNI_CreateJavaVM) *create = dlsym(library, "JNI_CreateJavaVM");
    CHECK(create(&machine, (void **)&java, &options) == JNI_OK);
    jclass guest = (*java)->FindClass(java, "Guest");
    CHECK(guest);
    (*java)->CallStaticVoidMethod(java, guest,
                                  (*java)->GetStaticMethodID(java, guest, "run", "()V"));
    CHECK(!(*java)->ExceptionCheck(java));
    MPI_Finalize();
    puts("unharmed");
}
