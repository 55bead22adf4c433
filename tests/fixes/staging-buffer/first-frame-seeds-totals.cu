// The first frame is uploaded straight into the totals, so a single frame needs no kernel.
#include <stdio.h>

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
    cudaMallocHost(&staging, bytes);
    cudaMallocHost(&totals, bytes);
    int *d_frame, *d_totals;
    cudaMalloc(&d_frame, bytes);
    cudaMalloc(&d_totals, bytes);
    cudaStream_t stream;
    cudaStreamCreate(&stream);

    for (int frame = 0; frame < frames; frame++) {
        for (int i = 0; i < pixels; i++)
            staging[i] = read_number();
        cudaMemcpyAsync(frame ? d_frame : d_totals, staging, bytes, cudaMemcpyHostToDevice, stream);
        cudaStreamSynchronize(stream);
        if (frame > 0)
            add_frame<<<(pixels + 255) / 256, 256, 0, stream>>>(d_frame, pixels, d_totals);
    }

    cudaMemcpyAsync(totals, d_totals, bytes, cudaMemcpyDeviceToHost, stream);
    cudaStreamSynchronize(stream);
    for (int i = 0; i < pixels; i++)
        printf("pixel %d: %d\n", i + 1, totals[i]);

    cudaStreamDestroy(stream);
    cudaFree(d_frame);
    cudaFree(d_totals);
    cudaFreeHost(staging);
    cudaFreeHost(totals);
    return 0;
}
