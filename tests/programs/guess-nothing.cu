// Correct kernels that look like those of the other guess- programs. None may get a warning.
// prints: done
#include <chrono>
#include <cmath>
#include <cstdio>
#include <vector>

const int W = 40, H = 25, N = W * H;
#define INDEX (blockIdx.x * blockDim.x + threadIdx.x)

// Each kernel has buffers of its own, since a buffer is judged by its whole life.
struct Buffers {
    float *in, *out;
    int size;

    Buffers(int size = N, int used = N, float filler = 0) : size(size)
    {
        std::vector<float> host(size, filler);
        for (int i = 0; i < used; i++)
            host[i] = i % 7 + 1;
        cudaMalloc(&in, size * sizeof(float));
        cudaMalloc(&out, size * sizeof(float));
        cudaMemcpy(in, host.data(), size * sizeof(float), cudaMemcpyHostToDevice);
        cudaMemset(out, 0, size * sizeof(float));
    }

    ~Buffers()
    {
        std::vector<float> host(size);
        cudaMemcpy(host.data(), out, size * sizeof(float), cudaMemcpyDeviceToHost);
        cudaMemcpy(host.data(), in, size * sizeof(float), cudaMemcpyDeviceToHost);
        cudaFree(in);
        cudaFree(out);
    }
};

__global__ void interior(const float *x, float *y)
{
    int i = INDEX, column = i % W, row = i / W;
    if (column > 0 && column < W - 1 && row > 0 && row < H - 1)
        y[i] = (x[i - 1] + x[i + 1] + x[i - W] + x[i + W]) / 4;
}

__global__ void differences(const float *x, float *y, int n)
{
    int i = INDEX;
    if (i < n - 1)
        y[i] = x[i + 1] - x[i];
}

__global__ void padded(const float *x, float *y)
{
    int i = INDEX;
    if (i < N)
        y[i] = x[i] + 1;
}

__global__ void first_few(const float *x, float *y, int n)
{
    int i = INDEX;
    if (i < n)
        y[i] = x[i] + 1;
}

__global__ void compact(const float *x, float *y)
{
    int count = 0;
    for (int i = 0; i < N; i++)
        if (x[i] > 3)
            y[count++] = x[i];
}

__global__ void look_up(const float *x, float *y)
{
    y[threadIdx.x] = x[(int)x[threadIdx.x] * 100];
}

__global__ void halve(float *x, int half)
{
    int i = INDEX;
    if (i < half)
        x[i] += x[i + half];
}

__global__ void per_block(const float *x, float *y)
{
    __shared__ float sum;
    if (threadIdx.x == 0)
        sum = 0;
    __syncthreads();
    atomicAdd(&sum, x[INDEX]);
    __syncthreads();
    if (threadIdx.x == 0)
        y[blockIdx.x] = sum;
}

__global__ void triangle(const float *x, float *y)
{
    if (threadIdx.x >= blockIdx.x)
        y[blockIdx.x * 32 + threadIdx.x] = x[blockIdx.x] * x[threadIdx.x];
}

__global__ void running(const float *x, float *y)
{
    float sum = 0;
    for (int k = 0; k < W; k++) {
        sum += x[threadIdx.x * W + k];
        y[threadIdx.x] = sum;
    }
}

__global__ void wrap(const float *x, float *y, unsigned salt)
{
    int i = INDEX, state = i + 1;
    unsigned hash = i * salt + salt;
    state = state * 1103515245 + 12345;
    state = state * 1103515245 + 12345;
    long long wide = (long long)state * state;
    int below = (1 << i % 32) - 1;
    y[i] = x[i] + (hash + state + wide + below) % 5;
}

__global__ void extremes(const float *x, float *y)
{
    int i = INDEX;
    float least = INFINITY, ratio = x[i] / (x[i] - 1), series = 0, term = 1;
    for (int k = 1; k < 100; term /= k++)
        series += term;
    least = fminf(least, 1 / (1 + expf(100 * x[i])));
    y[i] = i % 2 ? -INFINITY : least + series + (x[i] == 1 ? 0 : ratio);
}

__global__ void shuffles(const float *x, float *y)
{
    int lane = threadIdx.x % 32, bin = 0;
    float sum = x[INDEX], scan = sum, most = sum;
    for (int d = 1; d < 32; d *= 2) {
        float below = __shfl_up_sync(~0u, scan, d);
        scan += lane >= d ? below : 0;
        sum += __shfl_down_sync(~0u, sum, d);
        most = fmaxf(most, __shfl_down_sync(~0u, most, d));
        bin += (int)(scan / 3);
    }
    y[INDEX] = __shfl_sync(~0u, sum, 0) + scan + most + bin;
}

void timers()
{
    using Clock = std::chrono::steady_clock;
    Buffers b;
    auto before = Clock::now();
    padded<<<4, 256>>>(b.in, b.out);
    auto launched = Clock::now();
    cudaDeviceSynchronize();
    auto ended = Clock::now();
    padded<<<4, 256>>>(b.in, b.out);
    auto start = Clock::now();
    padded<<<4, 256>>>(b.in, b.out);
    cudaDeviceSynchronize();
    auto stop = Clock::now();
    fprintf(stderr, "%ld\n", (long)(launched - before).count());
    fprintf(stderr, "%ld\n", (long)(ended - before).count());
    fprintf(stderr, "%ld\n", (long)(stop - start).count());
}

int main()
{
    {
        Buffers a, b, c(1024), d(1024, N, -1), e, f, g, h(1024, 1024), i, j(1024, 32), k, l, m, n(64, 64);
        for (int step = 0; step < 3; step++)
            interior<<<4, 256>>>(step % 2 ? a.out : a.in, step % 2 ? a.in : a.out);
        differences<<<4, 256>>>(b.in, b.out, N);
        padded<<<4, 256>>>(c.in, c.out);
        padded<<<4, 256>>>(d.in, d.out);
        first_few<<<1, 256>>>(e.in, e.out, 100);
        compact<<<1, 1>>>(f.in, f.out);
        look_up<<<1, 32>>>(g.in, g.out);
        for (int half = 512; half > 0; half /= 2)
            halve<<<2, 256>>>(h.in, half);
        per_block<<<10, 100>>>(i.in, i.out);
        triangle<<<32, 32>>>(j.in, j.out);
        running<<<1, H>>>(k.in, k.out);
        wrap<<<10, 100>>>(l.in, l.out, 2654435761u);
        extremes<<<10, 100>>>(m.in, m.out);
        shuffles<<<1, 64>>>(n.in, n.out);
    }
    timers();
    puts("done");
}
