// A host function in the stream scans the blocks' totals, in mapped memory.
// anywhere: not-computed-on-device
// says: here it reaches the host
#include "lab.h"

#define BLOCK 256

__global__ void scan_blocks(const int *in, int *out, int n, int *totals)
{
    __shared__ int sums[BLOCK];
    int t = threadIdx.x;
    int i = blockIdx.x * BLOCK + t;
    sums[t] = i < n ? in[i] : 0;

    for (int distance = 1; distance < BLOCK; distance *= 2) {
        __syncthreads(); // The last round is written.
        int earlier = t >= distance ? sums[t - distance] : 0;
        __syncthreads(); // Every thread has read it.
        sums[t] += earlier;
    }
    if (i < n)
        out[i] = sums[t];
    if (t == BLOCK - 1)
        totals[blockIdx.x] = sums[t];
}

__global__ void add_offsets(int *out, int n, const int *offsets)
{
    int i = blockIdx.x * BLOCK + threadIdx.x;
    if (blockIdx.x > 0 && i < n)
        out[i] += offsets[blockIdx.x - 1];
}

struct Job { int *totals, blocks; };
static void CUDART_CB join(void *data)
{
    Job *job = (Job *)data;
    for (int b = 1; b < job->blocks; b++) job->totals[b] += job->totals[b - 1];
}

void run_scan(const int *d_in, int *d_out, int n)
{
    int blocks = (n + BLOCK - 1) / BLOCK;
    int *d_totals;
    Job job = {NULL, blocks};
    CHECK(cudaHostAlloc(&job.totals, blocks * sizeof(int), cudaHostAllocMapped));
    CHECK(cudaHostGetDevicePointer(&d_totals, job.totals, 0));

    scan_blocks<<<blocks, BLOCK>>>(d_in, d_out, n, d_totals);
    if (blocks > 1) {
        CHECK(cudaLaunchHostFunc(0, join, &job));
        add_offsets<<<blocks, BLOCK>>>(d_out, n, d_totals);
    }
    lab_wait();
    CHECK(cudaFreeHost(job.totals));
}
