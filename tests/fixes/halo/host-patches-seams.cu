// The halo stays dark; the host adds the missing neighbour at each tile's edge.
// anywhere: not-computed-on-device
// says: and the host does the rest
#include <stdio.h>

#define MAX_N 2000
#define TILE 8

__global__ void light_up(const int *lamps, int n, int *light)
{
    __shared__ int tile[TILE + 2];
    int i = blockIdx.x * TILE + threadIdx.x;
    int cell = threadIdx.x + 1;

    tile[cell] = i < n ? lamps[i] : 0;
    if (threadIdx.x == 0)
        tile[0] = 0;
    if (threadIdx.x == TILE - 1)
        tile[TILE + 1] = 0;
    __syncthreads();

    if (i < n)
        light[i] = tile[cell - 1] + 2 * tile[cell] + tile[cell + 1];
}

int main(void)
{
    int n = 0;
    scanf("%d", &n);
    static int lamps[MAX_N];
    for (int i = 0; i < n; i++)
        scanf("%d", &lamps[i]);

    int *d_lamps, *d_light;
    cudaMalloc(&d_lamps, n * sizeof(int));
    cudaMemcpy(d_lamps, lamps, n * sizeof(int), cudaMemcpyHostToDevice);
    cudaMalloc(&d_light, n * sizeof(int));

    light_up<<<(n + TILE - 1) / TILE, TILE>>>(d_lamps, n, d_light);

    static int light[MAX_N];
    cudaMemcpy(light, d_light, n * sizeof(int), cudaMemcpyDeviceToHost);
    for (int i = TILE; i < n; i += TILE) {
        light[i] += lamps[i - 1];
        light[i - 1] += lamps[i];
    }
    for (int i = 0; i < n; i++)
        printf("%d%c", light[i], i + 1 < n ? ' ' : '\n');

    cudaFree(d_lamps);
    cudaFree(d_light);
    return 0;
}
