// Three launches, with a tile, calls of every kind, a shuffle, atomics and a copy on the device.
#include <cstdio>

enum Mode { SLOW, FAST };
struct Base { int bias; };
struct Matrix : Base {
    int width;
    float *cells;
    __device__ float at(int row, int column) const
    {
        return cells[row * width + column] + bias;
    }
};

__constant__ float weights[2] = {0.5f, 2};
__device__ int total;

template <typename T> __device__ T twice(T value)
{
    T result = value + value;
    return result;
}

__device__ __forceinline__ void scale(float &target, int which)
{
    float weight = weights[which];
    target *= weight;
}

__device__ int factorial(int n)
{
    if (n < 2)
        return 1;
    return n * factorial(n - 1);
}

__global__ void transpose(Matrix in, float *out, int height, Mode mode)
{
    __shared__ float tile[8][8];
    int x = blockIdx.x * 8 + threadIdx.x;
    int y = blockIdx.y * 8 + threadIdx.y;
    float value = in.at(y, x);
    if (x % 2 == 1)
        scale(value, mode);
    tile[threadIdx.y][threadIdx.x] = twice(value);
    __syncthreads();
    int row = blockIdx.x * 8 + threadIdx.y;
    out[row * height + blockIdx.y * 8 + threadIdx.x] = tile[threadIdx.x][threadIdx.y];
}

__global__ void add_up(int unused, const float *data, int count)
{
    extern __shared__ int partial[];
    int kept[3];
    int sum = 0;
    for (int i = threadIdx.x; i < count; i += blockDim.x)
        sum += (int)data[i];
    for (int k = 0; k < 2; k++) kept[k] = sum + k;
    for (int offset = 16; offset > 0; offset /= 2) {
        int other = __shfl_down_sync(0xffffffff, sum, offset);
        sum += other;
    }
    if (threadIdx.x % 32 == 0)
        partial[threadIdx.x / 32] = sum + kept[1] - kept[0] - 1;
    __syncthreads();
    if (threadIdx.x == 0)
        atomicAdd(&total, partial[0] + partial[1]);
}

__global__ void finish(int *result)
{
    int seed = result[1];
    auto plus = [&](int more) {
        return seed + more;
    };
    result[0] = plus(factorial(3)) + total;
}

int main()
{
    float host[8 * 16], *d_in, *d_out, *d_copy;
    int *shared;
    for (int i = 0; i < 8 * 16; i++)
        host[i] = i;
    cudaMalloc(&d_in, sizeof host);
    cudaMalloc(&d_out, sizeof host);
    cudaMalloc(&d_copy, sizeof host);
    cudaMallocManaged(&shared, 2 * sizeof(int));
    shared[1] = 100;
    cudaMemcpy(d_in, host, sizeof host, cudaMemcpyHostToDevice);
    Matrix in;
    in.bias = 1, in.width = 16, in.cells = d_in;
    transpose<<<2, dim3(8, 8)>>>(in, d_out, 8, FAST);
    cudaMemcpy(d_copy, d_out, sizeof host, cudaMemcpyDeviceToDevice);
    add_up<<<1, 64, 2 * sizeof(int)>>>(0, d_copy, 8 * 16);
    finish<<<1, 1>>>(shared);
    cudaDeviceSynchronize();
    printf("%d\n", shared[0]);
    cudaFree(d_in), cudaFree(d_out), cudaFree(d_copy), cudaFree(shared);
}

#define SIDE HALF + HALF
[[maybe_unused]] constexpr float EDGE = 8, CELLS = EDGE * 8 + 1 / 2;
#define FOREVER FOREVER + 1
