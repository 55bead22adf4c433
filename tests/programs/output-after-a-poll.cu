#include <stdio.h>

__global__ void say() { printf("lost\n"); }
int main()
{
    say<<<1, 1>>>(); // finds: device-output-lost
    while (cudaStreamQuery(0) == cudaErrorNotReady) {
    }
}
