// What the labs share. Grading uses the course's own copy of this file.
#ifndef LAB_H
#define LAB_H

#include <stdio.h>
#include <stdlib.h>

// The functions that you write, one in each lab. Names that start with d_ point to device memory.
// That data stays there: your host code may read a number between launches, but not work on more.
void run_vector_add(const float *a, const float *b, float *sum, int n);
void run_blur(const unsigned char *d_in, unsigned char *d_out, int width, int height, int radius);
void run_transpose(const int *d_in, int *d_out, int rows, int columns);
void run_multiply(const int *d_a, const int *d_b, int *d_c, int rows, int inner, int columns);
void run_convolution(const int *d_in, int *d_out, int n, const int *weights, int radius);
void run_stencil(const int *d_start, int *d_end, int rows, int columns, int steps);
void run_histogram(const char *d_text, int n, int *d_counts);
void run_reduction(const int *d_values, int n, long long *d_total);
void run_scan(const int *d_in, int *d_out, int n);
void run_sparse_multiply(const int *d_starts, const int *d_columns, const int *d_values,
                         const int *d_x, int *d_y, int rows);

// Ends the program if a runtime call fails.
#define CHECK(call)                                                                               \
    do {                                                                                          \
        cudaError_t check_status = (call);                                                        \
        if (check_status != cudaSuccess) {                                                        \
            fprintf(stderr, "%s:%d: %s\n", __FILE__, __LINE__, cudaGetErrorString(check_status)); \
            exit(1);                                                                              \
        }                                                                                         \
    } while (0)

// Waits for the GPU, and ends the program if a launch or a kernel has failed.
static inline void lab_wait(void)
{
    CHECK(cudaGetLastError());
    CHECK(cudaDeviceSynchronize());
}

static inline void lab_need(bool condition, const char *complaint)
{
    if (!condition) {
        fprintf(stderr, "%s\n", complaint);
        exit(1);
    }
}

static inline void *lab_allocate(int count, size_t size)
{
    void *memory = calloc(count, size);
    lab_need(memory != NULL, "Out of host memory.");
    return memory;
}

static inline FILE *lab_open(const char *name)
{
    FILE *file = fopen(name, "rb");
    if (!file) {
        perror(name);
        exit(1);
    }
    return file;
}

static inline int lab_read_int(FILE *file, int least, int most)
{
    int value = 0;
    lab_need(fscanf(file, "%d", &value) == 1, "The input lacks a number.");
    lab_need(value >= least && value <= most, "A number in the input is out of range.");
    return value;
}

// The caller frees the result.
static inline int *lab_read_ints(FILE *file, int count, int least, int most)
{
    int *values = (int *)lab_allocate(count, sizeof(int));
    for (int i = 0; i < count; i++)
        values[i] = lab_read_int(file, least, most);
    return values;
}

// Copies an array to new device memory, and frees the host's.
static inline int *lab_move_to_device(int *values, int count)
{
    int *d_values;
    CHECK(cudaMalloc(&d_values, count * sizeof(int)));
    CHECK(cudaMemcpy(d_values, values, count * sizeof(int), cudaMemcpyHostToDevice));
    free(values);
    return d_values;
}

// Prints a table that is in device memory.
static inline void lab_print(const int *d_out, int rows, int columns)
{
    int *table = (int *)lab_allocate(rows * columns, sizeof(int));
    CHECK(cudaMemcpy(table, d_out, rows * columns * sizeof(int), cudaMemcpyDeviceToHost));
    for (int i = 0; i < rows * columns; i++)
        printf("%d%c", table[i], (i + 1) % columns ? ' ' : '\n');
    free(table);
}

#endif
