#include <stdlib.h>

int twice(int x) { return 2 * x; } // relates
int limit;                         // relates

struct Wheel {
    int turn(int x) const { return x + 1; } // relates
};

__global__ void fill(int *a)
{
    // says: Put `__device__` before `twice`
    a[0] = twice(1); // finds: compile-error
    // says: Put `__device__` before `turn`
    a[3] = Wheel().turn(1); // finds: compile-error
    // says: `limit` is the host's
    a[1] = limit; // finds: compile-error
    // says: `rand` exists only on the host
    a[2] = rand(); // finds: compile-error
}

int main() {}
