/* With -DLIBRARY, the kind of one-rank stand-in for MPI that serial builds link, with prototypes
 * of its own. Without, a program that uses it. */
#include <stdio.h>

int MPI_Init(void);
double MPI_Send(double a, int b, int c, int d, int e, int f, int g, int h, int i, int j);

#ifdef LIBRARY
int MPI_Init(void) { return 41; }

double MPI_Send(double a, int b, int c, int d, int e, int f, int g, int h, int i, int j) {
    return a + b + 2 * c + 3 * d + 4 * e + 5 * f + 6 * g + 7 * h + 8 * i + 9 * j;
}
#else
int main(void) {
    int started = MPI_Init();
    for (int i = 0; i < 2; i++)
        printf("%d %g\n", started, MPI_Send(0.5, 1, 2, 3, 4, 5, 6, 7, 8, 9));
    return 0;
}
#endif
