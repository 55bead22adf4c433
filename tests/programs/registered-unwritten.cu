#include "support/buffer.h"

__global__ void add(int *values)
{
    values[0] += values[1]; // finds: uninitialised-value
}
int main()
{
    Buffer<int> d_values(2);
    int *values = (int *)malloc(2 * sizeof(int));
    values[0] = 1;
    cudaHostRegister(values, 2 * sizeof(int), 0);
    cudaMemcpyAsync(d_values, values, 2 * sizeof(int), cudaMemcpyHostToDevice); // relates
    add<<<1, 1>>>(d_values);
    d_values.print_sum();
    cudaHostUnregister(values);
    free(values);
}
