#include <stdint.h>
#include <stdio.h>

__global__ void mix(float *table, const int64_t *keys, int64_t *least, int rows, size_t columns,
                    float factor)
{
    int row = blockIdx.x * blockDim.x + threadIdx.x;
    if (row >= rows)
        return;
    int64_t best = INT64_MAX;
    for (size_t i = row * columns; i < (row + 1) * columns; i++) {
        table[i] += factor;
        best = keys[i] < best ? keys[i] : best;
    }
    least[row] = best;
}

void run_mix(float *d_table, const int64_t *d_keys, int64_t *d_least, int rows, size_t columns,
             float factor)
{
    mix<<<(rows + 31) / 32, 32>>>(d_table, d_keys, d_least, rows, columns, factor);
}
