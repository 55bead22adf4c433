// An H200 runs 3 of these calls with the first limit, and not 4.
#include <stdio.h>

__device__ int descend(int n)
{
    volatile int row[64];
    row[n % 64] = n;
    return n ? descend(n - 1) + row[n % 64] : 0; // finds: stack-overflow
    // says: runs out of stack 4 calls deep
}

__global__ void start(int *out, int calls) { *out = descend(calls - 1); }

// Without recursion, the driver gives a kernel whatever it needs.
__global__ void wide(int *out)
{
    volatile int row[4000];
    row[*out] = 1;
    *out = row[*out];
}

static void run(int *d_out, int calls)
{
    start<<<1, 1>>>(d_out, calls);
    printf("%d: %s\n", calls, cudaGetErrorName(cudaDeviceSynchronize()));
}

int main(void)
{
    int *d_out;
    cudaMalloc(&d_out, sizeof(int));
    run(d_out, 3); // prints: 3: cudaSuccess
    wide<<<1, 1>>>(d_out);
    cudaDeviceSetLimit(cudaLimitStackSize, 400 << 10);
    run(d_out, 1200); // prints: 1200: cudaSuccess
    cudaDeviceSetLimit(cudaLimitStackSize, 1024);
    run(d_out, 4); // prints: 4: cudaErrorIllegalAddress
}
