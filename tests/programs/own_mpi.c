/* Stands for a program with a static MPI library: it holds the functions that it calls. */
__attribute__((noinline)) int PMPI_Init(const int *argc) { return *argc < 1; }

int main(int argc, char **argv) {
    (void)argv;
    return PMPI_Init(&argc);
}
