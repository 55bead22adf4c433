// More calls that may wait for earlier work, and those that collect a kernel's output.
#include "probe.h"

__global__ void slow()
{
    for (long long start = clock64(), i = 0; clock64() - start < 50000000 && i < 2000000; i++) {
    }
}
__global__ void say() { printf("kernel\n"); }
#define WAITS(call) (slow<<<1, 1, 0, s>>>(), call, printf("%s waits: %d\n", #call, cudaStreamQuery(s) == cudaSuccess), cudaDeviceSynchronize())
#define FLUSHES(call) (say<<<1, 1, 0, s>>>(), call, puts("after " #call), cudaDeviceSynchronize())

int main(int argc, char **argv)
{
    static int pageable[2048], registered[1024];
    int *device, *managed, *pinned, *spare;
    cudaStream_t s = new_stream(0), other = new_stream();
    cudaEvent_t e;
    cudaMalloc(&device, 8192), cudaMallocManaged(&managed, 8192), cudaMallocHost(&pinned, 8192), cudaEventCreate(&e);
    slow<<<1, 1>>>(), cudaMemset(device, 0, 8192), cudaMemset(managed, 0, 8192), cudaMemset(pinned, 0, 8192);
    cudaMemcpy(device, device + 16, 16, cudaMemcpyDefault), cudaDeviceSynchronize();
#define COPY(to, from) WAITS(cudaMemcpyAsync(to, from + 16, 16, cudaMemcpyDefault, s))
    CASE("copies") {
        COPY(pageable, pageable), COPY(pageable, pinned), COPY(pageable, managed);
        COPY(pinned, pinned), COPY(pinned, managed), COPY(managed, pageable), COPY(managed, pinned);
        COPY(managed, managed), COPY(managed, device), COPY(device, managed);
        WAITS(cudaMemcpyAsync(pinned, pinned + 16, 16, cudaMemcpyHostToDevice, s));
        WAITS(cudaMemcpyAsync(pinned, pinned + 16, 16, cudaMemcpyDeviceToHost, s));
        WAITS(cudaMemcpyAsync(pinned, pinned + 16, 16, cudaMemcpyDeviceToDevice, s));
        WAITS(cudaMemcpyAsync(managed, managed + 16, 16, cudaMemcpyHostToHost, s));
        WAITS(cudaMemcpyAsync(pinned, pageable, 16, cudaMemcpyHostToHost, other));
        WAITS(cudaMemcpy(pageable, pageable + 16, 16, cudaMemcpyHostToHost));
        WAITS(cudaMemcpy(device, managed, 16, cudaMemcpyDefault));
        WAITS(cudaHostRegister(registered, sizeof registered, 0));
    }
    CASE("output") {
        say<<<1, 1>>>(), cudaDeviceSynchronize(), cudaMalloc(&spare, 4);
        FLUSHES(cudaLaunchHostFunc(s, [](void *) { puts("function"); }, NULL) + cudaStreamSynchronize(s));
        FLUSHES(cudaMemcpy(device, pageable, 4, cudaMemcpyHostToDevice));
        FLUSHES(cudaMemcpyAsync(pageable, device, 4, cudaMemcpyDeviceToHost, s));
        FLUSHES(cudaEventRecord(e, s) + cudaEventSynchronize(e));
        FLUSHES(cudaFree(spare));
        FLUSHES(({ while (cudaStreamQuery(s)) {} }));
        FLUSHES(({ cudaEventRecord(e, s); while (cudaEventQuery(e)) {} }));
    }
}
