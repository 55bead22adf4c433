// Nothing but its bracket shows that this needs --extended-lambda.
#include "lab.h"

#define ON_GPU __device__

template <class F> __global__ void each(F f)
{
    f(threadIdx.x, blockIdx.x);
}

void run_blur(const unsigned char *in, unsigned char *out, int width, int height, int radius)
{
    each<<<height, width>>>([in, out, width, height, radius] ON_GPU(int x, int y) {
        int sum = 0, count = 0;
        for (int row = max(y - radius, 0); row <= min(y + radius, height - 1); row++)
            for (int column = max(x - radius, 0); column <= min(x + radius, width - 1); column++)
                sum += in[row * width + column], count++;
        out[y * width + x] = sum / count;
    });
}
