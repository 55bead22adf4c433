// The rules of stream capture.
#include "probe.h"
#include <thread>

__global__ void add(int *p) { *p += 1; }
static void CUDART_CB callback(cudaStream_t, cudaError_t, void *) {}
static cudaStream_t a, b;
static cudaEvent_t e, f;
static cudaGraph_t g;

static void begin(cudaStreamCaptureMode mode = cudaStreamCaptureModeGlobal)
{
    a = new_stream(), b = new_stream();
    cudaEventCreate(&e), cudaEventCreate(&f);
    cudaStreamBeginCapture(a, mode);
}
static void branch() { cudaEventRecord(e, a), cudaStreamWaitEvent(b, e); }
static void end()
{
    size_t count = 0;
    cudaStreamCaptureStatus of_a, of_b;
    g = NULL;
    SHOW(cudaStreamEndCapture(a, &g));
    if (g)
        cudaGraphGetNodes(g, NULL, &count);
    cudaStreamIsCapturing(a, &of_a), cudaStreamIsCapturing(b, &of_b);
    printf("graph %d, nodes %zu, capturing %d %d\n", g != NULL, count, of_a, of_b);
}
static void launch()
{
    cudaGraphExec_t x;
    if (g && !cudaGraphInstantiate(&x, g, 0))
        SHOW(cudaGraphLaunch(x, a)), SHOW(cudaStreamSynchronize(a));
}

int main(int argc, char **argv)
{
    int *d, *p, h = 7;
    float time;
    cudaMalloc(&d, 8), cudaMemset(d, 0, 8), cudaDeviceSynchronize();
    CASE("unjoined") { begin(), branch(), add<<<1, 1, 0, b>>>(d), end(); }
    CASE("empty branch") { begin(), add<<<1, 1, 0, a>>>(d), branch(), add<<<1, 1, 0, a>>>(d), end(); }
    CASE("work after the join") {
        begin(), branch(), add<<<1, 1, 0, b>>>(d), cudaEventRecord(f, b), cudaStreamWaitEvent(a, f);
        add<<<1, 1, 0, b>>>(d + 1), end();
    }
    CASE("ended in the branch") { begin(), branch(), SHOW(cudaStreamEndCapture(b, &g)), end(); }
    CASE("two captures meet") {
        begin(), cudaStreamBeginCapture(b, cudaStreamCaptureModeGlobal), add<<<1, 1, 0, a>>>(d);
        cudaEventRecord(e, a), SHOW(cudaStreamWaitEvent(b, e)), SHOW(cudaStreamEndCapture(b, &g)), end();
    }
    CASE("event from outside") {
        begin(), add<<<1, 1, 0, b>>>(d), cudaEventRecord(e, b), SHOW(cudaStreamWaitEvent(a, e)), end();
        cudaDeviceSynchronize();
    }
    CASE("finished event from outside") {
        begin(cudaStreamCaptureModeRelaxed), cudaEventRecord(e, b), cudaEventSynchronize(e);
        SHOW(cudaStreamWaitEvent(a, e)), end();
    }
    CASE("event never recorded") { begin(), SHOW(cudaStreamWaitEvent(a, e)), end(); }
    CASE("external events") {
        begin(), cudaEventRecord(f, b), SHOW(cudaStreamWaitEvent(a, f, cudaEventWaitExternal));
        SHOW(cudaEventRecordWithFlags(e, a, cudaEventRecordExternal)), end(), launch();
        SHOW(cudaEventElapsedTime(&time, f, e));
        SHOW(cudaEventRecordWithFlags(e, a, cudaEventRecordExternal));
    }
    CASE("default stream waits") { begin(), cudaEventRecord(e, a), SHOW(cudaStreamWaitEvent(0, e)), end(); }
    CASE("wait for a captured event") { begin(), cudaEventRecord(e, a), SHOW(cudaEventSynchronize(e)), end(); }
    CASE("poll of a captured event") { begin(), cudaEventRecord(e, a), SHOW(cudaEventQuery(e)), end(); }
    CASE("captured events afterwards") {
        begin(), cudaEventRecord(e, a), add<<<1, 1, 0, a>>>(d), cudaEventRecord(f, a), end(), launch();
        SHOW(cudaEventSynchronize(f)), SHOW(cudaEventQuery(f)), SHOW(cudaEventElapsedTime(&time, e, f));
        SHOW(cudaStreamWaitEvent(b, f)), SHOW(cudaEventRecord(f, a)), SHOW(cudaEventSynchronize(f));
    }
    CASE("wait for another stream") { begin(), SHOW(cudaStreamSynchronize(b)), end(); }
    CASE("poll of another stream") { begin(), SHOW(cudaStreamQuery(b)), end(); }
    CASE("wait for another event") { begin(), cudaEventRecord(e, b), SHOW(cudaEventSynchronize(e)), end(); }
    CASE("wait for the device") { begin(cudaStreamCaptureModeRelaxed), SHOW(cudaDeviceSynchronize()), end(); }
    CASE("blocking copy") { begin(), SHOW(cudaMemcpy(&h, d, 4, cudaMemcpyDeviceToHost)), end(); }
    CASE("allocation") { begin(), SHOW(cudaMalloc(&p, 4)), SHOW(cudaMemsetAsync(d, 0, 4, a)), SHOW(cudaEventRecord(e, a)), end(); }
    CASE("callback") { begin(), SHOW(cudaStreamAddCallback(a, callback, NULL, 0)), end(); }
    CASE("pageable copies") {
        h = 7, begin(), SHOW(cudaMemcpyAsync(d, &h, 4, cudaMemcpyHostToDevice, a)), add<<<1, 1, 0, a>>>(d);
        SHOW(cudaMemcpyAsync(&h, d, 4, cudaMemcpyDeviceToHost, a)), end(), h = 20, launch();
        printf("value %d\n", h);
    }
    CASE("graph in a graph") {
        cudaGraphExec_t x;
        begin(), add<<<1, 1, 0, a>>>(d), end(), cudaGraphInstantiate(&x, g, 0);
        begin(), SHOW(cudaGraphLaunch(x, a)), end();
    }
    CASE("ended by another thread") { begin(), std::thread([] { SHOW(cudaStreamEndCapture(a, &g)); }).join(), end(); }
    CASE("failed launch") { begin(), add<<<0, 1, 0, a>>>(d), SHOW(cudaGetLastError()), end(); }
    CASE("allocated and freed") {
        begin(), SHOW(cudaMallocAsync(&p, 4, a)), cudaMemsetAsync(p, 0, 4, a), SHOW(cudaFreeAsync(p, a));
        cudaGraphExec_t x, y;
        end(), SHOW(cudaGraphInstantiate(&x, g, 0)), SHOW(cudaGraphInstantiate(&y, g, 0));
        SHOW(cudaGraphLaunch(x, a)), SHOW(cudaGraphLaunch(x, a)), SHOW(cudaStreamSynchronize(a));
    }
    CASE("allocated and kept") {
        cudaGraphExec_t x;
        begin(), cudaMallocAsync(&p, 4, a), end(), cudaGraphInstantiate(&x, g, 0);
        SHOW(cudaGraphLaunch(x, a)), SHOW(cudaGraphLaunch(x, a)), SHOW(cudaFreeAsync(p, a));
        SHOW(cudaGraphLaunch(x, a)), SHOW(cudaStreamSynchronize(a)), SHOW(cudaFree(p));
    }
    CASE("freed at each launch") {
        cudaGraphExec_t x;
        begin(), cudaMallocAsync(&p, 4, a), end();
        cudaGraphInstantiateWithFlags(&x, g, cudaGraphInstantiateFlagAutoFreeOnLaunch);
        SHOW(cudaGraphLaunch(x, a)), SHOW(cudaGraphLaunch(x, a)), SHOW(cudaStreamSynchronize(a)), SHOW(cudaFree(p));
    }
    CASE("free of other memory") {
        cudaMallocAsync(&p, 4, 0), cudaDeviceSynchronize(), begin(), SHOW(cudaFreeAsync(p, a)), end();
    }
    CASE("freed twice") { begin(), cudaMallocAsync(&p, 4, a), cudaFreeAsync(p, a), SHOW(cudaFreeAsync(p, a)), end(); }
}
