// cudaHostRegister, and what other calls make of registered memory.
#include "probe.h"

__global__ void add(char *p) { *p += 1; }

int main(int argc, char **argv)
{
    char *h = (char *)aligned_alloc(4096, 16384), *d, *p;
    memset(h, 1, 16384), cudaMalloc(&d, 16384), cudaMemset(d, 0, 16384);
    CASE("arguments") {
        SHOW(cudaHostRegister(h, 0, 0)), SHOW(cudaHostRegister(NULL, 4, 0)), SHOW(cudaHostRegister(h, 4, 16));
        SHOW(cudaHostUnregister(h)), SHOW(cudaHostUnregister(NULL));
    }
    CASE("overlaps") {
        SHOW(cudaHostRegister(h + 100, 100, 0)), SHOW(cudaHostRegister(h + 150, 100, 0));
        SHOW(cudaHostRegister(h, 8192, 0)), SHOW(cudaHostRegister(h + 200, 100, 0));
        SHOW(cudaHostUnregister(h + 101)), SHOW(cudaHostUnregister(h + 200)), SHOW(cudaHostUnregister(h + 100));
    }
    CASE("memory of other kinds") {
        SHOW(cudaHostRegister(d, 4, 0));
        cudaMallocHost(&p, 4), SHOW(cudaHostRegister(p, 4, 0)), SHOW(cudaHostUnregister(p));
        cudaMallocManaged(&p, 4), SHOW(cudaHostRegister(p, 4, 0));
    }
    CASE("copies across its ends") {
        cudaHostRegister(h + 4096, 100, 0);
        SHOW(cudaMemcpy(d, h + 4096, 101, cudaMemcpyHostToDevice));
        SHOW(cudaMemcpy(h + 4096, d, 8192, cudaMemcpyDeviceToHost));
        SHOW(cudaMemcpy(d, h, 4100, cudaMemcpyHostToDevice)), SHOW(cudaMemcpy(d, h, 16384, cudaMemcpyHostToDevice));
        SHOW(cudaMemcpy(d, h + 4196, 100, cudaMemcpyHostToDevice));
        cudaHostRegister(h + 4196, 100, 0), SHOW(cudaMemcpy(d, h + 4096, 200, cudaMemcpyHostToDevice));
        cudaHostUnregister(h + 4196), cudaHostUnregister(h + 4096);
    }
    CASE("frees") { cudaHostRegister(h, 4, 0), SHOW(cudaFree(h)), SHOW(cudaFreeHost(h)), SHOW(cudaHostUnregister(h)); }
    CASE("unaligned") {
        h[3] = 1, cudaHostRegister(h + 3, 1, 0), SHOW(cudaHostGetDevicePointer(&p, h + 3, 0));
        add<<<1, 1>>>(p), SHOW(cudaDeviceSynchronize()), printf("same %d, value %d\n", p == h + 3, h[3]);
        SHOW(cudaMemset(h + 3, 9, 1)), printf("value %d\n", h[3]), cudaHostUnregister(h + 3);
    }
    CASE("constants") {
        static const int table[2048] = {5};
        SHOW(cudaHostRegister((void *)table, 8192, 0));
        SHOW(cudaHostRegister((void *)table, 8192, cudaHostRegisterReadOnly)), SHOW(cudaHostUnregister((void *)table));
    }
    CASE("read only") {
        SHOW(cudaHostRegister(h, 4096, cudaHostRegisterReadOnly)), SHOW(cudaMemcpy(d, h, 4, cudaMemcpyHostToDevice));
        SHOW(cudaMemcpy(h, d, 4, cudaMemcpyDeviceToHost)), SHOW(cudaHostUnregister(h));
    }
}
