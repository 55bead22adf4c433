// For n below 2 there is nothing to test, so the counts stay as cudaMemset left them.
#include <stdio.h>

#define BLOCKS 4
#define THREADS 64

__device__ bool is_prime(int number)
{
    for (int divisor = 2; divisor * divisor <= number; divisor++)
        if (number % divisor == 0)
            return false;
    return number >= 2;
}

__global__ void count_primes(int n, int *counts)
{
    int thread = blockIdx.x * blockDim.x + threadIdx.x;
    int count = 0;
    for (int i = thread; i < n; i += gridDim.x * blockDim.x)
        if (is_prime(i + 1))
            count++;
    counts[thread] = count;
}

int main(void)
{
    int n = 0;
    scanf("%d", &n);

    int counts[BLOCKS * THREADS];
    int *d_counts;
    cudaMalloc(&d_counts, sizeof(counts));
    cudaMemset(d_counts, 0, sizeof(counts));
    if (n >= 2)
        count_primes<<<BLOCKS, THREADS>>>(n, d_counts);
    cudaMemcpy(counts, d_counts, sizeof(counts), cudaMemcpyDeviceToHost);

    int total = 0;
    for (int i = 0; i < BLOCKS * THREADS; i++)
        total += counts[i];
    printf("primes up to %d: %d\n", n, total);

    cudaFree(d_counts);
    return 0;
}
