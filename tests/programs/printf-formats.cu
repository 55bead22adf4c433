#include <stdio.h>

#define EIGHT " %d %d %d %d %d %d %d %d"
#define ONES 1, 1, 1, 1, 1, 1, 1, 1

__global__ void print()
{
    printf("%lu %llu %hu [%*d] 5%%\n", sizeof(int), 1ULL << 40, 70000, 3, 1);
    // prints: 4 1099511627776 4464 [  1] 5%
    printf("%zu\n", sizeof(int)); // finds: invalid-format
    // prints: %zu
    // says: the format `%zu`, which it lacks in a kernel
    printf("%5.*f\n", 2, 1.5); // finds: invalid-format
    // prints: %5.*f
    printf("%hhd\n", 3); // finds: invalid-format
    // prints: %hhd
    printf(EIGHT EIGHT EIGHT EIGHT "%.0d\n", ONES, ONES, ONES, ONES, 1); // finds: invalid-format
    // prints:  1 1 1 1 1 1 1 1 1 1 1 1 1 1 1 1 1 1 1 1 1 1 1 1 1 1 1 1 1 1 1 1
}

int main(void)
{
    print<<<1, 1>>>();
    cudaDeviceSynchronize();
}
