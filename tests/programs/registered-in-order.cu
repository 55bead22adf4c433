// Registered memory of every kind and alignment, reached however a kernel can reach it.
// prints: 3 4 3
// prints: heap 6 neighbour 9
// prints: 5
// prints: 300000
// prints: signalled
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct View {
    char *bytes;
};
__device__ int *kept;
__global__ void twice(View view) { view.bytes[threadIdx.x] *= 2; }
__global__ void through_global(int value) { *kept = value; }
__global__ void signal(volatile int *flag) { *flag = 1; }
__global__ void add_one(int *values) { values[blockIdx.x * blockDim.x + threadIdx.x] += 1; }

int main()
{
    char stack[3] = {3, 2, 3};
    cudaHostRegister(stack + 1, 1, cudaHostRegisterMapped);
    twice<<<1, 1>>>(View{stack + 1});
    cudaDeviceSynchronize();
    printf("%d %d %d\n", stack[0], stack[1], stack[2]);
    cudaHostUnregister(stack + 1);

    struct Record {
        int before, value, *device;
    } *record = (Record *)calloc(1, sizeof *record);
    int *value = &record->value, copied;
    cudaHostRegister(value, sizeof *record - sizeof(int), 0);
    cudaMemcpyToSymbol(kept, &value, sizeof value);
    through_global<<<1, 1>>>(6);
    record->before = 9;
    cudaMalloc(&record->device, sizeof(int));
    cudaDeviceSynchronize();
    printf("heap %d neighbour %d\n", record->value, record->before);

    through_global<<<1, 1>>>(5);
    cudaMemcpyAsync(record->device, value, sizeof(int), cudaMemcpyHostToDevice);
    cudaMemcpy(&copied, record->device, sizeof(int), cudaMemcpyDeviceToHost);
    printf("%d\n", copied);
    cudaFree(record->device);
    cudaHostUnregister(value);
    free(record);

    static int large[300000];
    cudaHostRegister(large, sizeof large, 0);
    add_one<<<1000, 300>>>(large);
    cudaHostUnregister(large);
    int total = 0;
    for (int each : large)
        total += each;
    printf("%d\n", total);

    static volatile int flag;
    cudaHostRegister((int *)&flag, sizeof flag, 0);
    signal<<<1, 1>>>(&flag);
    while (!flag) {
    }
    puts("signalled");
    cudaHostUnregister((int *)&flag);
}
