#include "support/buffer.h"

static int results[100];
int main()
{
    Buffer<int> d_values(100, 7);
    cudaHostRegister(results, sizeof results, 0); // relates
    cudaMemcpyAsync(results, d_values, sizeof results, cudaMemcpyDeviceToHost); // finds: missing-synchronisation
    printf("%d\n", results[0]);
    cudaHostUnregister(results);
}
