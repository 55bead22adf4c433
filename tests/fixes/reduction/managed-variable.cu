// The blocks' sums lie in a managed variable, which only kernels touch.
#include "lab.h"

__managed__ long long parts[40];

__global__ void add_blocks(const int *values, int n)
{
    __shared__ long long sums[256];
    int t = threadIdx.x, i = blockIdx.x * 256 + t;
    sums[t] = i < n ? values[i] : 0;
    for (int half = 128; half > 0; half /= 2) {
        __syncthreads();
        if (t < half)
            sums[t] += sums[t + half];
    }
    if (t == 0)
        parts[blockIdx.x] = sums[0];
}

__global__ void add_parts(int count, long long *total)
{
    long long sum = 0;
    for (int i = 0; i < count; i++)
        sum += parts[i];
    *total = sum;
}

void run_reduction(const int *d_values, int n, long long *d_total)
{
    add_blocks<<<(n + 255) / 256, 256>>>(d_values, n);
    add_parts<<<1, 1>>>((n + 255) / 256, d_total);
}
