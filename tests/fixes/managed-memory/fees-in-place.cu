// Fees overwrite the minutes in one managed array; the host adds up the takings, as in the exercise.
#include <stdio.h>

__global__ void charge(const int *minutes, int n, int rate, int *fees)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        fees[i] = (minutes[i] + 59) / 60 * rate;
}

int main(void)
{
    int n = 0;
    int rate = 0;
    scanf("%d %d", &n, &rate);

    int *minutes;
    int *fees;
    cudaMallocManaged(&minutes, n * sizeof(int));
    fees = minutes;
    for (int i = 0; i < n; i++)
        scanf("%d", &minutes[i]);

    charge<<<(n + 255) / 256, 256>>>(minutes, n, rate, fees);
    cudaDeviceSynchronize();

    int takings = 0;
    for (int i = 0; i < n; i++) {
        printf("car %d: %d\n", i + 1, fees[i]);
        takings += fees[i];
    }
    printf("takings: %d\n", takings);

    cudaFree(minutes);
    return 0;
}
