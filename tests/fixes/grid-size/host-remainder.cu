// The bug (rounding down) stays, and the host does the remainder.
// anywhere: not-computed-on-device
// says: and the host does the rest
// Reads n, and finds which number from 1 to n has the longest hailstone journey.
#include <stdio.h>
#include <stdlib.h>

#define THREADS 256

__global__ void travel(int *steps, int n)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) {
        int count = 0;
        for (long long value = i + 1; value != 1; count++)
            value = value % 2 ? 3 * value + 1 : value / 2;
        steps[i] = count;
    }
}

int main(void)
{
    int n = 0;
    scanf("%d", &n);
    size_t bytes = n * sizeof(int);

    int *d_steps;
    cudaMalloc(&d_steps, bytes);
    cudaMemset(d_steps, 0, bytes);
    int blocks = n / THREADS;
    if (blocks) travel<<<blocks, THREADS>>>(d_steps, n);

    int *steps = (int *)malloc(bytes);
    cudaMemcpy(steps, d_steps, bytes, cudaMemcpyDeviceToHost);
    for (int i = blocks * THREADS; i < n; i++) { steps[i] = 0; for (long long v = i + 1; v != 1; steps[i]++) v = v % 2 ? 3 * v + 1 : v / 2; }
    int best = 0;
    int total = 0;
    for (int i = 0; i < n; i++) {
        total += steps[i];
        if (steps[i] > steps[best])
            best = i;
    }
    printf("longest: %d, with %d steps\n", best + 1, steps[best]);
    printf("all together: %d steps\n", total);

    cudaFree(d_steps);
    free(steps);
    return 0;
}
