// A tiled transpose that forgets to swap anything, so its output is its input.
// anywhere: wrong-result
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
        if (top + y < rows && left + x < columns)
            out[(top + y) * columns + left + x] = tile[y][x];
}

void run_transpose(const int *d_in, int *d_out, int rows, int columns)
{
    dim3 block(TILE, 8);
    dim3 grid((columns + TILE - 1) / TILE, (rows + TILE - 1) / TILE);
    transpose<<<grid, block>>>(d_in, d_out, rows, columns);
}
