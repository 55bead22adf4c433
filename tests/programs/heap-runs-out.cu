// An H200 has room for 90,670 of these.
// prints: 1
#include "support/buffer.h"

struct Node {
    Node *next;
    long value;
};
__global__ void fill(int *ran_out)
{
    Node *list = NULL;
    for (int i = 0; i < 100000 && !*ran_out; i++) {
        Node *node = (Node *)malloc(sizeof *node);
        *ran_out = node == NULL;
        if (node)
            node->next = list, list = node;
    }
    for (Node *next; list; list = next)
        next = list->next, free(list);
}
int main()
{
    Buffer<int> d_ran_out(1);
    fill<<<1, 1>>>(d_ran_out);
    d_ran_out.print_sum();
}
