#include "support/buffer.h"

__global__ void make(int **slot)
{
    *slot = new int(4); // relates
}
__global__ void drop(int **slot) { delete *slot; }
int main()
{
    Buffer<int *> d_slot(1);
    int *d_block, value;
    make<<<1, 1>>>(d_slot);
    cudaMemcpy(&d_block, d_slot, sizeof d_block, cudaMemcpyDeviceToHost);
    cudaMemcpy(&value, d_block, sizeof value, cudaMemcpyDeviceToHost); // finds: failed-call
    cudaMemset(d_block, 0, sizeof value); // finds: failed-call
    cudaDeviceSetLimit(cudaLimitMallocHeapSize, 1 << 25); // finds: failed-call
    drop<<<1, 1>>>(d_slot);
}
