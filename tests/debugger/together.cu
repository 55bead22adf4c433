// Each block takes the other's number twice, so the later block writes what the earlier reads.
__device__ unsigned arrivals;

__device__ void meet(unsigned count)
{
    __threadfence();
    atomicAdd(&arrivals, 1);
    while (atomicAdd(&arrivals, 0) < count) {
    }
    __threadfence();
}

__global__ void exchange(int *numbers)
{
    int own = blockIdx.x + 1;
    unsigned count = 0;
    for (int round = 0; round < 2; round++) {
        numbers[blockIdx.x] = 10 * own;
        meet(count += gridDim.x);
        own = numbers[1 - blockIdx.x];
        meet(count += gridDim.x);
    }
}

int main()
{
    int *d_numbers;
    cudaMalloc(&d_numbers, 2 * sizeof(int));
    void *arguments[] = {&d_numbers};
    cudaLaunchCooperativeKernel((void *)exchange, 2, 1, arguments);
    cudaFree(d_numbers);
}
