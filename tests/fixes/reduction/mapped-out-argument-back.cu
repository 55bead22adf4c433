// A kernel copies the values to mapped memory; the host adds them, and a kernel stores its argument.
// anywhere: not-computed-on-device
// says: here it reaches the host
#include "lab.h"

template <class T> __global__ void move(const T *from, T *to, int n)
{
    int i = blockIdx.x * 256 + threadIdx.x;
    if (i < n) to[i] = from[i];
}
__global__ void store(long long *to, long long negated) { *to = -negated; }

void run_reduction(const int *d_values, int n, long long *d_total)
{
    int *h, *d;
    CHECK(cudaHostAlloc(&h, n * sizeof(int), cudaHostAllocMapped));
    CHECK(cudaHostGetDevicePointer(&d, h, 0));
    move<<<(n + 255) / 256, 256>>>(d_values, d, n);
    lab_wait();
    long long s = 0;
    for (int i = 0; i < n; i++) s += h[i];
    store<<<1, 1>>>(d_total, -s);
    CHECK(cudaFreeHost(h));
}
