#include <stdio.h>
#include <unistd.h>

__global__ void set(int *value) { *value = 1; }
int main()
{
    int *pinned;
    cudaMallocHost(&pinned, 2 * sizeof(int));
    set<<<1, 1>>>(pinned);
    cudaLaunchHostFunc(0, [](void *) {}, NULL);
    pinned[1] = 0;
    usleep(400000);
    printf("%d\n", pinned[0]); // finds: missing-synchronisation
    cudaFreeHost(pinned);
}
