#include "support/buffer.h"

int main()
{
    Buffer<int> d_values(4);
    int *early = (int *)calloc(4, sizeof(int));
    cudaHostRegister(early, 4 * sizeof(int), 0);
    cudaMemcpyAsync(d_values, early, 4 * sizeof(int), cudaMemcpyHostToDevice);
    free(early); // finds: missing-synchronisation
    cudaMemcpy(d_values, early, 4 * sizeof(int), cudaMemcpyHostToDevice); // finds: use-after-free
    cudaHostUnregister(early);

    int *values = (int *)calloc(3, sizeof(int));
    cudaHostRegister(values, 3 * sizeof(int), 0);
    cudaMemcpyAsync(d_values, values, 3 * sizeof(int), cudaMemcpyHostToDevice);
    return values[3]; // finds: out-of-bounds
}
