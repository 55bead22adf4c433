#include "support/buffer.h"

__global__ void set(int *value)
{
    *value = 1; // finds: stream-race
}
__global__ void reset(int *value)
{
    *value = 0; // relates
}
int main()
{
    cudaStream_t first, second;
    cudaStreamCreate(&first), cudaStreamCreate(&second);
    int *d_early, *d_busy, *d_twice;
    cudaMallocAsync(&d_early, sizeof(int), first); // relates
    set<<<1, 1, 0, second>>>(d_early);
    cudaDeviceSynchronize();
    cudaFree(d_early);

    cudaMallocAsync(&d_busy, sizeof(int), first);
    reset<<<1, 1, 0, first>>>(d_busy);
    cudaFree(d_busy); // finds: use-after-free

    cudaMallocAsync(&d_twice, sizeof(int), first);
    cudaFreeAsync(d_twice, first);
    cudaFreeAsync(d_twice, first); // finds: double-free
}
