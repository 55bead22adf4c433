// The quotient is thrown away, so nothing depends on it.
#include <stdio.h>

__global__ void average(const int *counts, int *out)
{
    int share = 100 / counts[threadIdx.x];
    out[threadIdx.x] = counts[threadIdx.x] ? share : -1;
}

int main(void)
{
    int *d_counts, *d_out, values[2] = {4, 0};
    cudaMalloc(&d_counts, sizeof values);
    cudaMalloc(&d_out, sizeof values);
    cudaMemcpy(d_counts, values, sizeof values, cudaMemcpyHostToDevice);
    average<<<1, 2>>>(d_counts, d_out);
    cudaMemcpy(values, d_out, sizeof values, cudaMemcpyDeviceToHost);
    printf("%d %d\n", values[0], values[1]); // prints: 25 -1
    cudaFree(d_counts);
    cudaFree(d_out);
}
