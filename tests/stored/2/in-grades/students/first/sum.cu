#include <stdio.h>

__global__ void add(const int *values, int *sum)
{
    atomicAdd(sum, values[threadIdx.x]);
}

int main()
{
    int n = 0, sum = 0, values[1024], *d_values, *d_sum;
    scanf("%d", &n);
    for (int i = 0; i < n; i++)
        scanf("%d", &values[i]);
    cudaMalloc(&d_values, sizeof values);
    cudaMalloc(&d_sum, sizeof sum);
    cudaMemcpy(d_values, values, n * sizeof(int), cudaMemcpyHostToDevice);
    cudaMemcpy(d_sum, &sum, sizeof sum, cudaMemcpyHostToDevice);
    add<<<1, n>>>(d_values, d_sum);
    cudaMemcpy(&sum, d_sum, sizeof sum, cudaMemcpyDeviceToHost);
    printf("%d\n", sum);
    cudaFree(d_values);
    cudaFree(d_sum);
}
