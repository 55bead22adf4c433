// With `crash`, `hang` or `long` as its argument, or with none, a kernel does that or overruns.
#include <cstring>

__global__ void overrun(int *data, int count)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i <= count)
        data[i] = i;
}

__global__ void crash(int *data)
{
    int *target = threadIdx.x == 35 ? nullptr : data;
    target[threadIdx.x] = 1;
}

__global__ void hang(int *data)
{
    int left = threadIdx.x;
    while (left != 0)
        left = left > 1 ? left - 2 : left;
    data[threadIdx.x] = left;
}

__global__ void lengthy(int *data, int turns)
{
    int first = data[threadIdx.x];
    int sum = 0;
    for (int turn = 0; turn < turns; turn++)
        sum += data[turn % 64];
    data[64 + threadIdx.x] = first + sum;
}

int main(int count, char **words)
{
    const int length = 1 << 20;
    const char *mode = count > 1 ? words[1] : "";
    int *d_data;
    cudaMalloc(&d_data, length * sizeof(int));
    cudaMemset(d_data, 1, length * sizeof(int));
    if (!strcmp(mode, "crash"))
        crash<<<2, 64>>>(d_data);
    else if (!strcmp(mode, "hang"))
        hang<<<1, 4>>>(d_data);
    else if (!strcmp(mode, "long"))
        lengthy<<<1, 64>>>(d_data, 5000);
    else
        overrun<<<length / 256 + 1, 256>>>(d_data, length);
    cudaDeviceSynchronize();
    cudaFree(d_data);
}
