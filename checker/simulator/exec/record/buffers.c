// The memory of a tape that is being made. It stays the simulator's until a page is asked for.
#include "checker/simulator/exec/record/take.h"

enum {
    WHOLE_BUFFER_BYTES = 1 << 20, // Of a larger one, only the pages around accesses are sent.
    WHOLE_BUFFERS_BYTES = 4 << 20,
    WANTED_BYTES = 1 << 18,
    MAX_BYSTANDERS = 64, // Buffers that the launch has nothing to do with.
    MAX_SCANNED = 4096,
};

static bool is_shared(const Allocation *allocation)
{
    return allocation->kind == MEMORY_SHARED || allocation->kind == MEMORY_DYNAMIC_SHARED;
}

static Storage *storage_of(const Take *take, const Allocation *allocation)
{
    const GPtrArray *shared = take->block->shared;
    uint64_t slot = allocation->base >> SHARED_SHIFT;
    return !is_shared(allocation) ? allocation->storage
           : slot < shared->len   ? shared->pdata[slot]
                                  : NULL;
}

// Where a buffer's bytes are now.
typedef struct {
    const uint8_t *bytes;
    const uint8_t *states;
    int host_fill; // Any other byte shows that the host has written there unseen. Or else -1.
} Contents;

static Contents contents_of(const Allocation *allocation, const Storage *storage)
{
    return (Contents){storage->bytes, storage->states,
                      allocation_is_host_visible(allocation) ? storage->fill : -1};
}

static bool is_set(Contents contents, uint64_t offset, uint64_t size)
{
    bool is_so = state_at(contents.states, offset) >= BYTE_SENT;
    for (uint64_t i = 0; contents.host_fill >= 0 && i < size && !is_so; i++)
        is_so = contents.bytes[offset + i] != contents.host_fill;
    return is_so;
}

static void fetch(void *data, uint32_t buffer, uint64_t offset, uint32_t size, uint8_t *bytes,
                  uint8_t *set_bits)
{
    const Take *take = data;
    Backing backing = g_array_index(take->backings, Backing, buffer);
    Storage *storage = backing.allocation ? storage_of(take, backing.allocation) : NULL;
    if (!backing.store && (!storage || offset + size > storage->size))
        return;
    if (storage)
        storage_prepare(storage, offset, size);
    Contents contents = storage ? contents_of(backing.allocation, storage)
                                : (Contents){backing.store->bytes, backing.store->states, -1};
    memcpy(bytes, contents.bytes + offset, size);
    for (uint32_t i = 0; i < size; i++)
        set_bits[i / CHAR_BIT] |= (uint8_t)(is_set(contents, offset + i, 1) << i % CHAR_BIT);
}

void buffers_start_tape(Take *take)
{
    g_array_set_size(take->backings, 1);
    g_hash_table_remove_all(take->buffers);
    take->tape->fetch = fetch;
    take->tape->fetch_data = take;
}

static uint32_t add(Take *take, Backing backing, TapeBuffer buffer)
{
    g_array_append_val(take->backings, backing);
    return tape_add(take->tape->buffers, &buffer);
}

uint32_t buffers_add_store(Take *take, const LaneStore *store, uint64_t id)
{
    TapeBuffer buffer = {.kind = BUFFER_LANES, .id = id, .size = (uint64_t)store->stride * LANES};
    return store->stride ? add(take, (Backing){.store = store}, buffer) : 0;
}

static uint32_t add_allocation(Take *take, const Allocation *allocation)
{
    uint32_t row = GPOINTER_TO_UINT(g_hash_table_lookup(take->buffers, allocation));
    if (row || !allocation || (!is_shared(allocation) && !allocation->storage))
        return row;
    TapeBuffer buffer = {.base = allocation->base,
                         .size = allocation->size,
                         .pitch = allocation->pitch,
                         .is_host_visible = allocation_is_host_visible(allocation)};
    if (is_shared(allocation)) {
        buffer.kind = allocation->kind == MEMORY_SHARED ? BUFFER_SHARED : BUFFER_DYNAMIC_SHARED;
        buffer.id = allocation->base >> SHARED_SHIFT;
        buffer.base |= take->block->window;
    } else if (allocation->kind == MEMORY_PARAMETERS) {
        buffer.kind = BUFFER_ARGUMENTS;
    } else {
        buffer.id = storage_id(allocation->storage);
    }
    row = add(take, (Backing){.allocation = allocation}, buffer);
    g_hash_table_insert(take->buffers, (void *)allocation, GUINT_TO_POINTER(row));
    return row;
}

static void log_access(Tape *tape, TapeAccess access, const int32_t *distances, Contents contents)
{
    size_t count = count_lanes(access.lanes);
    access.logged = tape->log->len;
    g_array_set_size(tape->log,
                     (unsigned)(access.logged + count * (sizeof *distances + access.size)));
    uint8_t *distance = tape_log(tape, access.logged);
    uint8_t *value = distance + count * sizeof *distances;
    EACH_LANE (lane, access.lanes) {
        uint64_t offset = access.origin + (uint64_t)distances[lane];
        distance = mempcpy(distance, &distances[lane], sizeof *distances);
        value = mempcpy(value, contents.bytes + offset, access.size);
        access.set_lanes |= (uint32_t)is_set(contents, offset, access.size) << lane;
    }
    tape_add(tape->accesses, &access);
}

// The locals of a library's function are not on the tape, unless it calls one of the user's.
static uint32_t find_locals(const Take *take, const Storage *storage)
{
    for (const Invocation *at = take->open.invocation; at; at = at->caller)
        if (at->locals.bytes == storage->bytes)
            return tape_calls(take->tape, at->row)->locals;
    return 0;
}

void buffers_log_access(Take *take, const Access *access)
{
    const Allocation *allocation = access->allocation;
    bool is_write = access->flags & ACCESS_WRITES;
    bool is_remote = is_shared(allocation) && access->storage->block != take->block->index;
    if (!take->open.warp || is_remote || allocation->kind == MEMORY_PARAMETERS)
        return;
    uint32_t buffer = allocation->kind == MEMORY_LOCAL ? find_locals(take, access->storage)
                                                       : add_allocation(take, allocation);
    if (buffer)
        log_access(take->tape,
                   (TapeAccess){.buffer = buffer,
                                .lanes = access->lanes,
                                .size = access->size,
                                .is_read = access->flags & ACCESS_READS,
                                .is_write = is_write,
                                .origin = access->origin},
                   access->distances, contents_of(allocation, access->storage));
}

void buffers_log_variable(Take *take, const Invocation *invocation, const TapeVariable *variable,
                          uint32_t lanes)
{
    const LaneStore *store = &invocation->registers;
    int32_t distances[LANES];
    for (uint32_t lane = 0; lane < LANES; lane++)
        distances[lane] = (int32_t)(lane * store->stride);
    log_access(take->tape,
               (TapeAccess){.buffer = tape_calls(take->tape, invocation->row)->registers,
                            .lanes = lanes,
                            .size = (uint32_t)tape_types(take->tape, variable->type)->size,
                            .is_write = true,
                            .origin = variable->where},
               distances, (Contents){store->bytes, store->states, -1});
}

void buffers_add_surroundings(Take *take, uint64_t wanted)
{
    const Grid *grid = take->block->grid;
    const MemoryMap *map = &grid->simulator->trace->memory;
    const Launch *launch = take->launch;
    const GPtrArray *shared = ((const DecodedFunction *)launch->kernel->code)->module->shared;
    take->tape->head.arguments = add_allocation(take, &grid->parameters);
    for (unsigned slot = DYNAMIC_SHARED_SLOT; slot < shared->len; slot++)
        add_allocation(take, shared->pdata[slot]);
    for (uint64_t at = 0, word = 0; at + sizeof word <= launch->kernel->argument_size;
         at += sizeof word) {
        memcpy(&word, launch->arguments + at, sizeof word);
        add_allocation(take, memory_map_find(map, word));
    }
    for (uint32_t i = 1; i < take->tape->variables->len; i++)
        if (tape_variables(take->tape, i)->home == HOME_GLOBAL)
            add_allocation(take, memory_map_find(map, tape_variables(take->tape, i)->where));
    add_allocation(take, memory_map_find(map, wanted));
    uint32_t most = take->tape->buffers->len + MAX_BYSTANDERS;
    for (unsigned i = 0;
         i < MIN(map->by_address->len, MAX_SCANNED) && take->tape->buffers->len < most; i++) {
        const Allocation *allocation = map->by_address->pdata[i];
        if (!memory_is(allocation->kind, MEMORY_IS_DECLARED))
            add_allocation(take, allocation);
    }
}

void buffers_fill(Take *take, const RecorderGuide *guide, uint64_t wanted)
{
    Tape *tape = take->tape;
    uint64_t room = WHOLE_BUFFERS_BYTES;
    unsigned named = 0;
    memory_seek(tape, 1);
    for (uint32_t i = 1; i < tape->buffers->len; i++) {
        TapeBuffer *buffer = tape_buffers(tape, i);
        const Allocation *allocation = g_array_index(take->backings, Backing, i).allocation;
        bool is_global = buffer->kind == BUFFER_GLOBAL;
        if (is_global && named++ < 2 * MAX_BYSTANDERS)
            guide->name(guide->data, take->launch->site, allocation, tape, buffer);
        else if (allocation)
            buffer->name = tape_add_text(tape, allocation->name);
        bool is_whole = !is_global || buffer->size <= MIN(room, WHOLE_BUFFER_BYTES);
        room -= is_global && is_whole ? buffer->size : 0;
        memory_keep(tape, (TapeSpan){i, 0, is_whole ? buffer->size : 1});
        if (is_global && wanted - buffer->base < buffer->size)
            memory_keep(tape, (TapeSpan){i, wanted - buffer->base, WANTED_BYTES});
    }
}
