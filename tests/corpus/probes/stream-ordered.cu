// cudaMallocAsync and cudaFreeAsync.
#include "probe.h"

int main(int argc, char **argv)
{
    int *p, h;
    cudaStream_t s = new_stream();
    CASE("sizes") {
        p = &h, SHOW(cudaMallocAsync(&p, 0, s)), printf("null %d\n", p == NULL);
        SHOW(cudaMallocAsync(&p, 1ULL << 50, s)), SHOW(cudaFreeAsync(NULL, s));
    }
    CASE("from cudaMalloc") { cudaMalloc(&p, 4), SHOW(cudaFreeAsync(p, s)); }
    CASE("managed") { cudaMallocManaged(&p, 4), SHOW(cudaFreeAsync(p, s)); }
    CASE("pinned") { cudaMallocHost(&p, 4), SHOW(cudaFreeAsync(p, s)); }
    CASE("pageable") { SHOW(cudaFreeAsync(&h, s)); }
    CASE("interior") { cudaMallocAsync(&p, 8, s), SHOW(cudaFreeAsync(p + 1, s)), SHOW(cudaFreeAsync(p, s)); }
    CASE("twice") { cudaMallocAsync(&p, 4, s), cudaFreeAsync(p, s), SHOW(cudaFreeAsync(p, s)); }
    CASE("then cudaFree") { cudaMallocAsync(&p, 4, s), cudaFreeAsync(p, s), SHOW(cudaFree(p)); }
    CASE("then a copy") {
        cudaMallocAsync(&p, 4, s), cudaFreeAsync(p, s), cudaStreamSynchronize(s);
        SHOW(cudaMemcpy(&h, p, 4, cudaMemcpyDeviceToHost));
    }
}
