// A stand-in for NVIDIA's runtime, whose one kernel is that of sum.cu. It adds BIAS to the sum, so
// that a test can tell its output from the simulator's.
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <unistd.h>

#ifndef BIAS
#define BIAS 0
#endif
#ifndef FREE_STATUS
#define FREE_STATUS 0
#endif
#ifndef STREAM_STATUS
#define STREAM_STATUS 0
#endif
#ifndef MALLOC_STATUS
#define MALLOC_STATUS 0
#endif

enum { OUT_OF_MEMORY = 2, UNAVAILABLE = 46 };

typedef struct {
    unsigned x, y, z;
} Shape;

void *__cudaRegisterFatBinary(void *code)
{
    return code;
}

void __cudaRegisterFatBinaryEnd(void)
{
}

void __cudaUnregisterFatBinary(void)
{
}

void __cudaRegisterFunction(void)
{
}

int __cudaGetKernel(void **handle, char *function)
{
    *handle = function + 1;
    return 0;
}

int __cudaLaunchKernel(void *kernel, Shape grid, Shape block, int ***arguments)
{
#ifdef HANGS_WITH // That many threads.
    for (volatile unsigned threads = block.x; threads == HANGS_WITH;) {
    }
#endif
    for (unsigned i = 0; kernel && i < grid.x * block.x; i++)
        **arguments[1] += (*arguments[0])[i];
    const char *card = getenv("CUDA_VISIBLE_DEVICES");
    **arguments[1] += BIAS + (card ? (int)strtol(card, NULL, 10) : 0);
    return 0;
}

int cudaLaunchKernel(void *kernel, Shape grid, Shape block, int ***arguments)
{
    return __cudaLaunchKernel(kernel, grid, block, arguments);
}

#ifndef CARD_WAYS
#define CARD_WAYS 3
#endif

int cudaMalloc(void **pointer, size_t size)
{
#ifdef CARD // It has room for one program, which locks this file. Others fail in one of three ways.
    static int card;
    card = card ? card : open(CARD, O_RDONLY);
    if (flock(card, LOCK_EX | LOCK_NB) != 0)
        return getpid() % CARD_WAYS == 2   ? raise(SIGXCPU)
               : getpid() % CARD_WAYS == 1 ? OUT_OF_MEMORY
                                           : UNAVAILABLE;
    usleep(10000);
#endif
#ifdef CASE_BATCH_ONLY // A case that is given a process of its own finds the GPU broken.
    enum { UNKNOWN = 999 };
    if (!getenv("CUFIX_SHIM_CASE_BATCH"))
        return UNKNOWN;
#endif
    *pointer = calloc(2, size);
    return MALLOC_STATUS;
}

// The card is always too full for these allocations.
#define ANSWER(name, status) \
    int name(void)           \
    {                        \
        return status;       \
    }
ANSWER(cudaMallocPitch, OUT_OF_MEMORY)
ANSWER(cudaMalloc3D, OUT_OF_MEMORY)
ANSWER(cudaMallocManaged, OUT_OF_MEMORY)
ANSWER(cudaMallocHost, OUT_OF_MEMORY)
ANSWER(cudaMallocAsync, OUT_OF_MEMORY)
ANSWER(cudaMallocArray, OUT_OF_MEMORY)
ANSWER(cudaMalloc3DArray, OUT_OF_MEMORY)
ANSWER(cudaMallocMipmappedArray, OUT_OF_MEMORY)
ANSWER(cudaMallocFromPoolAsync, OUT_OF_MEMORY)
ANSWER(cudaHostRegister, OUT_OF_MEMORY)
ANSWER(cudaIpcCloseMemHandle, OUT_OF_MEMORY) // The shim does not see this one.
ANSWER(cudaMemPoolCreate, 0)
ANSWER(cudaDeviceReset, 0)
ANSWER(cudaGetLastError, 0)
ANSWER(cudaDeviceSynchronize, 0)
ANSWER(cudaStreamSynchronize, STREAM_STATUS)

int cudaEventDestroy(const int *event)
{
    return *event;
}

int cudaMemcpy(void *to, const void *from, size_t size)
{
    memcpy(to, from, size);
    return 0;
}

int cudaFree(void *pointer)
{
    return pointer ? FREE_STATUS : 1;
}
