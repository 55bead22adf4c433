// A kernel finds the longest row, in a mapped word; the host then picks a thread or a warp for each row.
#include "lab.h"

#define BLOCK 256

__global__ void multiply(const int *starts, const int *columns, const int *values, const int *x,
                         int *y, int rows)
{
    int row = blockIdx.x * blockDim.x + threadIdx.x;
    if (row >= rows)
        return;

    int sum = 0;
    for (int k = starts[row]; k < starts[row + 1]; k++)
        sum += values[k] * x[columns[k]];
    y[row] = sum;
}

__global__ void measure(const int *starts, int rows, int *longest)
{
    int r = blockIdx.x * 256 + threadIdx.x;
    if (r < rows) atomicMax(longest, starts[r + 1] - starts[r]);
}
__global__ void by_warp(const int *starts, const int *columns, const int *values, const int *x, int *y)
{
    int s = 0;
    for (int k = starts[blockIdx.x] + threadIdx.x; k < starts[blockIdx.x + 1]; k += 32) s += values[k] * x[columns[k]];
    for (int d = 16; d; d /= 2) s += __shfl_down_sync(~0u, s, d);
    if (threadIdx.x == 0) y[blockIdx.x] = s;
}

void run_sparse_multiply(const int *d_starts, const int *d_columns, const int *d_values,
                         const int *d_x, int *d_y, int rows)
{
    int *longest, *d_longest;
    CHECK(cudaHostAlloc(&longest, sizeof(int), cudaHostAllocMapped));
    CHECK(cudaHostGetDevicePointer(&d_longest, longest, 0));
    *longest = 0;
    measure<<<(rows + 255) / 256, 256>>>(d_starts, rows, d_longest);
    lab_wait();
    if (*longest > 32)
        by_warp<<<rows, 32>>>(d_starts, d_columns, d_values, d_x, d_y);
    else
        multiply<<<(rows + 255) / 256, 256>>>(d_starts, d_columns, d_values, d_x, d_y, rows);
    CHECK(cudaFreeHost(longest));
}
