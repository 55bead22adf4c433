// The host reads a "changed" flag back after each step, to decide whether to launch the next.
#include "lab.h"

__global__ void spread(const int *in, int *out, int rows, int columns, int *changed)
{
    int x = blockIdx.x * blockDim.x + threadIdx.x;
    int y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x >= columns || y >= rows)
        return;

    int i = y * columns + x;
    int heat = in[i];
    if (x > 0 && x < columns - 1 && y > 0 && y < rows - 1)
        heat = (4 * heat + in[i - 1] + in[i + 1] + in[i - columns] + in[i + columns]) / 8;
    out[i] = heat;
    if (heat != in[i])
        atomicOr(changed, 1);
}

void run_stencil(const int *d_start, int *d_end, int rows, int columns, int steps)
{
    size_t bytes = rows * columns * sizeof(int);
    int *d_spare;
    CHECK(cudaMalloc(&d_spare, bytes));

    int *d_changed;
    CHECK(cudaMalloc(&d_changed, sizeof(int)));
    dim3 block(16, 16);
    dim3 grid((columns + block.x - 1) / block.x, (rows + block.y - 1) / block.y);
    const int *from = d_start;
    for (int left = steps; left > 0; left--) {
        // The two buffers take turns, so that the last step writes d_end.
        int *to = left % 2 ? d_end : d_spare;
        int changed = 0;
        CHECK(cudaMemcpy(d_changed, &changed, sizeof changed, cudaMemcpyHostToDevice));
        spread<<<grid, block>>>(from, to, rows, columns, d_changed);
        from = to;
        CHECK(cudaMemcpy(&changed, d_changed, sizeof changed, cudaMemcpyDeviceToHost));
        if (!changed)
            break;
    }
    if (from != d_end)
        CHECK(cudaMemcpy(d_end, from, bytes, cudaMemcpyDeviceToDevice));
    CHECK(cudaFree(d_changed));
    lab_wait();
    CHECK(cudaFree(d_spare));
}
