// Every clock shows that some values take longer, and that is no result.
// status: 0
// says: though this output does not
#include <chrono>
#include <stdio.h>

__global__ void settle(const unsigned *values, long long *cycles)
{
    long long start = clock64();
    for (unsigned i = 0; i < (values[threadIdx.x] >> 24) * 4000; i++) {} // finds: uninitialised-value
    if (threadIdx.x == 0)
        *cycles = clock64() - start;
}

int main()
{
    unsigned *d_values;
    long long cycles, *d_cycles;
    float milliseconds;
    cudaEvent_t from, to;
    cudaMalloc(&d_values, 128), cudaMalloc(&d_cycles, 8);
    cudaEventCreate(&from), cudaEventCreate(&to);
    auto start = std::chrono::steady_clock::now();
    cudaEventRecord(from);
    settle<<<1, 32>>>(d_values, d_cycles);
    cudaEventRecord(to), cudaEventSynchronize(to);
    bool is_quick = std::chrono::steady_clock::now() - start < std::chrono::milliseconds(20);
    cudaEventElapsedTime(&milliseconds, from, to);
    cudaMemcpy(&cycles, d_cycles, 8, cudaMemcpyDeviceToHost);
    printf("%f ms\n%lld cycles\n%s\n", milliseconds, cycles, is_quick ? "quick" : "slow");
    cudaFree(d_values), cudaFree(d_cycles);
}
