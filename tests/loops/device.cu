// Loops in kernels. The argument picks one by its name, and its comment says what becomes of it.
#include <stdio.h>
#include <string.h>

__device__ int advance(int i, int step) { return i + step; }
__device__ void set_at(int *done, int count) { if (count == 1000000) *done = 1; }

#define KERNEL(name) __global__ void name(int *out, int *in, int n, int zero)

KERNEL(no_exit) {
    for (;;) ((volatile int *)out)[threadIdx.x]++; // endless: no_exit
}
KERNEL(zero_step) {
    for (int i = 0; i < n; i += zero) // endless: zero_step
        out[threadIdx.x]++;
}
KERNEL(halving_to_zero) {
    for (int width = 32; width >= 0; width /= 2) { // endless: halving_to_zero
        out[threadIdx.x] += width + 1;
        __syncthreads();
    }
}
KERNEL(no_increment) {
    int i = threadIdx.x;
    while (i < n) { // endless: no_increment
        if (in[i] == 0) atomicAdd(out, 1);
        if (in[i] > 5) break;
    }
}
KERNEL(around_a_sound_loop) {
    for (int i = 0; i < n; i *= 2) // endless: around_a_sound_loop
        for (int j = 0; j < n; j++)
            out[threadIdx.x] += j;
}
KERNEL(narrow_counter) {
    for (unsigned char i = 0; i < n + 200; i++) {} // endless: narrow_counter
}
KERNEL(never_converges) {
    float x = 1;
    for (int rounds = 0; fabs(x * x - 2.0) > 1e-12; out[threadIdx.x] = ++rounds) // endless: never_converges
        x = (x + 2 / x) / 2;
}
KERNEL(in_the_last_block) {
    for (int i = 0; i < n; i = advance(i, blockIdx.x + 1 < gridDim.x)) {} // endless: in_the_last_block
}
KERNEL(by_vote) {
    while (__syncthreads_or(in[threadIdx.x] == 0)) // endless: by_vote
        out[threadIdx.x]++;
}
struct Range { int end, step; };
KERNEL(beside_a_local_array) {
    Range range = {n, zero};
    float sums[4] = {};
    for (int i = 0; i < range.end; i += range.step) // endless: beside_a_local_array
        sums[i % 4] += 1;
}
KERNEL(full_table) {
    for (int at = 0; atomicCAS(&in[at], 0, 1) != 0; at = (at + 1) % 16) {} // deadlock: full_table
}
KERNEL(busy_wait) {
    while (!*(volatile int *)in) out[threadIdx.x]++; // deadlock: busy_wait
}

KERNEL(stores_its_flag_late) { // ends: stores_its_flag_late
    for (int count = 0; !in[threadIdx.x];)
        if (++count == 1000000) in[threadIdx.x] = 1;
}
KERNEL(stores_its_flag_always) { // ends: stores_its_flag_always
    for (int count = 0; !in[threadIdx.x];)
        in[threadIdx.x] = ++count == 1000000;
}
KERNEL(stores_its_flag_in_a_call) { // ends: stores_its_flag_in_a_call
    for (int count = 0; !in[threadIdx.x];)
        set_at(&in[threadIdx.x], ++count);
}
KERNEL(tests_high_bits) { // ends: tests_high_bits
    for (int count = 0; ++count >> 21 == 0;) {}
}
KERNEL(rereads_a_volatile) { // ends: rereads_a_volatile
    int sum = 0;
    for (int i = 0; i < 1000000; i++) sum += *(volatile int *)in;
    out[threadIdx.x] = sum;
}
KERNEL(repeats_an_inner_loop) { // ends: repeats_an_inner_loop
    for (int i = 0; i < 20000; i++)
        for (int j = 0; j < n; j++) {}
}
KERNEL(follows_one_thread) { // ends: follows_one_thread
    for (int count = 0; __syncthreads_or(threadIdx.x == 5 && ++count < 500000);) {}
}
KERNEL(is_long) {
    for (long i = 0; i < 1L << 50; i++) out[threadIdx.x] = i; // slow: is_long
}

#define TRY(name, blocks) if (!strcmp(words[1], #name)) name<<<blocks, 32>>>(out, in, 100, 0)

int main(int, char **words)
{
    int *out, *in, first;
    cudaMalloc(&out, 1024), cudaMalloc(&in, 1024);
    cudaMemset(out, 0, 1024), cudaMemset(in, 0, 1024);
    TRY(no_exit, 1); TRY(zero_step, 4); TRY(halving_to_zero, 4); TRY(no_increment, 4);
    TRY(around_a_sound_loop, 1); TRY(narrow_counter, 1); TRY(never_converges, 1);
    TRY(in_the_last_block, 1000); TRY(by_vote, 1); TRY(busy_wait, 1);
    TRY(stores_its_flag_late, 1); TRY(stores_its_flag_always, 1); TRY(stores_its_flag_in_a_call, 1);
    TRY(tests_high_bits, 1); TRY(rereads_a_volatile, 1); TRY(repeats_an_inner_loop, 1);
    TRY(follows_one_thread, 1); TRY(is_long, 1); TRY(beside_a_local_array, 1); TRY(full_table, 3);
    cudaMemcpy(&first, out, sizeof first, cudaMemcpyDeviceToHost);
    cudaMemcpy(&first, in, sizeof first, cudaMemcpyDeviceToHost);
    cudaFree(out), cudaFree(in);
}
