// Stores each pixel at the index it came from.
// anywhere: wrong-result
// says: All 8 elements of `d_turned` are wrong: they hold the right values in another order.
#include <stdio.h>
#include <stdlib.h>

__global__ void turn(const int *picture, int *turned, int width, int height)
{
    int column = blockIdx.x * blockDim.x + threadIdx.x;
    int row = blockIdx.y * blockDim.y + threadIdx.y;
    if (column < width && row < height) {
        int pixel = picture[row * width + column];
        int new_row = column;
        int new_column = height - 1 - row;
        turned[row * width + column] = pixel;
    }
}

int main(void)
{
    int width = 0;
    int height = 0;
    scanf("%d %d", &width, &height);
    int n = width * height;
    size_t bytes = n * sizeof(int);
    int *pixels = (int *)malloc(bytes);
    for (int i = 0; i < n; i++)
        scanf("%d", &pixels[i]);

    int *d_picture, *d_turned;
    cudaMalloc(&d_picture, bytes);
    cudaMalloc(&d_turned, bytes);
    cudaMemcpy(d_picture, pixels, bytes, cudaMemcpyHostToDevice);

    dim3 block(16, 16);
    dim3 grid((width + block.x - 1) / block.x, (height + block.y - 1) / block.y);
    turn<<<grid, block>>>(d_picture, d_turned, width, height);
    cudaMemcpy(pixels, d_turned, bytes, cudaMemcpyDeviceToHost);

    for (int i = 0; i < n; i++)
        printf("%d%c", pixels[i], (i + 1) % height ? ' ' : '\n');

    cudaFree(d_picture);
    cudaFree(d_turned);
    free(pixels);
    return 0;
}
