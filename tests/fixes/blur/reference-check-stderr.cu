// Downloads the picture and the result, as the lesson's explanation suggests, and reports mismatches with a host loop on stderr.
#include <vector>
#include "lab.h"

__global__ void blur(const unsigned char *in, unsigned char *out, int width, int height, int radius)
{
    int x = blockIdx.x * blockDim.x + threadIdx.x;
    int y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x >= width || y >= height)
        return;

    int sum = 0;
    int count = 0;
    for (int row = y - radius; row <= y + radius; row++) {
        for (int column = x - radius; column <= x + radius; column++) {
            if (row >= 0 && row < height && column >= 0 && column < width) {
                sum += in[row * width + column];
                count++;
            }
        }
    }
    out[y * width + x] = sum / count;
}

void run_blur(const unsigned char *d_in, unsigned char *d_out, int width, int height, int radius)
{
    dim3 block(16, 16);
    dim3 grid((width + block.x - 1) / block.x, (height + block.y - 1) / block.y);
    blur<<<grid, block>>>(d_in, d_out, width, height, radius);
    std::vector<unsigned char> in(width * height), out(width * height);
    CHECK(cudaMemcpy(in.data(), d_in, in.size(), cudaMemcpyDeviceToHost));
    CHECK(cudaMemcpy(out.data(), d_out, out.size(), cudaMemcpyDeviceToHost));
    int bad = 0;
    for (int y = 0; y < height; y++)
        for (int x = 0; x < width; x++) {
            int s = 0, c = 0;
            for (int j = max(0, y - radius); j <= min(height - 1, y + radius); j++)
                for (int i = max(0, x - radius); i <= min(width - 1, x + radius); i++)
                    s += in[j * width + i], c++;
            bad += out[y * width + x] != s / c;
        }
    fprintf(stderr, "%d pixels differ from the reference\n", bad);
}
