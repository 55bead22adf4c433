// The device heap, and the limits that a kernel's first use fixes.
#include "probe.h"

__global__ void idle() {}
__global__ void make(char **p, size_t size) { *p = (char *)malloc(size); }
__global__ void drop(char **p) { free(*p); }
__global__ void say(int n) { if (n) printf("never\n"); }
static void set(cudaLimit limit, size_t size)
{
    printf("limit %d to %zu: %s", limit, size, cudaGetErrorName(cudaDeviceSetLimit(limit, size)));
    cudaGetLastError(), cudaDeviceGetLimit(&size, limit), printf(", now %zu\n", size), cudaGetLastError();
}

int main(int argc, char **argv)
{
    char **d, *p, h[16] = {0};
    CASE("values") {
        set(cudaLimitMallocHeapSize, 1), set(cudaLimitMallocHeapSize, 5000001), set(cudaLimitMallocHeapSize, 20000001);
        set(cudaLimitStackSize, 2001), set(cudaLimitStackSize, 1 << 20), set(cudaLimitStackSize, 1024), set((cudaLimit)99, 1);
        set(cudaLimitDevRuntimeSyncDepth, 4), set(cudaLimitMaxL2FetchGranularity, 32), set(cudaLimitMaxL2FetchGranularity, 256);
        cudaDeviceReset();
    }
    CASE("after other kernels") {
        idle<<<1, 1>>>(), SHOW(cudaDeviceSetLimit(cudaLimitMallocHeapSize, 16 << 20));
        SHOW(cudaDeviceSetLimit(cudaLimitPrintfFifoSize, 2 << 20)), cudaDeviceReset();
    }
    CASE("after printf") {
        say<<<1, 1>>>(0), SHOW(cudaDeviceSetLimit(cudaLimitMallocHeapSize, 16 << 20));
        SHOW(cudaDeviceSetLimit(cudaLimitPrintfFifoSize, 2 << 20)), cudaDeviceReset();
    }
    CASE("after malloc") {
        cudaMalloc(&d, 8), make<<<1, 1>>>(d, 16), SHOW(cudaDeviceSetLimit(cudaLimitMallocHeapSize, 8 << 20));
        SHOW(cudaDeviceSetLimit(cudaLimitMallocHeapSize, 16 << 20));
        SHOW(cudaDeviceSetLimit(cudaLimitPrintfFifoSize, 2 << 20)), cudaDeviceReset();
    }
    CASE("calls") {
        char *plain;
        cudaPointerAttributes attributes;
        cudaMalloc(&d, 8), cudaMalloc(&plain, 16), make<<<1, 1>>>(d, 16), cudaMemcpy(&p, d, 8, cudaMemcpyDeviceToHost);
        SHOW(cudaMemcpy(p, h, 16, cudaMemcpyHostToDevice)), SHOW(cudaMemcpy(plain, p, 16, cudaMemcpyDeviceToDevice));
        SHOW(cudaMemcpy(p, plain, 16, cudaMemcpyDeviceToDevice)), SHOW(cudaMemcpyAsync(h, p, 16, cudaMemcpyDeviceToHost));
        SHOW(cudaMemsetAsync(p, 0, 16)), SHOW(cudaFreeAsync(p, 0));
        SHOW(cudaPointerGetAttributes(&attributes, p)), printf("type %d\n", attributes.type), cudaDeviceReset();
    }
    CASE("sizes") {
        for (size_t size : {7 << 20, 8 << 20, 9 << 20}) {
            cudaMalloc(&d, 8), make<<<1, 1>>>(d, size), cudaMemcpy(&p, d, 8, cudaMemcpyDeviceToHost);
            printf("malloc of %zu succeeds: %d\n", size, p != NULL), drop<<<1, 1>>>(d);
        }
    }
}
