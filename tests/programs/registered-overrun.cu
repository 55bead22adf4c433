#include <stdlib.h>

__global__ void set(int *values)
{
    values[threadIdx.x] = 1; // finds: out-of-bounds
}
int main()
{
    int *values = (int *)malloc(8 * sizeof(int));
    cudaHostRegister(values, 8 * sizeof(int), 0); // relates
    set<<<1, 9>>>(values);
    cudaHostUnregister(values);
    free(values);
}
