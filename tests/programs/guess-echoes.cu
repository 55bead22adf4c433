// One mistake is one finding.
#include <cstring>

// part: grid
__global__ void twice(int *x)
{
    x[blockIdx.x * blockDim.x + threadIdx.x] *= 2; // finds: out-of-bounds
}

void grid(int *x)
{
    cudaStream_t streams[2];
    int blocks = 32 * sizeof(int) / 32; // relates
    for (int k = 0; k < 2; k++) {
        cudaStreamCreate(&streams[k]);
        twice<<<blocks, 32, 0, streams[k]>>>(x + 32 * k);
    }
}

// part: barrier
__global__ void both(int *x)
{
    __shared__ int left[64], right[64];
    left[threadIdx.x] = x[threadIdx.x];
    right[threadIdx.x] = x[threadIdx.x];
    x[threadIdx.x] = left[threadIdx.x % 32] + right[threadIdx.x % 32]; // finds: data-race
}

// part: freed
void freed(int *x)
{
    cudaFree(x); // relates
    cudaMemset(x, 0, sizeof(int)); // finds: use-after-free
}

int main(int, char **words)
{
    int *x, first;
    cudaMalloc(&x, 64 * sizeof(int));
    cudaMemset(x, 0, 64 * sizeof(int));
    if (!strcmp(words[1], "grid"))
        grid(x);
    if (!strcmp(words[1], "barrier"))
        both<<<1, 64>>>(x);
    if (!strcmp(words[1], "freed"))
        freed(x);
    else
        cudaMemcpy(&first, x, sizeof first, cudaMemcpyDeviceToHost);
    cudaFree(x);
}
