// A stand-in for NVIDIA's driver, with just what cufix asks of it. Macros say what it answers.
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#ifndef VERSION
#define VERSION 99000
#endif
#ifndef MAJOR
#define MAJOR 8
#endif
#ifndef CONTEXT_STATUS
#define CONTEXT_STATUS 0
#endif

enum { ATTRIBUTE_MAJOR = 75, NO_DEVICE = 100 };

int cuInit(void)
{
#ifdef ON_CLUSTER // A job sees only the GPU that it was given.
    return getenv("CUDA_VISIBLE_DEVICES") ? 0 : NO_DEVICE;
#else
    return 0;
#endif
}

int cuDriverGetVersion(int *version)
{
    *version = VERSION;
    return 0;
}

int cuDeviceGet(int *device)
{
    *device = 0;
    return 0;
}

int cuDeviceGetName(char *name, int size)
{
    strncpy(name, "Mock GPU", size);
    return 0;
}

int cuDeviceGetAttribute(int *value, int attribute)
{
    *value = attribute == ATTRIBUTE_MAJOR ? MAJOR : 0;
    return 0;
}

int cuDevicePrimaryCtxRetain(void)
{
    return CONTEXT_STATUS;
}

int cuCtxSetCurrent(void)
{
    return 0;
}

int cuMemGetInfo_v2(size_t *unused, size_t *total)
{
    *unused = *total = (size_t)1 << 33;
#ifdef FILLS_UP // It has room only when it is first asked, which removes this file.
    *unused = unlink(FILLS_UP) == 0 ? *total : 0;
#endif
    return 0;
}
