// says: different branches of a graph
#include "support/buffer.h"

__global__ void set(int *value)
{
    *value = 1; // relates
}
__global__ void take(const int *from, int *to)
{
    *to = *from; // finds: stream-race
}
int main()
{
    Buffer<int> d_value(1), d_result(1);
    cudaStream_t trunk, branch;
    cudaStreamCreate(&trunk), cudaStreamCreate(&branch);
    cudaEvent_t fork, join;
    cudaEventCreate(&fork), cudaEventCreate(&join);
    cudaGraph_t graph;
    cudaGraphExec_t executable;
    cudaStreamBeginCapture(trunk, cudaStreamCaptureModeGlobal);
    cudaEventRecord(fork, trunk);
    cudaStreamWaitEvent(branch, fork);
    set<<<1, 1, 0, trunk>>>(d_value);
    take<<<1, 1, 0, branch>>>(d_value, d_result);
    cudaEventRecord(join, branch);
    cudaStreamWaitEvent(trunk, join);
    cudaStreamEndCapture(trunk, &graph);
    cudaGraphInstantiate(&executable, graph, 0);
    cudaGraphLaunch(executable, trunk);
    d_result.print_sum();
}
