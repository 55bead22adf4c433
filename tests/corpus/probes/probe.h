// What the probes share. A probe runs all its cases, or only the one whose number it is given.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define SHOW(call) (printf("%s: %s\n", #call, cudaGetErrorName(call)), cudaGetLastError())
#define CASE(title) if (is_wanted(title, argc > 1 ? atoi(argv[1]) : 0))

static bool is_wanted(const char *title, int wanted)
{
    static int count;
    setvbuf(stdout, NULL, _IONBF, 0);
    return (++count == wanted || !wanted) && printf("-- %s\n", title);
}

static cudaStream_t new_stream(unsigned flags = cudaStreamNonBlocking)
{
    cudaStream_t stream;
    cudaStreamCreateWithFlags(&stream, flags);
    return stream;
}
