// Each message of the compiler's gets a remedy, and those that only follow from it are dropped.
#include <stdlib.h>

// says: A kernel is declared `__global__ void`
__global__ int total(int *a) { return 0; } // finds: compile-error
// says: two underscores on each side: `__global__`
_global_ void clear(); // finds: compile-error

__global__ void add(int *a, int n)
{
    // says: `extern __shared__ int tile[];`
    __shared__ int tile[n]; // finds: compile-error
    // says: Have one thread store the first value
    __shared__ int sum = 0; // finds: compile-error
    // says: `blockIdx` has three parts
    int i = threadIdx.x + blockIdx * blockDim.x; // finds: compile-error
    // says: is undefined. Did you mean `threadIdx`?
    i = threadidx.x; // finds: compile-error
    // says: `threadIdx` cannot be changed
    threadIdx.x += 1; // finds: compile-error
    // says: `atomicAdd` takes the address of what it changes
    atomicAdd(a[i], 1); // finds: compile-error
    // says: `atomicMax` takes a pointer and a value of one type
    atomicMax((float *)a, 1.5f); // finds: compile-error
    // says: `__shfl_down_sync` takes a mask of lanes first
    i = __shfl_down_sync(i, 1); // finds: compile-error
    // says: write `__syncthreads();`
    __syncthreads; // finds: compiler-warning
    // says: "identifier `quantity` is undefined",
    a[0] = quantity; // finds: compile-error
}

int main()
{
    int n = 4, *d_p;
    size_t pitch;
    // says: `cudaMalloc` stores into its first argument, so it needs an address: `&d_p`.
    cudaMalloc(d_p, n); // finds: compile-error
    // says: it needs an address: `&pitch`
    cudaMallocPitch(&d_p, pitch, 4, 4); // finds: compile-error
    // says: write `cudaMalloc(&d_p, bytes);`
    d_p = (int *)cudaMalloc(16); // finds: compile-error
    // says: `cudaMemcpy` takes addresses
    cudaMemcpy(n, d_p, 4, cudaMemcpyDeviceToHost); // finds: compile-error
    // says: the number of bytes, and a direction
    cudaMemcpy(&n, d_p, 4); // finds: compile-error
    // says: `(int *)malloc(...)`
    d_p = malloc(16); // finds: compile-error
    // says: Add `#include <stdio.h>`.
    puts("done"); // finds: compile-error
    // says: A kernel takes `d_p` itself
    add<<<1, n>>>(&d_p, n); // finds: compile-error
    // says: write `dim3(4, 2)`
    add<<<(4, 2), n>>>(d_p, n); // finds: compiler-warning
    // says: above the line that launches it
    later<<<1, n>>>(d_p); // finds: compile-error
    // says: missing from the end of the line before
    int m = 1  // relates
    int k = 2; // finds: compile-error
    // says: `add<<<blocks, threads>>>(...)`
    add<<<1, n>>(d_p, n); // finds: compile-error
}
