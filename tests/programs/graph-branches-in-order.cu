// A diamond with memory of its own, launched in turn in streams that nothing else orders.
// prints: 80
#include "support/buffer.h"

__global__ void add(const int *from, int *to) { *to += *from; }
int main()
{
    Buffer<int> d_value(1, 1), d_left(1);
    cudaStream_t trunk, branch;
    cudaStreamCreate(&trunk), cudaStreamCreate(&branch);
    cudaEvent_t fork, join;
    cudaEventCreate(&fork), cudaEventCreate(&join);
    cudaGraph_t graph;
    cudaGraphExec_t executable;
    cudaStreamBeginCapture(trunk, cudaStreamCaptureModeGlobal);
    int *d_right;
    cudaMallocAsync(&d_right, sizeof(int), trunk);
    cudaMemsetAsync(d_left, 0, sizeof(int), trunk);
    cudaEventRecord(fork, trunk);
    cudaStreamWaitEvent(branch, fork);
    add<<<1, 1, 0, trunk>>>(d_value, d_left);
    cudaMemcpyAsync(d_right, d_value, sizeof(int), cudaMemcpyDeviceToDevice, branch);
    cudaEventRecord(join, branch);
    cudaStreamWaitEvent(trunk, join);
    add<<<1, 1, 0, trunk>>>(d_left, d_value);
    add<<<1, 1, 0, trunk>>>(d_right, d_value);
    cudaFreeAsync(d_right, trunk);
    cudaStreamEndCapture(trunk, &graph);
    cudaGraphInstantiate(&executable, graph, 0);
    for (cudaStream_t stream : {trunk, branch, (cudaStream_t)0, trunk})
        cudaGraphLaunch(executable, stream);
    Buffer<int> d_less(1, -1);
    add<<<1, 1>>>(d_less, d_value);
    d_value.print_sum();
}
