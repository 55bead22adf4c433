#include <stdio.h>

__global__ void weigh(float *out)
{
    extern __shared__ float weights[];
    extern __shared__ int counts[]; // relates
    float *mine = weights + threadIdx.x;
    *mine = 0.5f;
    counts[threadIdx.x] = 4; // relates
    out[threadIdx.x] = *mine * counts[threadIdx.x]; // finds: overlapping-arrays
    // says: reads `weights`, but gets what was stored in `counts`
}

// The second name is given an offset; then it is a wider view; then it takes over the memory.
__global__ void share(float *out)
{
    extern __shared__ float items[];
    extern __shared__ float2 pairs[];
    int t = threadIdx.x;
    items[t] = t;
    pairs[16 + t] = make_float2(1, 2);
    __syncthreads();
    if (t < 16)
        pairs[t] = make_float2(pairs[t].y, pairs[t].x);
    __syncthreads();
    out[t] = items[t] + pairs[16 + t].x;
    __syncthreads();
    pairs[t] = make_float2(t, t);
    out[t] += pairs[t].y;
}

__device__ __forceinline__ void mark(int t)
{
    extern __shared__ unsigned own[];
    own[t] = 7;
}

// One name only clears the memory; and a helper has a name of its own.
__global__ void count(float *out)
{
    extern __shared__ unsigned words[];
    extern __shared__ unsigned char bytes[];
    int t = threadIdx.x;
    words[t] = 0;
    bytes[4 * t] = 3;
    words[32 + t] = 1;
    mark(32 + t);
    out[t] += __popc(words[t]) + words[32 + t];
}

int main(void)
{
    float *d_out, out[32];
    cudaMalloc(&d_out, sizeof out);
    weigh<<<1, 32, 256>>>(d_out);
    share<<<1, 32, 384>>>(d_out);
    count<<<1, 32, 256>>>(d_out);
    cudaMemcpy(out, d_out, sizeof out, cudaMemcpyDeviceToHost);
    printf("%g %g\n", out[0], out[31]); // prints: 11 71
    cudaFree(d_out);
}
