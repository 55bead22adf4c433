// Library calls that are judged by how they are written.
#include <curand_kernel.h>
#include <numeric>
#include <vector>

__global__ void seed(curandState *states, int draws)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    curand_init(1, 0, 0, &states[i]); // finds: same-sequence
    curand_init(1, 0, i, &states[i]); // finds: same-sequence
    curand_init(1, i, 0, &states[i]);
    curand_init(1 + i, 0, 0, &states[i]);
    curand_init(1, 0, i * draws, &states[i]);
}

int main()
{
    std::vector<float> reals(4, 0.5f);
    std::vector<int> wholes(4);
    float sum = std::accumulate(reals.begin(), reals.end(), 0); // finds: integer-sum
    sum += std::accumulate(reals.begin(), reals.end(), 0.0f);
    sum += std::accumulate(wholes.begin(), wholes.end(), 0);
    sum += std::accumulate(reals.begin(), reals.end(), 0, [](int n, float x) { return n + (x > 0); });
    return sum != 6;
}
