#include "support/buffer.h"
#include <string.h>

__global__ void set(int *value) { *value = 1; }
int main()
{
    Buffer<int> d_values(64);
    int on_stack[5] = {};
    cudaHostRegister(on_stack, sizeof on_stack, 0);
    cudaMemcpyAsync(on_stack, d_values, sizeof on_stack, cudaMemcpyDeviceToHost); // relates
    printf("%d\n", on_stack[4]); // finds: missing-synchronisation

    static int mapped[3];
    cudaHostRegister(mapped, sizeof mapped, cudaHostRegisterMapped);
    set<<<1, 1>>>(mapped + 2);
    for (int i = 0; i < 3; i++)
        printf("%d\n", mapped[i]); // finds: missing-synchronisation

    int *staging = (int *)calloc(64, sizeof(int)), next[64] = {};
    cudaHostRegister(staging, sizeof next, 0);
    cudaMemcpyAsync(d_values, staging + 32, 32 * sizeof(int), cudaMemcpyHostToDevice);
    memcpy(staging, next, sizeof next); // finds: missing-synchronisation

    int *counts = (int *)calloc(64, sizeof(int));
    cudaHostRegister(counts, sizeof next, 0);
    cudaMemcpyAsync(d_values, counts, sizeof next, cudaMemcpyHostToDevice);
    counts[7] += 1; // finds: missing-synchronisation
    cudaDeviceSynchronize();
}
