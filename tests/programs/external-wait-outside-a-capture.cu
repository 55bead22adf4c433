int main()
{
    cudaEvent_t event;
    cudaEventCreate(&event);
    cudaEventRecord(event);
    cudaStreamWaitEvent(0, event, cudaEventWaitExternal); // finds: failed-call
    cudaEventDestroy(event);
}
