// anywhere: over-budget
// says: earn only 10 of 20
// Its kernel prints far more than the limit on output, and its host code shows what it has fetched.
#include "lab.h"

__global__ void multiply(const int *a, const int *b, int *c, int inner, int columns)
{
    int sum = 0;
    for (int k = 0; k < inner; k++) {
        sum += a[blockIdx.x * inner + k] * b[k * columns + threadIdx.x];
        if (k < 3)
            printf("%600d\n", sum);
    }
    c[blockIdx.x * columns + threadIdx.x] = sum;
}

void run_multiply(const int *d_a, const int *d_b, int *d_c, int rows, int inner, int columns)
{
    multiply<<<rows, columns>>>(d_a, d_b, d_c, inner, columns);
    lab_print(d_c, rows, columns);
}
