// prints: 21
#include "support/buffer.h"

__global__ void set(int *value) { *value = 1; }
__global__ void add(const int *from, int *to) { *to += *from; }
int main()
{
    Buffer<int> d_total(1);
    cudaStream_t first, second;
    cudaStreamCreate(&first), cudaStreamCreate(&second);
    cudaEvent_t made;
    cudaEventCreate(&made);
    int *d_piece;
    for (int i = 0; i < 20; i++) { // More than the GPU has, were none freed in between.
        cudaMallocAsync(&d_piece, 1 << 30, first);
        set<<<1, 1, 0, first>>>(d_piece);
        add<<<1, 1, 0, first>>>(d_piece, d_total);
        cudaFreeAsync(d_piece, first);
    }
    cudaMallocAsync(&d_piece, sizeof(int), first);
    cudaEventRecord(made, first);
    cudaStreamWaitEvent(second, made);
    set<<<1, 1, 0, second>>>(d_piece);
    cudaStreamSynchronize(second);
    int *d_spare;
    cudaMallocAsync(&d_spare, sizeof(int), second);
    add<<<1, 1, 0, second>>>(d_piece, d_total);
    cudaFree(d_spare);
    cudaStreamSynchronize(second);
    cudaFree(d_piece);
    d_total.print_sum();
}
