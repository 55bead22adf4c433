// The bytes behind an allocation, and what the detectors remember of each.
#pragma once

#include "checker/simulator/states.h"
#include "checker/trace/allocation.h"
#include "checker/trace/fill.h"

enum { MAX_CORES = 16 };

typedef struct Shadow Shadow;
typedef struct Screening Screening;
typedef struct Aliases Aliases;
typedef struct Flights Flights;
typedef struct Usage Usage;
typedef struct ChunkDigest ChunkDigest;

// Loads a chunk of a storage that mirrors memory elsewhere.
typedef void StorageFetch(void *data, uint64_t offset, uint64_t size);

enum { CHUNK_BYTES = 1 << 16 };

struct Storage {
    uint8_t *bytes;
    uint8_t *states;
    void *blocks[2]; // What those two were allocated in.
    uint64_t size;
    // No byte before the first offset is below BYTE_SENT, and none before the second is below
    // BYTE_COMPUTED. They may lag. Whoever lowers a state calls storage_note_states().
    _Atomic uint64_t written_to;
    _Atomic uint64_t computed_to;
    uint32_t source; // The same in every run of the program.
    uint8_t fill;
    bool is_borrowed; // `bytes` belongs to another.
    // A large storage is filled as it is touched. This is NULL for a small one.
    _Atomic bool *filled_chunk;
    _Atomic uint64_t unfilled_chunks;
    StorageFetch *fetch; // NULL unless it is a mirror.
    void *fetch_data;

    ChunkDigest *digests; // See digests.h. NULL until they are wanted.
    uint8_t *previous;    // See detect/history.c. Usually NULL.
    Shadow *shadows[MAX_CORES];
    Screening *screening;
    Aliases *aliases;
    Flights *flights; // See detect/flights.h. Usually NULL.
    Usage *usage;     // See detect/usage.h. It may be NULL.
    uint64_t block;   // Whose shared memory it is, in a cluster.
    bool is_screened; // The race detector need not see the running kernel's accesses to it.
};

// `bytes` is NULL, or memory to use in place of the storage's own.
Storage *storage_new(uint64_t size, Fill fill, uint32_t source, uint8_t *bytes);
// Its chunks are fetched as they are touched. It frees `data` with g_free().
Storage *storage_new_mirror(uint64_t size, Fill fill, StorageFetch *fetch, void *data);
void storage_free(Storage *storage);

// Makes every byte unwritten again.
void storage_reset(Storage *storage);

void storage_set_states(Storage *storage, uint64_t offset, uint64_t size, ByteState state);
// Notes that a range's states have been replaced, and that none is below `least`.
void storage_note_states(Storage *storage, uint64_t offset, uint64_t size, ByteState least);

// Whether nothing seems to have written all of a value. If so, it gives the `source`, as in a Fill.
bool storage_is_unset(const Storage *storage, const Allocation *allocation, uint64_t offset,
                      uint64_t size, uint32_t *source);

void storage_fill_chunks(Storage *storage, uint64_t offset, uint64_t size, bool will_overwrite);

// Call this before touching a range of `bytes`.
static inline void storage_prepare(Storage *storage, uint64_t offset, uint64_t size)
{
    if (storage->unfilled_chunks && size > 0 &&
        (size > CHUNK_BYTES || !storage->filled_chunk[offset / CHUNK_BYTES] ||
         !storage->filled_chunk[(offset + size - 1) / CHUNK_BYTES]))
        storage_fill_chunks(storage, offset, size, false);
}
