// thrust::reduce adds on the device and returns the total, which the host uploads unchanged.
#include <thrust/reduce.h>
#include <thrust/execution_policy.h>
#include "lab.h"

void run_reduction(const int *d_values, int n, long long *d_total)
{
    long long total = thrust::reduce(thrust::device, d_values, d_values + n, 0LL);
    CHECK(cudaMemcpy(d_total, &total, sizeof total, cudaMemcpyHostToDevice));
}
