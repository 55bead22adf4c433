// Each call of `show` prints the variables, which the debugger must have the same at that line.
#include <cstdio>

#define show() printf("= {%d, %d, %d, %d, %d}\n", a, b, c, (int)(p - data), (int)wide)

__device__ int data[8] = {5, 3, 8, 1, 9, 2, 7, 4};

__global__ void assign(int a, int count)
{
    int b = a, c = 0;
    int *p = data;
    long long wide = count;
    for (int i = 0; i < count; i++) {
        int old = a;
        a = b > 4 ? b - 3 : a;
        show();
        b = c;
        c = old;
        show();
        p = *p > 4 ? data + i : p + (p < data + 7);
        int larger = a > *p ? a : *p;
        show();
        if (larger % 3 == 0)
            continue;
        switch (larger % 4) {
        case 0: b = larger; break;
        case 1: c = a = b + i; break;
        default: wide = wide * 2 + c++;
        }
        show();
        while (b > 2 && --b != c)
            a += b % 2 ? c : 1;
        asm("add.s32 %0, %0, 1;" : "+r"(c));
        show();
    }
}

int main()
{
    assign<<<1, 1>>>(6, 7);
    cudaDeviceSynchronize();
}
