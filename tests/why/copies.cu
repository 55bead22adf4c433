// As styles.cu, for the copies and products that go on beside a block's threads.
#include <cstdint>
#include <cstdio>
#include <cstring>
#include <cuda_fp16.h>

__device__ unsigned in_shared(const void *pointer)
{
    return (unsigned)__cvta_generic_to_shared(pointer);
}

// A and B lie as 8 by 8 squares, two side by side.
__global__ void multiply(const half *a, const half *b, float *c)
{
    __shared__ __align__(128) half left[64 * 16], right[8 * 16];
    __shared__ __align__(8) uint64_t barrier;
    int t = threadIdx.x;
    if (t == 0) {
        asm volatile("mbarrier.init.shared.b64 [%0], 1;" ::"r"(in_shared(&barrier)));
        asm volatile("fence.proxy.async;");
        asm volatile("mbarrier.arrive.expect_tx.shared.b64 _, [%0], 256;" ::"r"(in_shared(&barrier)));
        asm volatile("cp.async.bulk.shared::cluster.global.mbarrier::complete_tx::bytes [%0], [%1], 256, [%2];" ::"r"(in_shared(right)),
                     "l"(b), "r"(in_shared(&barrier)) : "memory");
    }
    asm volatile("cp.async.ca.shared.global [%0], [%1], 16;" ::"r"(in_shared(left + 8 * t)), "l"(a + 8 * t) : "memory");
    asm volatile("cp.async.wait_all;" ::: "memory");
    asm volatile("fence.proxy.async;");
    __syncthreads();
    for (unsigned is_done = 0; !is_done;)
        asm volatile("{.reg .pred p; mbarrier.try_wait.parity.shared.b64 p, [%1], 0; selp.u32 %0, 1, 0, p;}"
                     : "=r"(is_done) : "r"(in_shared(&barrier)) : "memory");
    uint64_t strides = 8ULL << 16 | 16ULL << 32;
    uint64_t first = strides | (in_shared(left) & 0x3ffff) >> 4;
    uint64_t second = strides | (in_shared(right) & 0x3ffff) >> 4;
    float d0 = 0, d1 = 0, d2 = 0, d3 = 0;
    asm volatile("wgmma.fence.sync.aligned;");
    asm volatile("wgmma.mma_async.sync.aligned.m64n8k16.f32.f16.f16 {%0, %1, %2, %3}, %4, %5, 1, 1, 1, 0, 0;"
                 "wgmma.commit_group.sync.aligned; wgmma.wait_group.sync.aligned 0;"
                 : "+f"(d0), "+f"(d1), "+f"(d2), "+f"(d3) : "l"(first), "l"(second) : "memory");
    int at = (t / 32 * 16 + t % 32 / 4) * 8 + t % 4 * 2;
    c[at] = d0, c[at + 1] = d1, c[at + 64] = d2, c[at + 65] = d3; // stores: wgmma d_c[211]
}

int main()
{
    half values[1024], *d_a, *d_b;
    float *d_c, results[512];
    for (int i = 0; i < 1024; i++)
        values[i] = (float)(i % 5);
    cudaMalloc(&d_a, 2048);
    cudaMalloc(&d_b, 256);
    cudaMalloc(&d_c, sizeof results);
    cudaMemcpy(d_a, values, 2048, cudaMemcpyHostToDevice);
    cudaMemcpy(d_b, values + 1, 256, cudaMemcpyHostToDevice);
    multiply<<<1, 128>>>(d_a, d_b, d_c);
    cudaMemcpy(results, d_c, sizeof results, cudaMemcpyDeviceToHost);
    printf("%g\n", results[211]);
    int row = 211 / 8, column = 211 % 8;
    for (int k = 0; k < 16; k++)
        printf("d_a %d\n", row / 8 * 128 + k / 8 * 64 + row % 8 * 8 + k % 8);
    for (int k = 0; k < 16; k++)
        printf("d_b %d\n", k / 8 * 64 + column * 8 + k % 8);
}
