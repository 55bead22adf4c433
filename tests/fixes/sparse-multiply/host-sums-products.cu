// A kernel makes the products; the host adds up each row.
// anywhere: not-computed-on-device
// says: here it reaches the host
#include <vector>
#include "lab.h"

template <class T> static std::vector<T> fetch(const T *d, int n)
{
    std::vector<T> h(n);
    CHECK(cudaMemcpy(h.data(), d, n * sizeof(T), cudaMemcpyDeviceToHost));
    return h;
}
__global__ void products(const int *columns, const int *values, const int *x, int *p, int n)
{
    int k = blockIdx.x * 256 + threadIdx.x;
    if (k < n) p[k] = values[k] * x[columns[k]];
}

void run_sparse_multiply(const int *d_starts, const int *d_columns, const int *d_values,
                         const int *d_x, int *d_y, int rows)
{
    auto starts = fetch(d_starts, rows + 1);
    int n = starts[rows], *d;
    CHECK(cudaMalloc(&d, 4 * n));
    products<<<(n + 255) / 256, 256>>>(d_columns, d_values, d_x, d, n);
    auto p = fetch(d, n);
    std::vector<int> y(rows);
    for (int r = 0; r < rows; r++)
        for (int k = starts[r]; k < starts[r + 1]; k++) y[r] += p[k];
    CHECK(cudaMemcpy(d_y, y.data(), 4 * rows, cudaMemcpyHostToDevice));
    CHECK(cudaFree(d));
}
