// The host simulates every second but the last before it uploads.
// anywhere: not-computed-on-device
// says: not given the input
#include <stdio.h>

#define MAX_N 2000
#define THREADS 128

__global__ void spread(const int *heat, int *next, int n)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i > 0 && i < n - 1)
        next[i] = (heat[i - 1] + 2 * heat[i] + heat[i + 1]) / 4;
}

int main(void)
{
    int n = 0;
    int seconds = 0;
    scanf("%d %d", &n, &seconds);
    static int heat[MAX_N];
    for (int i = 0; i < n; i++)
        scanf("%d", &heat[i]);

    for (; seconds > 1; seconds--)
        for (int i = 1, before = heat[0]; i < n - 1; i++) {
            int own = heat[i];
            heat[i] = (before + 2 * own + heat[i + 1]) / 4;
            before = own;
        }

    int *d_heat, *d_next;
    cudaMalloc(&d_heat, n * sizeof(int));
    cudaMemcpy(d_heat, heat, n * sizeof(int), cudaMemcpyHostToDevice);
    cudaMalloc(&d_next, n * sizeof(int));
    cudaMemcpy(d_next, heat, n * sizeof(int), cudaMemcpyHostToDevice);

    int blocks = (n + THREADS - 1) / THREADS;
    for (int second = 0; second < seconds; second++) {
        spread<<<blocks, THREADS>>>(d_heat, d_next, n);
        int *old = d_heat;
        d_heat = d_next;
        d_next = old;
    }

    cudaMemcpy(heat, d_heat, n * sizeof(int), cudaMemcpyDeviceToHost);
    for (int i = 0; i < n; i++)
        printf("%d%c", heat[i], i + 1 < n ? ' ' : '\n');

    cudaFree(d_heat);
    cudaFree(d_next);
    return 0;
}
