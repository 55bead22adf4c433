// says: `cudaDeviceReset` has destroyed
int main()
{
    cudaStream_t stream;
    cudaEvent_t event;
    cudaGraph_t graph;
    cudaGraphExec_t executable;
    cudaStreamCreate(&stream), cudaEventCreate(&event);
    cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);
    cudaStreamEndCapture(stream, &graph);
    cudaGraphInstantiate(&executable, graph, 0);
    cudaDeviceReset(); // relates
    cudaEventRecord(event); // finds: failed-call
    cudaGraphLaunch(executable, 0); // finds: failed-call
    cudaStreamDestroy(stream); // finds: failed-call
    cudaGraphDestroy(graph);
}
