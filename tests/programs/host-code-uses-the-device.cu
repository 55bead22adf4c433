__device__ int twice(int x) { return 2 * x; } // relates
__global__ void kernel() {}

void plain()
{
    // says: `plain` runs on the host unless it is marked
    __syncthreads(); // finds: compile-error
}

int main()
{
    // says: Only a kernel can be launched, so mark `plain`
    plain<<<1, 1>>>(); // finds: compile-error
    // says: A kernel is launched and not called
    kernel(); // finds: compile-error
    // says: Mark `twice` as `__host__ __device__`
    return twice(2); // finds: compile-error
}
