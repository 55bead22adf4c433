// A deck of one or two cards is its own shuffle, so no kernel is launched for it.
#include <stdio.h>

#define MAX_CARDS 1024

__global__ void riffle(int *deck, int n)
{
    extern __shared__ int cards[];
    int place = threadIdx.x;
    cards[place] = deck[place];
    __syncthreads();

    int top_half = (n + 1) / 2;
    int from = place % 2 == 0 ? place / 2 : top_half + place / 2;
    deck[place] = cards[from];
}

int main(void)
{
    int n = 0;
    int deck[MAX_CARDS];
    scanf("%d", &n);
    for (int i = 0; i < n; i++)
        scanf("%d", &deck[i]);

    int *d_deck;
    cudaMalloc(&d_deck, n * sizeof(int));
    cudaMemcpy(d_deck, deck, n * sizeof(int), cudaMemcpyHostToDevice);
    if (n > 2)
        riffle<<<1, n, n * sizeof(int)>>>(d_deck, n);
    cudaMemcpy(deck, d_deck, n * sizeof(int), cudaMemcpyDeviceToHost);

    for (int i = 0; i < n; i++)
        printf("%d%c", deck[i], i + 1 < n ? ' ' : '\n');

    cudaFree(d_deck);
    return 0;
}
