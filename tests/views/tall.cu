#include "height.h"
#include <stdio.h>

__global__ void twice(const int *in, int *out, int width)
{
    int y = blockIdx.y * blockDim.y + threadIdx.y;
    out[y * width + threadIdx.x] = 2 * in[threadIdx.x];
}

int main()
{
    int width = 0, values[] = {10, 11, 12, 13, 14, 15}, first, *d_in, *d_out;
    scanf("%d", &width);
    cudaMalloc(&d_in, sizeof values);
    cudaMalloc(&d_out, HEIGHT * width * sizeof(int));
    cudaMemcpy(d_in, values, sizeof values, cudaMemcpyHostToDevice);
    twice<<<dim3(1, HEIGHT / 8), dim3(width, 8)>>>(d_in, d_out, width);
    cudaMemcpy(&first, d_out, sizeof first, cudaMemcpyDeviceToHost);
    cudaFree(d_in);
    cudaFree(d_out);
    return first != 20;
}
