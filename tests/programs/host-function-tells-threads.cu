// A host function comes after the work before it, and so does any thread that it starts or wakes.
// prints: 1
// prints: 2
// prints: 3
#include "support/buffer.h"
#include <future>
#include <thread>

static int *pinned;
static std::promise<void> started, woken;
__global__ void set(int *value, int to) { *value = to; }

static void start_reader(void *)
{
    std::thread([] { printf("%d\n", pinned[0]), started.set_value(); }).detach();
}

int main()
{
    cudaMallocHost(&pinned, 3 * sizeof(int));
    set<<<1, 1>>>(pinned, 1);
    cudaLaunchHostFunc(0, start_reader, NULL);
    started.get_future().wait();

    set<<<1, 1>>>(pinned + 1, 2);
    cudaStreamAddCallback(0, [](cudaStream_t, cudaError_t, void *) { woken.set_value(); }, NULL, 0);
    pinned[2] = 0;
    woken.get_future().wait();
    printf("%d\n", pinned[1]);

    static std::atomic<bool> is_done;
    set<<<1, 1>>>(pinned + 2, 3);
    cudaLaunchHostFunc(0, [](void *) { is_done = true; }, NULL);
    while (!is_done)
        std::this_thread::sleep_for(std::chrono::milliseconds(10));
    printf("%d\n", pinned[2]);
    cudaFreeHost(pinned);
}
