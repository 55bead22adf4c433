// prints: kernel
// prints: cudaErrorNotPermitted
#include <stdio.h>

__global__ void say() { printf("kernel\n"); }
static void launch(void *)
{
    say<<<1, 1>>>(); // finds: failed-call
    puts(cudaGetErrorName(cudaGetLastError()));
}
static void crash(void *data)
{
    *(int *)data = 1; // finds: null-pointer
}
int main()
{
    say<<<1, 1>>>();
    cudaLaunchHostFunc(0, launch, NULL);
    cudaLaunchHostFunc(0, crash, NULL);
    cudaDeviceSynchronize();
}
