// A lesson's solution, with a part for each way to fetch a result. With FAULT, each part goes wrong.
#include <algorithm>
#include <stdio.h>
#include <string>

#define FAULT 0

__device__ float table[3][4];

struct Pair {
    int *next;
    char tag;
};

__global__ void squares(int *out, int n, int skipped)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        out[i] = i * i + (blockIdx.x > 0 ? skipped * i : 0) + 1;
}

__global__ void fill(int *out, size_t pitch, int rows, int columns, int stop)
{
    int x = threadIdx.x, y = threadIdx.y;
    if (y < rows && x < stop)
        ((int *)((char *)out + y * pitch))[x] = 1 + y * columns + x;
}

__global__ void halves(float by) { table[threadIdx.y][threadIdx.x] = (1 + threadIdx.x) / by; }

__global__ void partial_sums(int *sums, int n)
{
    int i = FAULT ? threadIdx.x * gridDim.x + blockIdx.x : blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n - FAULT)
        atomicAdd(&sums[blockIdx.x], i);
}

__global__ void claim(int *list, int *count, int least, int shift)
{
    int i = FAULT ? blockDim.x - 1 - threadIdx.x : threadIdx.x;
    if (i >= least)
        list[atomicAdd(count, 1)] = i + (i == least ? shift : 0);
}

__global__ void link(Pair *pair) { pair->tag = 'a' + FAULT; }

static void print(const int *values, int n)
{
    for (int i = 0; i < n; i++)
        printf("%d\n", values[i]);
}

int main(int, char **words)
{
    std::string part = words[1];
    int host[64] = {0}, *d_out, *d_count;
    cudaMalloc(&d_out, sizeof host);
    cudaMalloc(&d_count, sizeof(int));
    cudaMemset(d_out, 0, sizeof host);
    cudaMemset(d_count, 0, sizeof(int));
    if (part == "blocks" || part == "grid" || part == "host") {
        squares<<<part == "grid" && FAULT ? 1 : 3, 16>>>(d_out, 40, part == "blocks" && FAULT);
        cudaMemcpy(host, d_out, 40 * sizeof(int), cudaMemcpyDeviceToHost);
        print(host + (part == "host" && FAULT), 40);
    } else if (part == "rows") {
        fill<<<1, dim3(8, 8)>>>(d_out, 5 * sizeof(int), 3, 5, 5 - FAULT);
        cudaMemcpy(host, d_out, 15 * sizeof(int), cudaMemcpyDeviceToHost);
        print(host, 15);
    } else if (part == "pitched") {
        size_t pitch;
        void *d_rows;
        cudaMallocPitch(&d_rows, &pitch, 5 * sizeof(int), 3);
        cudaMemset2D(d_rows, pitch, 0, 5 * sizeof(int), 3);
        fill<<<1, dim3(8, 8)>>>((int *)d_rows, pitch, 3 - FAULT, 5, 5);
        cudaMemcpy2D(host, 5 * sizeof(int), d_rows, pitch, 5 * sizeof(int), 3, cudaMemcpyDefault);
        print(host, 15);
        cudaFree(d_rows);
    } else if (part == "managed") {
        int *both;
        cudaMallocManaged(&both, 40 * sizeof(int));
        std::fill(both, both + 40, 0);
        squares<<<3, 16>>>(both, 40 - FAULT, 0);
        cudaDeviceSynchronize();
        print(both, 40);
        cudaFree(both);
    } else if (part == "symbol") {
        float copy[12];
        halves<<<1, dim3(4, 3)>>>(FAULT ? 4 : 2);
        cudaMemcpyFromSymbol(copy, table, sizeof copy);
        for (float value : copy)
            printf("%g\n", value);
    } else if (part == "sums") {
        partial_sums<<<4, 16>>>(d_out, 64);
        cudaMemcpy(host, d_out, 4 * sizeof(int), cudaMemcpyDeviceToHost);
        printf("%d\n", host[0] + host[1] + host[2] + host[3]);
    } else if (part == "slots" || part == "count") {
        int count;
        claim<<<1, 16>>>(d_out, d_count, 8 + (part == "count" && FAULT), part == "slots" && FAULT);
        cudaMemcpy(&count, d_count, sizeof count, cudaMemcpyDeviceToHost);
        cudaMemcpy(host, d_out, count * sizeof(int), cudaMemcpyDeviceToHost);
        std::sort(host, host + count);
        print(host, count);
    } else {
        Pair pair, *d_pair;
        cudaMalloc(&d_pair, sizeof pair);
        link<<<1, 1>>>(d_pair);
        cudaMemcpy(&pair, d_pair, sizeof pair, cudaMemcpyDeviceToHost);
        printf("%c\n", pair.tag);
        cudaFree(d_pair);
    }
    cudaFree(d_out);
    cudaFree(d_count);
}
