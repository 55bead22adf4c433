// A launch that prints keeps a record of every byte, and so needs the most memory.
#include <stdio.h>

__global__ void brighten(unsigned char *pixels)
{
    size_t i = blockIdx.x * (size_t)blockDim.x + threadIdx.x;
    pixels[i] += 1;
    if (i == 0)
        printf("started\n");
}

int main()
{
    const size_t size = 1 << 24;
    unsigned char *d_pixels, first;
    cudaMalloc(&d_pixels, size);
    cudaMemset(d_pixels, 0, size);
    brighten<<<size / 256, 256>>>(d_pixels);
    cudaMemcpy(&first, d_pixels, 1, cudaMemcpyDeviceToHost);
    printf("%d\n", first);
    cudaFree(d_pixels);
}
