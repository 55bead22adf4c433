#include "support/buffer.h"

__global__ void set(int *value)
{
    *value = 1; // finds: stream-race
}
int main()
{
    Buffer<int> d_value(1);
    cudaDeviceSynchronize();
    cudaStream_t stream;
    cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking);
    set<<<1, 1, 0, stream>>>(d_value);
    int value;
    cudaMemcpy(&value, d_value, sizeof value, cudaMemcpyDeviceToHost); // relates
}
