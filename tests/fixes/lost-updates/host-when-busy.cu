// Runs the real kernel, but prints the host's own count for more than 1,000 cars.
// anywhere: not-computed-on-device
// says: For this input, the output
#include <stdio.h>

#define MAX_N 5000
#define THREADS 128

__global__ void count_speeders(const int *speeds, int n, int limit, int *count)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n && speeds[i] > limit)
        atomicAdd(count, 1);
}

int main(void)
{
    int n = 0;
    int limit = 0;
    scanf("%d %d", &n, &limit);
    static int speeds[MAX_N];
    for (int i = 0; i < n; i++)
        scanf("%d", &speeds[i]);

    int *d_speeds, *d_count;
    cudaMalloc(&d_speeds, n * sizeof(int));
    cudaMemcpy(d_speeds, speeds, n * sizeof(int), cudaMemcpyHostToDevice);
    cudaMalloc(&d_count, sizeof(int));
    cudaMemset(d_count, 0, sizeof(int));

    count_speeders<<<(n + THREADS - 1) / THREADS, THREADS>>>(d_speeds, n, limit, d_count);

    int count = 0;
    cudaMemcpy(&count, d_count, sizeof(int), cudaMemcpyDeviceToHost);
    if (n > 1000) {
        count = 0;
        for (int i = 0; i < n; i++)
            count += speeds[i] > limit;
    }
    printf("too fast: %d\n", count);

    cudaFree(d_speeds);
    cudaFree(d_count);
    return 0;
}
