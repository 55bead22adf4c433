#include "support/buffer.h"

int main()
{
    Buffer<int> d_value(1);
    cudaStream_t trunk, branch;
    cudaStreamCreate(&trunk), cudaStreamCreate(&branch);
    cudaEvent_t fork;
    cudaEventCreate(&fork);
    cudaGraph_t graph;
    cudaStreamBeginCapture(trunk, cudaStreamCaptureModeGlobal);
    cudaEventRecord(fork, trunk);
    cudaStreamWaitEvent(branch, fork);
    cudaMemsetAsync(d_value, 0, sizeof(int), branch); // relates
    cudaStreamEndCapture(trunk, &graph); // finds: failed-call
}
