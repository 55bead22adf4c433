// Reads several exposures of the night sky, and prints the total light in each pixel.
#include <stdio.h>
#include <stdlib.h>

__global__ void add_frame(const int *frame, int pixels, int *totals)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < pixels)
        totals[i] += frame[i];
}

static int read_number(void)
{
    int number = 0;
    scanf("%d", &number);
    return number;
}

int main(void)
{
    int frames = read_number();
    int pixels = read_number();
    size_t bytes = pixels * sizeof(int);

    int *staging, *totals;
    staging = (int *)malloc(bytes);
    cudaHostRegister(staging, bytes, cudaHostRegisterDefault);
    cudaMallocHost(&totals, bytes);
    int *d_frame, *d_totals;
    cudaMalloc(&d_frame, bytes);
    cudaMalloc(&d_totals, bytes);
    cudaStream_t stream;
    cudaStreamCreate(&stream);
    cudaMemsetAsync(d_totals, 0, bytes, stream);

    for (int frame = 0; frame < frames; frame++) {
        for (int i = 0; i < pixels; i++)
            staging[i] = read_number(); // finds: missing-synchronisation
        cudaMemcpyAsync(d_frame, staging, bytes, cudaMemcpyHostToDevice, stream);
        add_frame<<<(pixels + 255) / 256, 256, 0, stream>>>(d_frame, pixels, d_totals);
    }

    cudaMemcpyAsync(totals, d_totals, bytes, cudaMemcpyDeviceToHost, stream);
    cudaStreamSynchronize(stream);
    for (int i = 0; i < pixels; i++)
        printf("pixel %d: %d\n", i + 1, totals[i]);

    cudaStreamDestroy(stream);
    cudaFree(d_frame);
    cudaFree(d_totals);
    cudaHostUnregister(staging);
    free(staging);
    cudaFreeHost(totals);
    return 0;
}
