// What outlasts cudaDeviceReset.
#include "probe.h"

__global__ void idle() {}
__global__ void take(size_t size) { printf("malloc succeeds: %d\n", malloc(size) != NULL); }

int main(int argc, char **argv)
{
    static int h[1024];
    int *p;
    size_t size;
    CASE("last error") { cudaSetDevice(99), cudaDeviceReset(), SHOW(cudaGetLastError()); }
    CASE("limits") {
        cudaDeviceSetLimit(cudaLimitMallocHeapSize, 32 << 20), cudaDeviceSetLimit(cudaLimitStackSize, 4096), cudaDeviceReset();
        cudaDeviceGetLimit(&size, cudaLimitMallocHeapSize), printf("heap %zu\n", size);
        cudaDeviceGetLimit(&size, cudaLimitStackSize), printf("stack %zu\n", size);
    }
    CASE("heap") {
        take<<<1, 1>>>(5 << 20), cudaDeviceReset(), take<<<1, 1>>>(5 << 20), cudaDeviceReset();
        SHOW(cudaDeviceSetLimit(cudaLimitMallocHeapSize, 16 << 20));
    }
    CASE("kernel attributes") {
        cudaFuncSetAttribute(idle, cudaFuncAttributeMaxDynamicSharedMemorySize, 60000), cudaDeviceReset();
        idle<<<1, 1, 60000>>>(), SHOW(cudaGetLastError());
    }
    CASE("registered") { cudaHostRegister(h, sizeof h, 0), cudaDeviceReset(), SHOW(cudaHostUnregister(h)); }
    CASE("stream-ordered") {
        cudaMallocAsync(&p, 4, 0), cudaDeviceSynchronize(), cudaDeviceReset();
        SHOW(cudaMemset(p, 0, 4)), SHOW(cudaFree(p));
    }
    CASE("per-thread stream") {
        idle<<<1, 1, 0, cudaStreamPerThread>>>(), cudaDeviceReset(), idle<<<1, 1, 0, cudaStreamPerThread>>>();
        SHOW(cudaStreamSynchronize(cudaStreamPerThread));
    }
}
