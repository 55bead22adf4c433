// Each part computes one element in another style. It prints the element's value, and then the
// inputs that it must have been made from. `stores: PART ELEMENT` marks the line that writes it.
#include <cstdio>
#include <cstring>
#include <cuda_fp16.h>
#include <mma.h>
#include <vector>

template <class T> T *upload(size_t count, int period = 7)
{
    std::vector<T> values(count);
    for (size_t i = 0; i < count; i++)
        values[i] = (T)(float)(i % period + 1);
    T *fresh;
    cudaMalloc(&fresh, count * sizeof(T));
    cudaMemcpy(fresh, values.data(), count * sizeof(T), cudaMemcpyHostToDevice);
    return fresh;
}

template <class T> void show(const T *element)
{
    T value;
    cudaMemcpy(&value, element, sizeof value, cudaMemcpyDeviceToHost);
    printf("%g\n", (double)(float)value);
}

void needs(const char *name, int first, int count = 1, int step = 1)
{
    for (int i = 0; i < count; i++)
        printf("%s %d\n", name, first + i * step);
}

__global__ void multiply(const float *a, const float *b, float *c, int n)
{
    __shared__ float left[8][8], right[8][8];
    int x = threadIdx.x, y = threadIdx.y, row = blockIdx.y * 8 + y, column = blockIdx.x * 8 + x;
    float sum = 0;
    for (int start = 0; start < n; start += 8) {
        left[y][x] = a[row * n + start + x];
        right[y][x] = b[(start + y) * n + column];
        __syncthreads();
        for (int k = 0; k < 8; k++)
            sum += left[y][k] * right[k][x];
        __syncthreads();
    }
    c[row * n + column] = sum; // stores: tiles d_c[37] large d_c[6000]
}

void product(int n, int index)
{
    float *d_a = upload<float>(n * n), *d_b = upload<float>(n * n, 5), *d_c = upload<float>(n * n);
    multiply<<<dim3(n / 8, n / 8), dim3(8, 8)>>>(d_a, d_b, d_c, n);
    show(d_c + index);
    needs("d_a", index / n * n, n);
    needs("d_b", index % n, n, n);
}

__device__ long long add_lanes(long long value)
{
    for (int offset = 4; offset > 0; offset /= 2)
        value += __shfl_down_sync(0xffffffff, value, offset);
    return value;
}

__global__ void add_up(const int *in, unsigned long long *sums)
{
    long long sum = add_lanes(in[blockIdx.x * 32 + threadIdx.x]);
    if (threadIdx.x % 8 == 0)
        atomicAdd(&sums[threadIdx.x / 8], sum); // stores: shuffles d_sums[1]
}

void shuffles()
{
    int *d_in = upload<int>(64);
    unsigned long long *d_sums = upload<unsigned long long>(4);
    cudaMemset(d_sums, 0, 4 * sizeof *d_sums);
    add_up<<<2, 32>>>(d_in, d_sums);
    show(d_sums + 1);
    needs("d_in", 8, 8);
    needs("d_in", 40, 8);
}

__global__ void smooth(const int *in, int *out, int n)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    int window[2] = {in[max(i - 1, 0)], in[min(i + 1, n - 1)]};
    out[i] = window[0] + window[1]; // stores: launches d_new[70000]
}

void launches()
{
    int n = 1 << 17;
    int *d_old = upload<int>(n), *d_new;
    cudaMalloc(&d_new, n * sizeof(int));
    for (int step = 0; step < 3; step++) {
        if (step > 0)
            cudaMemcpy(d_old, d_new, n * sizeof(int), cudaMemcpyDeviceToDevice);
        smooth<<<n / 16, 16>>>(d_old, d_new, n);
    }
    show(d_new + 70000);
    needs("d_old", 69997, 4, 2);
}

__global__ void add_pairs(const half2 *a, const uchar4 *b, half2 *c)
{
    uchar4 bytes = b[threadIdx.x];
    c[threadIdx.x] = __hadd2(a[threadIdx.x], __floats2half2_rn(bytes.x, bytes.z)); // stores: pairs d_c[5]
}

void pairs()
{
    half *d_a = upload<half>(16), *d_c = upload<half>(16);
    unsigned char *d_b = upload<unsigned char>(32);
    add_pairs<<<1, 8>>>((half2 *)d_a, (uchar4 *)d_b, (half2 *)d_c);
    show(d_c + 5);
    needs("d_a", 5);
    needs("d_b", 10);
}

__global__ void multiply_fragments(const half *a, const half *b, float *c)
{
    using namespace nvcuda::wmma;
    fragment<matrix_a, 16, 16, 16, half, row_major> left;
    fragment<matrix_b, 16, 16, 16, half, row_major> right;
    fragment<accumulator, 16, 16, 16, float> sum;
    fill_fragment(sum, 0);
    for (int k = 0; k < 32; k += 16) {
        load_matrix_sync(left, a + k, 32);
        load_matrix_sync(right, b + k * 16, 16);
        mma_sync(sum, left, right, sum);
    }
    store_matrix_sync(c, sum, 16, mem_row_major); // stores: fragments d_c[155]
}

void fragments()
{
    half *d_a = upload<half>(512), *d_b = upload<half>(512, 3);
    float *d_c = upload<float>(256);
    multiply_fragments<<<1, 32>>>(d_a, d_b, d_c);
    show(d_c + 155);
    needs("d_a", 9 * 32, 32);
    needs("d_b", 11, 32, 16);
}

__global__ void gather(const int *at, const float *in, float *out, int *counts)
{
    out[threadIdx.x] = in[at[threadIdx.x]]; // stores: gather h_out[3]
    atomicAdd(&counts[at[threadIdx.x]], 1); // stores: counts counts[2]
}

void indices(bool is_count)
{
    int *d_at = upload<int>(16), *d_counts = upload<int>(8);
    float *d_in = upload<float>(8, 3), *d_out = upload<float>(16), h_out[8];
    cudaMemset(d_counts, 0, 8 * sizeof(int));
    gather<<<1, 16>>>(d_at, d_in, d_out, d_counts);
    cudaMemcpy(h_out, d_out + 8, sizeof h_out, cudaMemcpyDeviceToHost);
    is_count ? show(d_counts + 2) : (void)printf("%g\n", h_out[3]);
    is_count ? needs("d_at", 1, 3, 7) : needs("d_in", 5);
}

struct Body {
    float mass, speed;
};

__constant__ float gains[4];

__global__ void push(Body *bodies, const float *forces, size_t pitch)
{
    const float *row = (const float *)((const char *)forces + threadIdx.x * pitch);
    bodies[threadIdx.x].speed = row[1] * gains[threadIdx.x]; // stores: members bodies[2].speed
}

void members()
{
    float table[4][3] = {{1, 2, 3}, {4, 5, 6}, {7, 8, 9}, {10, 11, 12}}, *d_forces;
    Body *bodies;
    size_t pitch;
    cudaMallocManaged(&bodies, 4 * sizeof(Body));
    cudaMallocPitch(&d_forces, &pitch, sizeof *table, 4);
    cudaMemcpy2D(d_forces, pitch, table, sizeof *table, sizeof *table, 4, cudaMemcpyHostToDevice);
    cudaMemcpyToSymbol(gains, table, sizeof gains);
    push<<<1, 4>>>(bodies, d_forces, pitch);
    cudaDeviceSynchronize();
    printf("%g\n", bodies[2].speed);
    needs("gains", 2);
    needs("d_forces", 7);
}

__global__ void add_next(int *values)
{
    values[2 * threadIdx.x] += values[2 * threadIdx.x + 1]; // stores: managed values[0]
}

void managed()
{
    int *values;
    cudaMallocManaged(&values, 4 * sizeof(int));
    for (int i = 0; i < 4; i++)
        values[i] = i + 1;
    add_next<<<1, 2>>>(values);
    add_next<<<1, 1>>>(values + 1);
    cudaDeviceSynchronize();
    values[1] = 50;
    add_next<<<1, 2>>>(values);
    cudaDeviceSynchronize();
    printf("%d\n", values[0]);
    needs("values", 0, 2);
}

int main(int, char **words)
{
    const struct {
        const char *name;
        void (*run)();
    } parts[] = {{"tiles", [] { product(16, 37); }},  {"large", [] { product(128, 6000); }},
                 {"shuffles", shuffles},              {"launches", launches},
                 {"pairs", pairs},                    {"fragments", fragments},
                 {"gather", [] { indices(false); }},  {"counts", [] { indices(true); }},
                 {"members", members},                {"managed", managed}};
    for (const auto &part : parts)
        if (strcmp(part.name, words[1]) == 0)
            part.run();
}
