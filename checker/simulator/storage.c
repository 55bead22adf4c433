#include "checker/simulator/storage.h"

#include "checker/simulator/detect/flights.h"
#include "checker/simulator/detect/screen.h"
#include "checker/simulator/detect/shadow.h"
#include "checker/simulator/detect/usage.h"

#include <stdatomic.h>
#include <sys/mman.h>

enum { LARGE_BYTES = 1 << 22, HUGE_BYTES = 1 << 21, PAGE_BYTES = 1 << 12, LINE_BYTES = 64 };

// A row of lanes then lies in as few cache lines as on a GPU. Huge pages spare a large buffer most
// of its page faults.
static uint8_t *allocate(uint64_t size, void **block)
{
    uint8_t *bytes = *block = g_malloc0(size + LINE_BYTES);
    if (size >= HUGE_BYTES)
        madvise(bytes + -(uintptr_t)bytes % PAGE_BYTES, size - PAGE_BYTES, MADV_HUGEPAGE);
    return bytes + -(uintptr_t)bytes % LINE_BYTES;
}

static void paint(Storage *storage, uint64_t start, uint64_t length)
{
    bool is_varied = storage->fill == FILL_VARIED;
    memset(storage->bytes + start, is_varied ? 0 : storage->fill, length);
    for (uint64_t at = start; is_varied && at < start + length; at += sizeof(uint32_t))
        storage->bytes[at] = (uint8_t)(1 + ((uint32_t)at * 2654435761U >> 29));
}

static void fill_lazily(Storage *storage)
{
    storage->filled_chunk = g_new0(_Atomic bool, storage->size / CHUNK_BYTES + 1);
    storage->unfilled_chunks = (storage->size + CHUNK_BYTES - 1) / CHUNK_BYTES;
}

Storage *storage_new(uint64_t size, Fill fill, uint32_t source, uint8_t *bytes)
{
    Storage *storage = g_new(Storage, 1);
    *storage = (Storage){.size = size,
                         .source = source,
                         .fill = fill_byte(fill, source),
                         .is_borrowed = bytes != NULL};
    storage->bytes = bytes ? bytes : allocate(size, &storage->blocks[0]);
    storage->states = allocate(states_size(size), &storage->blocks[1]);
    if (!bytes && size >= LARGE_BYTES)
        fill_lazily(storage);
    else
        paint(storage, 0, size);
    return storage;
}

Storage *storage_new_mirror(uint64_t size, Fill fill, StorageFetch *fetch, void *data)
{
    Storage *storage = storage_new(size, fill, SOURCE_HOST, NULL);
    if (!storage->filled_chunk)
        fill_lazily(storage);
    storage->fetch = fetch;
    storage->fetch_data = data;
    return storage;
}

void storage_free(Storage *storage)
{
    if (!storage)
        return;
    g_free(storage->blocks[0]);
    g_free(storage->blocks[1]);
    g_free(storage->aliases);
    flights_free(storage->flights);
    usage_free(storage->usage);
    screening_free(storage->screening);
    g_free(storage->previous);
    g_free(storage->digests);
    g_free(storage->filled_chunk);
    g_free(storage->fetch_data);
    for (int core = 0; core < MAX_CORES; core++)
        shadow_free(storage->shadows[core]);
    g_free(storage);
}

void storage_reset(Storage *storage)
{
    paint(storage, 0, storage->size);
    storage_set_states(storage, 0, storage->size, BYTE_UNWRITTEN);
    g_clear_pointer(&storage->aliases, g_free);
}

static void move_mark(_Atomic uint64_t *mark, uint64_t offset, uint64_t size, bool holds)
{
    uint64_t old = *mark;
    if (offset <= old)
        atomic_store_explicit(mark, holds ? MAX(old, offset + size) : offset, memory_order_relaxed);
}

void storage_note_states(Storage *storage, uint64_t offset, uint64_t size, ByteState least)
{
    move_mark(&storage->written_to, offset, size, least >= BYTE_SENT);
    move_mark(&storage->computed_to, offset, size, least >= BYTE_COMPUTED);
}

void storage_set_states(Storage *storage, uint64_t offset, uint64_t size, ByteState state)
{
    states_set(storage->states, offset, size, state);
    storage_note_states(storage, offset, size, state);
}

void storage_fill_chunks(Storage *storage, uint64_t offset, uint64_t size, bool will_overwrite)
{
    static GMutex lock;
    for (uint64_t chunk = offset / CHUNK_BYTES;
         storage->filled_chunk && chunk * CHUNK_BYTES < offset + size; chunk++) {
        if (storage->filled_chunk[chunk])
            continue;
        uint64_t start = chunk * CHUNK_BYTES;
        uint64_t length = MIN(CHUNK_BYTES, storage->size - start);
        g_mutex_lock(&lock);
        if (!storage->filled_chunk[chunk] && storage->fetch)
            storage->fetch(storage->fetch_data, start, length);
        else if (!storage->filled_chunk[chunk] &&
                 !(will_overwrite && offset <= start && start + length <= offset + size))
            paint(storage, start, length);
        if (!atomic_exchange(&storage->filled_chunk[chunk], true))
            storage->unfilled_chunks--;
        g_mutex_unlock(&lock);
    }
}

// The host writes to managed and pinned memory unseen, so there only the fill itself tells.
bool storage_is_unset(const Storage *storage, const Allocation *allocation, uint64_t offset,
                      uint64_t size, uint32_t *source)
{
    for (uint64_t i = 0; i < size && allocation_is_host_visible(allocation); i++)
        if (storage->bytes[offset + i] != storage->fill)
            return false;
    *source = states_find(storage->states, offset, size, BYTE_UNWRITTEN) < size ? storage->source
                                                                                : SOURCE_HOST;
    return states_find_below(storage->states, offset, size, BYTE_SENT) < size;
}
