// prints: cudaErrorIllegalAddress
#include <stdio.h>

__global__ void twice(int *value)
{
    *value *= 2; // finds: wrong-memory-space
}
int main()
{
    int value = 1;
    cudaHostRegister(&value, sizeof value, cudaHostRegisterReadOnly); // relates
    twice<<<1, 1>>>(&value);
    puts(cudaGetErrorName(cudaDeviceSynchronize()));
}
