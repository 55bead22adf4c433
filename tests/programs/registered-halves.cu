// The host fills one half while the other is in flight, and reads what the GPU only reads.
// prints: 560000 560000
#include "support/buffer.h"
#include <string.h>

enum { HALF = 20000, ROUNDS = 8 };
__global__ void add(const int *from, int *to) { to[global_index()] += from[global_index()]; }

int main()
{
    Buffer<int> d_piece(HALF), d_total(HALF);
    std::vector<int> staging(2 * HALF);
    cudaHostRegister(staging.data(), 2 * HALF * sizeof(int), 0);
    cudaEvent_t sent[2];
    cudaEventCreate(&sent[0]), cudaEventCreate(&sent[1]);
    int expected = 0;
    for (int round = 0; round < ROUNDS; round++) {
        int *half = &staging[round % 2 * HALF];
        cudaEventSynchronize(sent[round % 2]);
        memset(half, 0, HALF * sizeof(int));
        for (int i = HALF - 1; i >= 0; i--)
            half[i] += round;
        cudaMemcpyAsync(d_piece, half, HALF * sizeof(int), cudaMemcpyHostToDevice);
        cudaEventRecord(sent[round % 2]);
        add<<<HALF / 100, 100>>>(d_piece, d_total);
        for (int i = 0; i < HALF; i++)
            expected += half[i];
    }
    printf("%d ", expected);
    d_total.print_sum();
    cudaHostUnregister(staging.data());
}
