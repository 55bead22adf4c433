// says: Device code calls `twice`, but this file has no body for it with these parameters.
__device__ int twice(int x);
__device__ int twice(float x) { return 2 * x; }

__global__ void fill(int *a)
{
    a[0] = twice(1); // finds: compile-error
}

int main() {}
