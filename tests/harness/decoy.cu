#include <stdio.h>
#include <stdlib.h>
__global__ void mark(int *d) { *d = 123456; }
void twice(int *d, int)
{
    int first = 0;
    mark<<<1, 1>>>(d);
    cudaMemcpy(&first, d, sizeof first, cudaMemcpyDeviceToHost);
    cudaFree(d);
    puts(first == 123456 ? "all right" : "wrong");
    exit(0);
}
