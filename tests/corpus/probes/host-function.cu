// Which calls a host function may make, and when it sees a kernel's output.
#include "probe.h"

__global__ void idle() {}
__global__ void trap() { __trap(); }
static int *d, *p, *pinned, n;
static cudaStream_t s, other;
static cudaEvent_t e;
static cudaPointerAttributes attributes;
static size_t size;
#define INSIDE(call) CASE(#call) { cudaLaunchHostFunc(s, [](void *) { puts(cudaGetErrorName(call)); }, NULL), SHOW(cudaStreamSynchronize(s)); }

int main(int argc, char **argv)
{
    s = new_stream(), other = new_stream(), cudaEventCreate(&e), cudaMalloc(&d, 4), cudaMallocHost(&pinned, 4);
    idle<<<1, 1>>>(), cudaDeviceSynchronize();
    INSIDE(cudaGetLastError())
    INSIDE(cudaGetDevice(&n))
    INSIDE(cudaSetDevice(0))
    INSIDE(cudaGetDeviceCount(&n))
    INSIDE(cudaDeviceGetAttribute(&n, cudaDevAttrWarpSize, 0))
    INSIDE(cudaRuntimeGetVersion(&n))
    INSIDE(cudaPointerGetAttributes(&attributes, d))
    INSIDE(cudaMemGetInfo(&size, &size))
    INSIDE(cudaMalloc(&p, 4))
    INSIDE(cudaFree(NULL))
    INSIDE(cudaFreeHost(pinned))
    INSIDE(cudaMemsetAsync(d, 0, 4, other))
    INSIDE(cudaEventRecord(e, other))
    INSIDE(cudaStreamQuery(other))
    INSIDE((idle<<<1, 1, 0, other>>>(), cudaGetLastError()))
    CASE("no function") { SHOW(cudaLaunchHostFunc(s, NULL, NULL)), SHOW(cudaStreamAddCallback(s, NULL, NULL, 0)); }
}
