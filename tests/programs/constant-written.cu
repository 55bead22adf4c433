#include <stdio.h>

__constant__ int table[4];

__device__ void put(int *place) { *place = 9; } // finds: wrong-memory-space
// says: writes to `table`, which is `__constant__`

__global__ void change(int *out)
{
    put(table);
    *out = table[0];
}

int main(void)
{
    int *d_out, out = 0;
    cudaMalloc(&d_out, sizeof out);
    change<<<1, 1>>>(d_out);
    printf("%s\n", cudaGetErrorName(cudaMemcpy(&out, d_out, sizeof out, cudaMemcpyDeviceToHost)));
    // prints: cudaSuccess
    cudaFree(d_out);
}
