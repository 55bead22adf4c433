// Each block takes the other's number twice, so the later block writes what the earlier reads.
#include <cooperative_groups.h>

__global__ void exchange(int *numbers)
{
    cooperative_groups::grid_group grid = cooperative_groups::this_grid();
    int own = blockIdx.x + 1;
    for (int round = 0; round < 2; round++) {
        numbers[blockIdx.x] = 10 * own;
        grid.sync();
        own = numbers[1 - blockIdx.x];
        grid.sync();
    }
}

int main()
{
    int *d_numbers;
    cudaMalloc(&d_numbers, 2 * sizeof(int));
    void *arguments[] = {&d_numbers};
    cudaLaunchCooperativeKernel((void *)exchange, 2, 1, arguments);
    cudaFree(d_numbers);
}
