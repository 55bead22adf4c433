__global__ void add(int *a) {}

int main()
{
    // says: A launch has three brackets on each side, as in `add<<<blocks, threads>>>(...)`.
    add<<1, 32>>(nullptr); // finds: compile-error
}
