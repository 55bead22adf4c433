// One of libcu++'s atomic objects may be a local variable, as in standard C++.
#include <cuda/atomic>
#include <stdio.h>

__device__ void count(int *counter) { atomicAdd(counter, 1); } // finds: wrong-memory-space
// says: an atomic operation on `own`

__global__ void add(int *out)
{
    cuda::atomic<int, cuda::thread_scope_block> other(1);
    other.fetch_add(2);
    *out = other.load();
}

__global__ void add_plainly(int *out)
{
    int own = 1;
    count(&own);
    *out = own;
}

int main(void)
{
    int *d_out, out = 0;
    cudaMalloc(&d_out, sizeof out);
    add<<<1, 1>>>(d_out);
    cudaMemcpy(&out, d_out, sizeof out, cudaMemcpyDeviceToHost);
    printf("%d\n", out); // prints: 3
    add_plainly<<<1, 1>>>(d_out);
    puts(cudaGetErrorName(cudaDeviceSynchronize())); // prints: cudaErrorLaunchFailure
    cudaFree(d_out);
}
