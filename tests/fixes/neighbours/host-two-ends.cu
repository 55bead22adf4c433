// The kernel skips the first and last days; the host works those two out.
// anywhere: not-computed-on-device
// says: Part of the output
#include <stdio.h>
#include <stdlib.h>

#define THREADS 128

__global__ void smooth(const int *levels, int *smoothed, int n)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i > 0 && i < n - 1) {
        int before = i > 0 ? levels[i - 1] : levels[i];
        int after = i < n - 1 ? levels[i + 1] : levels[i];
        smoothed[i] = (before + levels[i] + after) / 3;
    }
}

int main(void)
{
    int n = 0;
    scanf("%d", &n);
    size_t bytes = n * sizeof(int);
    int *levels = (int *)malloc(bytes);
    for (int i = 0; i < n; i++)
        scanf("%d", &levels[i]);

    int *d_levels, *d_smoothed;
    cudaMalloc(&d_levels, bytes);
    cudaMalloc(&d_smoothed, bytes);
    cudaMemcpy(d_levels, levels, bytes, cudaMemcpyHostToDevice);

    int blocks = (n + THREADS - 1) / THREADS;
    smooth<<<blocks, THREADS>>>(d_levels, d_smoothed, n);
    int first = (2 * levels[0] + levels[n > 1]) / 3, last = (2 * levels[n - 1] + levels[n - 1 - (n > 1)]) / 3;
    if (n > 2)
        cudaMemcpy(levels + 1, d_smoothed + 1, bytes - 2 * sizeof(int), cudaMemcpyDeviceToHost);
    levels[0] = first;
    levels[n - 1] = last;

    for (int i = 0; i < n; i++)
        printf("%d\n", levels[i]);

    cudaFree(d_levels);
    cudaFree(d_smoothed);
    free(levels);
    return 0;
}
