// SECRET solution
__global__ void scale(int *values)
{
    values[threadIdx.x] *= 2;
}

void twice(int *d_values, int n)
{
    scale<<<1, n>>>(d_values);
}
