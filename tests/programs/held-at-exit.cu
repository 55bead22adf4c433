// status: 0
// says: "warning"
int main()
{
    int *d_values, *pinned;
    cudaMalloc(&d_values, 64);   // finds: leak
    cudaMallocHost(&pinned, 64); // finds: leak
}
