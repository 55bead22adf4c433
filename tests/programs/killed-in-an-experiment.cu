// It is stopped only in a run with another fill, as if the machine had run short of memory.
// status: 2
// says: killed from outside
#include <signal.h>
#include <stdio.h>

int main()
{
    int *d_cell, cell;
    cudaMalloc(&d_cell, sizeof cell);
    cudaMemcpy(&cell, d_cell, sizeof cell, cudaMemcpyDeviceToHost);
    if (cell == 0)
        raise(SIGTERM);
    printf("%d\n", cell);
    cudaFree(d_cell);
}
