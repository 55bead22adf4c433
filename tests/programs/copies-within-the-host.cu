// They are done when the call returns.
// prints: 4 4
#include <stdio.h>

int main()
{
    int *pinned, plain[2] = {3, 4};
    cudaStream_t stream;
    cudaStreamCreate(&stream);
    cudaMallocHost(&pinned, 2 * sizeof plain);
    cudaMemcpyAsync(pinned, plain, sizeof plain, cudaMemcpyHostToHost, stream);
    printf("%d ", pinned[1]);
    cudaMemcpyAsync(pinned + 2, pinned, sizeof plain, cudaMemcpyDefault, stream);
    printf("%d\n", pinned[3]);
    cudaFreeHost(pinned);
}
