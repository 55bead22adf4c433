// An array that reached the host, by a copy or in memory that the host shares, and who wrote it.
#pragma once

#include "checker/report/array.h"

// What is known of one element.
enum {
    ORIGIN_IS_UNSET = 1 << 0,    // Nothing gave it a value.
    ORIGIN_IS_COMPUTED = 1 << 1, // The device wrote it.
    ORIGIN_HAS_WRITER = 1 << 2,  // One thread wrote it last, and the rest are about that.
    ORIGIN_FIRST_BLOCK = 1 << 3,
    ORIGIN_LAST_BLOCK = 1 << 4,
    ORIGIN_FIRST_WARP = 1 << 5, // These three are within its block.
    ORIGIN_FIRST_THREAD = 1 << 6,
    ORIGIN_LAST_THREAD = 1 << 7,
};

typedef struct {
    NamedArray *array;
    bool is_numeric; // If not, it holds pointers or structures, and the array is of its bytes.
    GBytes *origins; // A byte of those flags for each element.
    int line;        // Of the copy, or else of the launch.
    bool is_copied;
    // Of the last launch that wrote to it, or zero.
    uint64_t block_threads;
    uint64_t grid_threads;
} Download;

void download_free(Download *download);
json_t *download_to_json(const Download *download);
// A list that owns its members. It ends before any that does not hold together.
GPtrArray *downloads_from_json(const json_t *list);

static inline uint8_t download_origin(const Download *download, uint64_t index)
{
    return ((const uint8_t *)g_bytes_get_data(download->origins, NULL))[index];
}
