// status: 0
// prints: 310 cm
// stderr: block 4 sees
#include <stdio.h>

__global__ void deepen(const int *depths, int *deepest)
{
    printf("block %d sees %d\n", blockIdx.x, depths[blockIdx.x]);
    atomicMax(deepest, depths[blockIdx.x]);
}

int main()
{
    int n = 0, depths[1000];
    scanf("%d", &n);
    for (int i = 0; i < n; i++)
        scanf("%d", &depths[i]);
    int *d, deepest = 0;
    cudaMalloc(&d, (n + 1) * sizeof(int));
    cudaMemset(d, 0, sizeof(int));
    cudaMemcpy(d + 1, depths, n * sizeof(int), cudaMemcpyHostToDevice);
    deepen<<<n, 1>>>(d + 1, d);
    cudaMemcpy(&deepest, d, sizeof(int), cudaMemcpyDeviceToHost);
    cudaFree(d);
    printf("%d cm\n", deepest);
}
