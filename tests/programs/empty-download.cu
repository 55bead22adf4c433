#include "support/buffer.h"

__global__ void fill(int *out) { out[threadIdx.x] = 1; }
int main()
{
    Buffer<int> out(4);
    int values[4] = {};
    fill<<<1, 4>>>(out); // relates
    cudaMemcpy3DParms download = {};
    download.srcPtr = make_cudaPitchedPtr(out, sizeof values, 4, 1);
    download.dstPtr = make_cudaPitchedPtr(values, sizeof values, 4, 1);
    download.extent = make_cudaExtent(sizeof values, 1, 0);
    download.kind = cudaMemcpyDeviceToHost;
    cudaMemcpy3D(&download); // finds: result-not-copied
    printf("%d\n", values[0]);
}
