// Arithmetic and timers that are legal, and wrong.
#include <cstdio>
#include <cstring>
#include <sys/time.h>

float *reals;
long long *wholes;

// part: exp
// says: computes `expf(100)`, and gets infinity. That leads to a NaN in element 1 of `reals`.
__device__ float weigh(float score)
{
    return expf(score); // finds: not-finite
}

__global__ void softmax(float *y)
{
    __shared__ float weights[2];
    weights[threadIdx.x] = weigh(100.0f * threadIdx.x); // relates
    __syncthreads();
    y[threadIdx.x] = weights[threadIdx.x] / (weights[0] + weights[1]); // relates
}

// part: mean
// says: Thread 5 of block 2 in `mean` computes 0 / 0, and gets NaN.
__global__ void mean(float *y)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    float count = i != 21;
    y[i] = 3 * count / count; // finds: not-finite
}

// part: log
// says: `log(0)`, and gets minus infinity
__global__ void entropy(float *y)
{
    double p = threadIdx.x / 4.0;
    double each = log(p); // finds: not-finite
    atomicAdd(y, p * each);
}

// part: product
// says: 70000 * 70000 in `side * side`, which overflows an `int` and gives 605032704.
typedef int Length;

__global__ void area(long long *y, Length side)
{
    y[threadIdx.x] = side * side; // finds: signed-overflow
}

// part: counter
__global__ void tally(int *total)
{
    atomicAdd(total, 1 << 26); // finds: signed-overflow
}

// part: stall
// says: The sum in `sum` has stopped at 16777216: a float that large is too coarse for 1
__global__ void count_on(float *y)
{
    float sum = 16777000; // relates
    for (int k = 0; k < 400; k++)
        sum += 1; // finds: stalled-sum
    *y = sum;
}

// part: long
__global__ void count_up(float *y, int n)
{
    float sum = 0;
    for (int k = 0; k < n; k++)
        sum += 1; // finds: stalled-sum
    *y = sum;
}

// part: whole
__global__ void gather(float *y, float step)
{
    int sum = 0; // finds: integer-sum
    for (int k = 0; k < 8; k++)
        sum += k * step; // relates
    *y = sum;
}

// part: tile
__global__ void pair(float *y)
{
    __shared__ int tile[2]; // finds: integer-sum
    tile[0] = *y + 0.5f; // relates
    tile[1] = 2;
    *y = tile[0] += tile[1];
}

// part: lane
// says: Thread 31 stores a sum made from it in `reals`
__global__ void warp_sum(float *y)
{
    double sum = threadIdx.x + 1;
    for (int d = 16; d > 0; d /= 2)
        sum += __shfl_down_sync(~0u, sum, d); // finds: undefined-lane
    if (threadIdx.x == 31)
        *y = sum; // relates
}

// part: timer
double seconds()
{
    timeval now;
    gettimeofday(&now, NULL);
    return now.tv_sec + now.tv_usec * 1e-6;
}

void timer()
{
    double began = seconds(); // relates
    area<<<1, 1>>>(wholes, 7); // relates
    double took = seconds() - began; // finds: early-timer
    cudaDeviceSynchronize();
    printf("%d\n", began + took > 0);
}

int main(int, char **words)
{
    int count = !strcmp(words[1], "mean") ? 32 : !strcmp(words[1], "exp") ? 2 : 1;
    cudaMallocManaged(&reals, count * sizeof(float));
    cudaMallocManaged(&wholes, sizeof(long long));
    memset(reals, 0, count * sizeof(float));
    *wholes = 0;
#define PART(name) if (!strcmp(words[1], #name))
    PART(exp) softmax<<<1, 2>>>(reals);
    PART(mean) mean<<<4, 8>>>(reals);
    PART(log) entropy<<<1, 4>>>(reals);
    PART(product) area<<<1, 1>>>(wholes, 70000);
    PART(counter) tally<<<2, 32>>>((int *)wholes);
    PART(stall) count_on<<<1, 1>>>(reals);
    PART(long) count_up<<<1, 1>>>(reals, 17000000);
    PART(whole) gather<<<1, 1>>>(reals, 0.25f);
    PART(tile) pair<<<1, 1>>>(reals);
    PART(lane) warp_sum<<<1, 32>>>(reals);
    PART(timer) timer();
    cudaDeviceSynchronize();
    cudaFree(reals);
    cudaFree(wholes);
}
