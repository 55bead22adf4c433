// Buffers that are used only in part, or written twice, by mistake.
#include <cstdio>
#include <cstring>
#include <vector>

const int N = 1000, W = 40, H = 25;
float *in, *out, *spare;
std::vector<float> host(N);

__global__ void scale(const float *x, float *y, int n)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        y[i] = 2 * x[i];
}

void fetch(int count = N)
{
    cudaMemcpy(host.data(), out, count * sizeof(float), cudaMemcpyDeviceToHost);
}

// part: grid
// says: `scale` never writes 232 of the 1000 elements of `out`: elements 768 to 999. The grid ends
// says: If an answer is wrong, start with the warning
void grid()
{
    int blocks = N / 256; // finds: partly-written
    scale<<<blocks, 256>>>(in, out, N); // relates
    fetch();
}

// part: count
// says: The launch tells it of only 250
void count()
{
    scale<<<4, 256>>>(in, out, N / sizeof(float)); // finds: partly-written
    fetch();
}

// part: data
__global__ void clip(const float *x, float *y, int n)
{
    if (x[threadIdx.x] > 3) y[threadIdx.x] = 3; else y[threadIdx.x] = x[threadIdx.x];
}

void data()
{
    clip<<<1, 256>>>(in, out, N); // finds: partly-written
    fetch();
}

// part: used
// says: this launch reads the missing elements
void used()
{
    scale<<<3, 256>>>(in, spare, N); // finds: partly-written
    scale<<<4, 256>>>(spare, out, N);
    fetch();
}

// part: guard
// says: element 999. The test `i >= n - 1` keeps
__global__ void bump(float *x, int n)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n - 1) // finds: partly-written
        return;
    x[i] += 1; // relates
}

void guard()
{
    float *both;
    cudaMallocManaged(&both, N * sizeof(float));
    memcpy(both, host.data(), N * sizeof(float));
    bump<<<4, 256>>>(both, N);
    cudaDeviceSynchronize();
    cudaFree(both);
}

// part: chunks
// says: writes the same elements again
void chunks()
{
    for (int k = 0; k < 4; k++)
        scale<<<1, 256>>>(in + k * 250, out, 250); // finds: partly-written
    fetch();
}

// part: loop
// says: never reads 25 of the 1000 elements of `in`: element 39, and the same every 40 on.
__global__ void rows(const float *x, float *y, int width)
{
    float sum = 0;
    for (int k = 0; k < width - 1; k++) // finds: partly-read
        sum += x[threadIdx.x * width + k]; // relates
    y[threadIdx.x] = sum;
}

void loop()
{
    rows<<<1, H>>>(in, out, W);
    fetch(H);
}

// part: stride
// says: The index `k * height + threadIdx.x` misses them, and comes to others more than once.
__global__ void columns(const float *x, float *y, int height)
{
    float sum = 0;
    for (int k = 0; k < height; k++)
        sum += x[k * height + threadIdx.x]; // finds: partly-read
    y[threadIdx.x] = sum;
}

void stride()
{
    columns<<<1, W>>>(in, out, H);
    fetch(W);
}

// part: total
__global__ void add_up(const float *x, float *y, int n)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        atomicAdd(y, x[i]);
}

void total()
{
    add_up<<<1, 256>>>(in, out, N); // finds: partly-read
    fetch(1);
}

// part: twice
__global__ void last_only(const float *x, float *y, int width)
{
    for (int k = 0; k < width; k++) // relates
        y[threadIdx.x] = x[threadIdx.x * width + k]; // finds: written-twice
}

void twice()
{
    last_only<<<1, H>>>(in, out, W);
    fetch(H);
}

// part: again
__global__ void piece(const float *x, float *y)
{
    y[threadIdx.x] = x[threadIdx.x] + x[threadIdx.x + 250];
}

void again()
{
    for (int k = 0; k < 2; k++)
        piece<<<1, 250>>>(in + k * 500, out); // finds: written-twice
    fetch(250);
}

int main(int, char **words)
{
    for (int i = 0; i < N; i++)
        host[i] = i + 1;
    cudaMalloc(&in, N * sizeof(float));
    cudaMalloc(&out, N * sizeof(float));
    cudaMalloc(&spare, N * sizeof(float));
    cudaMemcpy(in, host.data(), N * sizeof(float), cudaMemcpyHostToDevice);
    cudaMemset(out, 0, N * sizeof(float));
    cudaMemset(spare, 0, N * sizeof(float));
#define PART(name) \
    if (!strcmp(words[1], #name)) \
    name()
    PART(grid);
    PART(count);
    PART(data);
    PART(used);
    PART(guard);
    PART(chunks);
    PART(loop);
    PART(stride);
    PART(total);
    PART(twice);
    PART(again);
    cudaFree(in);
    cudaFree(out);
    cudaFree(spare);
}
