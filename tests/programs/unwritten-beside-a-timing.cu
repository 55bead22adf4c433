// The time on the same line does not hide that the sum is of nothing.
// says: The result depends on
#include <stdio.h>
#include <sys/time.h>

__global__ void add(int *sum) { atomicAdd(sum, 1); } // finds: uninitialised-value

int main()
{
    int sum, *d_sum;
    timeval now;
    cudaMalloc(&d_sum, 4);
    add<<<1, 32>>>(d_sum);
    cudaMemcpy(&sum, d_sum, 4, cudaMemcpyDeviceToHost);
    gettimeofday(&now, NULL);
    printf("%d at %ld\n", sum, (long)now.tv_usec);
    cudaFree(d_sum);
}
