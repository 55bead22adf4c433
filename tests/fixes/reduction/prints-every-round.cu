// Its kernel prints more than the limit on output, and that costs nothing of the budget.
// prints: 400
// stderr: adding up 5
#include "lab.h"

__global__ void add_up(const int *values, int n, long long *total)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    long long sum = i < n ? values[i] : 0;
    for (int distance = 16; distance > 0; distance /= 2) {
        sum += __shfl_down_sync(~0u, sum, distance);
        printf("%s %200lld\n", "so far", sum);
    }
    if (threadIdx.x == 0)
        atomicAdd((unsigned long long *)total, (unsigned long long)sum);
}

void run_reduction(const int *d_values, int n, long long *d_total)
{
    printf("adding up %d\n", n);
    CHECK(cudaMemset(d_total, 0, sizeof *d_total));
    add_up<<<(n + 31) / 32, 32>>>(d_values, n, d_total);
}
