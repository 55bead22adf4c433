// Each launch writes a buffer whose rows are known in another way.
#define GLOBAL(axis) (int)(blockIdx.axis * blockDim.axis + threadIdx.axis)

__global__ void short_rows(float *out, int width, int height)
{
    if (GLOBAL(x) < width - 1 && GLOBAL(y) < height)
        out[GLOBAL(y) * width + GLOBAL(x)] = 1;
}

__global__ void flip(float *out, int width, int height)
{
    if (GLOBAL(x) < width && GLOBAL(y) < height)
        out[GLOBAL(x) * height + GLOBAL(y)] = 2;
}

__global__ void squares(float *out)
{
    for (int i = 0; i < 4; i++)
        out[(2 * GLOBAL(y) + i / 2) * 24 + 2 * GLOBAL(x) + i % 2] = 3;
}

__global__ void stride(float *out, int width)
{
    for (int x = GLOBAL(x); x < width; x += gridDim.x * blockDim.x)
        out[GLOBAL(y) * width + x] = 4;
}

__global__ void fields(float3 *out)
{
    out[GLOBAL(y) * 4 + GLOBAL(x)].x = out[GLOBAL(y) * 4 + GLOBAL(x)].z = 4;
}

__global__ void cube(float *out)
{
    out[(GLOBAL(z) * 3 + GLOBAL(y)) * 5 + GLOBAL(x)] = 5;
}

__global__ void pitched(float *out, size_t pitch)
{
    ((float *)((char *)out + threadIdx.x / 7 * pitch))[threadIdx.x % 7] = 6;
}

__global__ void typed(float (*out)[4])
{
    out[threadIdx.x / 4][threadIdx.x % 4] = 7;
}

__global__ void fours(float *out)
{
    ((float4 *)out)[threadIdx.x] = make_float4(7, 7, 7, 7);
}

template <int depth> __device__ float fetch(const float *in, int i)
{
    if constexpr (depth == 0)
        return in[i];
    else
        return fetch<depth - 1>(in, i);
}

__device__ float *row_of(float *table, int row)
{
    return table + row * 4;
}

struct View {
    const float *data;
    __device__ float at(int i) const { return data[i]; }
};

__global__ void deep(const float *in, const float *viewed, const float *unread, float *out,
                     float *forgotten)
{
    View view = {viewed};
    out[threadIdx.x] = fetch<6>(in, threadIdx.x) + view.at(threadIdx.x);
    if (threadIdx.x > 99)
        *row_of(forgotten, 1) = fetch<6>(unread, 0);
}

static float *make(int count)
{
    float *made;
    cudaMalloc(&made, count * sizeof(float));
    return made;
}

int main()
{
    float *d_table = make(20 * 11), *d_flipped = make(20 * 11), *d_squares = make(24 * 8);
    float *d_strided = make(32 * 4), *d_cube = make(2 * 3 * 5), *d_fours = make(16);
    float *d_sums = make(16), *d_forgotten = make(8), *d_fields = make(36), *d_pitched;
    float(*d_typed)[4] = (float(*)[4])make(12);
    size_t pitch;
    cudaMallocPitch(&d_pitched, &pitch, 6 * sizeof(float), 3);
    short_rows<<<dim3(3, 2), dim3(8, 8)>>>(d_table, 20, 11);
    flip<<<dim3(3, 2), dim3(8, 8)>>>(d_flipped, 20, 11);
    squares<<<dim3(3, 1), dim3(4, 4)>>>(d_squares);
    stride<<<dim3(2, 1), dim3(4, 4)>>>(d_strided, 32);
    fields<<<1, dim3(4, 3)>>>((float3 *)d_fields);
    cube<<<1, dim3(5, 3, 2)>>>(d_cube);
    pitched<<<1, 14>>>(d_pitched, pitch);
    typed<<<1, 9>>>(d_typed);
    fours<<<1, 4>>>(d_fours);
    deep<<<1, 16>>>(d_fours, d_squares, d_table, d_sums, d_forgotten);
    cudaDeviceReset();
    return 0;
}
