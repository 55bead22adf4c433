#include <cooperative_groups.h>
#include <stdio.h>

__global__ void meet(int *count)
{
    cooperative_groups::this_grid().sync();
    if (threadIdx.x == 0)
        atomicAdd(count, 1);
}

int main(void)
{
    int *d_count, count = 0, blocks = 0, units = 0;
    void *arguments[] = {&d_count};
    cudaMalloc(&d_count, sizeof count);
    cudaMemset(d_count, 0, sizeof count);
    // A program that does not ask may count on a real card.
    cudaLaunchCooperativeKernel((void *)meet, 40, 256, arguments);
    cudaLaunchCooperativeKernel((void *)meet, 500, 1024, arguments); // finds: invalid-launch
    // says: where an H100 has room for 264

    cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, meet, 256, 0);
    cudaDeviceGetAttribute(&units, cudaDevAttrMultiProcessorCount, 0);
    blocks *= units;
    cudaLaunchCooperativeKernel((void *)meet, blocks, 256, arguments);
    cudaLaunchCooperativeKernel((void *)meet, blocks + 1, 256, arguments); // finds: invalid-launch
    cudaMemcpy(&count, d_count, sizeof count, cudaMemcpyDeviceToHost);
    printf("%d\n", count - blocks); // prints: 40
    cudaFree(d_count);
}
