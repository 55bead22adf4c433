#include "support/buffer.h"

int main()
{
    Buffer<int> d_first(4), d_second(4);
    cudaStream_t down, up;
    cudaStreamCreate(&down), cudaStreamCreate(&up);
    int relay[4] = {};
    cudaHostRegister(relay, sizeof relay, 0);
    cudaMemcpyAsync(relay, d_first, sizeof relay, cudaMemcpyDeviceToHost, down); // relates
    cudaMemcpyAsync(d_second, relay, sizeof relay, cudaMemcpyHostToDevice, up); // finds: stream-race
    cudaHostUnregister(relay);
}
