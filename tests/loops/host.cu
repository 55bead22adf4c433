// Loops in host code. The argument picks one by its name, and its comment says what becomes of it.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#define LIMIT 100
#define LEAVE_AT(count) if (count == 1L << 50) return

__global__ void churn() { for (int i = 0; i < 3000; i++) {} }

volatile int flag;
long total;

int twice(int x) { return 2 * x; }
void bump(long &count) { count++; }
void tick() { flag = ++total == 1L << 50; }

void no_exit() {
    for (volatile long i = 0;; i++) {} // endless: no_exit
}
void no_increment() {
    int values[LIMIT] = {1}, i = 0;
    while (i < LIMIT) { // endless: no_increment
        total += values[i] + twice(3);
    }
}
void wrong_counter() {
    long i = 0, n = 5;
    for (int j = 0; j < n; i++) // endless: wrong_counter
        if (i > j) total++;
}
void unset_flag() {
    while (!flag); // endless: unset_flag
}
void zero_step() {
    for (int i = 0, step = 0; i < LIMIT; i += step) {} // endless: zero_step
}
void halving_to_zero() {
    for (int width = 32; width >= 0; width /= 2) {} // endless: halving_to_zero
}
void launches() {
    while (true) { // endless: launches
        churn<<<4, 256>>>();
        cudaDeviceSynchronize();
    }
}

void by_reference() {
    for (long i = 0; i < 1L << 50;) bump(i); // slow: by_reference
}
void by_pointer() {
    long i = 0, *p = &i;
    while (i < 1L << 50) ++*p; // slow: by_pointer
}
void by_macro() {
    for (long i = 0;; i++) { LEAVE_AT(i); } // slow: by_macro
}
void by_global() {
    long n = 0;
    while (!flag) { if (++n == 1L << 50) tick(); } // slow: by_global
}
void once() {
    bool again = false;
    do { for (long i = 0; i < 1L << 50; i++) {} } while (again); // slow: once
}
void by_clock() {
    for (time_t end = time(NULL) + 3; time(NULL) < end;) {} // ends: by_clock
}
void by_chance() {
    srand(1);
    for (int left = 2; left; left -= rand() % 20000000 == 0) {} // ends: by_chance
}

#define TRY(name) if (!strcmp(words[1], #name)) name()

int main(int, char **words)
{
    TRY(no_exit); TRY(no_increment); TRY(wrong_counter); TRY(unset_flag); TRY(zero_step);
    TRY(halving_to_zero); TRY(launches); TRY(by_reference); TRY(by_pointer); TRY(by_macro);
    TRY(by_global); TRY(once); TRY(by_clock); TRY(by_chance);
}
