// A single row or column is its own transpose, so it is copied device to device with no kernel.
#include "lab.h"

#define TILE 32

__global__ void transpose(const int *in, int *out, int rows, int columns)
{
    __shared__ int tile[TILE][TILE + 1];
    int top = blockIdx.y * TILE;
    int left = blockIdx.x * TILE;
    int x = threadIdx.x;

    for (int y = threadIdx.y; y < TILE; y += blockDim.y)
        if (top + y < rows && left + x < columns)
            tile[y][x] = in[(top + y) * columns + left + x];
    __syncthreads();

    for (int y = threadIdx.y; y < TILE; y += blockDim.y)
        if (left + y < columns && top + x < rows)
            out[(left + y) * rows + top + x] = tile[x][y];
}

void run_transpose(const int *d_in, int *d_out, int rows, int columns)
{
    if (rows == 1 || columns == 1) {
        CHECK(cudaMemcpy(d_out, d_in, rows * columns * sizeof(int), cudaMemcpyDeviceToDevice));
        return;
    }
    dim3 block(TILE, 8);
    dim3 grid((columns + TILE - 1) / TILE, (rows + TILE - 1) / TILE);
    transpose<<<grid, block>>>(d_in, d_out, rows, columns);
}
