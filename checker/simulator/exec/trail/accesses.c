// What loads, stores and atomics add to a trail.
#include "checker/simulator/exec/trail/state.h"

// Some bytes that one lane uses.
typedef struct {
    Region region;
    const Storage *storage;
    uint32_t lane;
    NodeId address;
} Use;

static const Storage *shared_storage(const Use *use)
{
    return memory_is(use->region.allocation->kind, MEMORY_IS_GLOBAL) ? NULL : use->storage;
}

// Local memory is part of some frame.
static NodeId *find_local_marks(Trail *trail, const Use *use)
{
    const uint8_t *bytes = use->storage->bytes + use->region.offset;
    const Frame *frame = trail->frame;
    while ((uintptr_t)bytes - (uintptr_t)frame->data >= frame->decoded->frame_size)
        frame = frame->caller;
    return registers_of_frame(trail, frame)->marks + (bytes - frame->data);
}

static NodeAccess access_of(const Trail *trail, const Use *use)
{
    return (NodeAccess){use->region.allocation, use->region.offset,
                        .thread = (uint16_t)(trail->warp->index * LANES + use->lane),
                        .size = (uint16_t)use->region.size};
}

// The bytes all have one mark.
static NodeId load_piece(Trail *trail, const Use *use, NodeId mark)
{
    Node draft = nodes_draft(trail, NODE_LOAD, use->lane);
    draft.steer = use->address;
    NodeAccess place = access_of(trail, use);
    if (!mark) {
        draft.kind = NODE_UNWRITTEN;
        return nodes_add_access(trail, draft, place);
    }
    nodes_feed(trail, &draft, mark);
    if (trail->nodes[mark].kind != NODE_SENT)
        return nodes_add(trail, draft);
    const NodeAccess *sent = trail_access(trail, &trail->nodes[mark]);
    memcpy(&place.value, use->storage->bytes + place.offset, MIN(place.size, sizeof place.value));
    place.allocation = sent->allocation;
    place.offset += sent->offset;
    draft.kind = NODE_INPUT;
    return nodes_add_access(trail, draft, place);
}

// `unit` is the size of one value of the instruction.
static void load(Trail *trail, const Use *use, uint32_t unit, NodeId *marks)
{
    Region region = use->region;
    MemoryKind kind = region.allocation->kind;
    if (kind == MEMORY_LOCAL) {
        memcpy(marks, find_local_marks(trail, use), region.size * sizeof *marks);
    } else if (kind == MEMORY_PARAMETERS) {
        NodeId argument = nodes_add(trail, nodes_draft(trail, NODE_LAUNCH, use->lane));
        for (uint64_t i = 0; i < region.size; i++)
            marks[i] = argument;
    } else {
        marks_get(trail, region, shared_storage(use), marks);
    }
    if (shared_storage(use) && kind != MEMORY_PARAMETERS &&
        state_at(use->storage->states, region.offset) == BYTE_UNWRITTEN && kind != MEMORY_LOCAL &&
        trail_author(trail, &trail->nodes[*marks]) != trail->authors->pdata[trail->author])
        memset(marks, 0, region.size * sizeof *marks); // They are an earlier block's.
    uint32_t element = shared_storage(use) ? 0 : marks_element_size(trail, region.allocation);
    unit = element && unit % element == 0 ? element : unit;
    for (uint64_t start = 0, end = 1; start < region.size; start = end++) {
        while (end < region.size && marks[end] == marks[start] && end % unit != 0)
            end++;
        Use piece = *use;
        piece.region = (Region){region.allocation, region.offset + start, end - start};
        NodeId loaded =
            marks[start] || kind != MEMORY_LOCAL ? load_piece(trail, &piece, marks[start]) : 0;
        for (uint64_t i = start; i < end; i++)
            marks[i] = loaded;
    }
}

// `marks` are those of the value, and become those of the memory.
static void store(Trail *trail, const Use *use, NodeId *marks, bool combines)
{
    Region region = use->region;
    bool is_local = region.allocation->kind == MEMORY_LOCAL;
    NodeId old[MAX_LANE_BYTES] = {0};
    if (combines && !is_local)
        load(trail, use, (uint32_t)region.size, old);
    NodeId overwritten = 0;
    if (!is_local && region.allocation->kind != MEMORY_PARAMETERS)
        marks_get(trail, (Region){region.allocation, region.offset, 1}, shared_storage(use),
                  &overwritten);
    for (uint64_t start = 0, end = 1; start < region.size; start = end++) {
        while (end < region.size && marks[end] == marks[start] && old[end] == old[start])
            end++;
        Node draft = nodes_draft(trail,
                                 is_local   ? NODE_COMPUTE
                                 : combines ? NODE_ATOMIC
                                            : NODE_STORE,
                                 use->lane);
        draft.steer = use->address;
        nodes_feed(trail, &draft, old[start]);
        nodes_feed(trail, &draft, marks[start]);
        NodeAccess place = access_of(trail, use);
        place.overwritten = overwritten;
        place.offset += start;
        place.size = (uint16_t)(end - start);
        NodeId stored = is_local ? nodes_add(trail, draft) : nodes_add_access(trail, draft, place);
        for (uint64_t i = start; i < end; i++)
            marks[i] = stored;
    }
    if (is_local)
        memcpy(find_local_marks(trail, use), marks, region.size * sizeof *marks);
    else if (region.allocation->kind != MEMORY_PARAMETERS)
        marks_set(trail, region, shared_storage(use), marks);
}

static Use find_use(Trail *trail, const Access *access, uint32_t lane)
{
    const Op *op = trail->op;
    return (Use){{access->allocation, access_offset(access, lane), access->size},
                 access->storage,
                 lane,
                 op->source_count ? registers_join(trail, op->sources[0], lane) : 0};
}

// A block depends on those whose results it reads, followed or not.
static void note_sources(Trail *trail, const Access *access)
{
    Author *author = trail->authors->pdata[trail->author];
    NodeId last = 0;
    EACH_LANE (lane, access->lanes & ~access->repeats) {
        NodeId mark = 0;
        marks_get(trail, (Region){access->allocation, access_offset(access, lane), 1}, NULL, &mark);
        if (mark == last)
            continue;
        for (last = mark; trail->nodes[mark].kind == NODE_COPY;)
            mark = trail->nodes[mark].from[0];
        const Author *source = mark ? trail_author(trail, &trail->nodes[mark]) : author;
        if (source == author || !source->launch)
            continue;
        if (!author->sources)
            author->sources = g_hash_table_new(NULL, NULL);
        g_hash_table_add(author->sources, (void *)source);
    }
}

// A fetch from a texture reads several texels for one result.
static void keep_loaded(Trail *trail, uint32_t lane, const NodeId *marks, uint32_t size)
{
    uint8_t *count = &trail->loaded_bytes[lane];
    if (*count + size > MAX_LANE_BYTES) {
        trail->loaded[lane][0] = nodes_join(trail, lane, trail->loaded[lane], *count);
        trail->loaded[lane][1] = nodes_join(trail, lane, marks, size);
        *count = 2;
        return;
    }
    memcpy(trail->loaded[lane] + *count, marks, size * sizeof *marks);
    *count += size;
}

void accesses_before(Trail *trail, const Access *access)
{
    const Op *op = trail->op;
    if (!(access->flags & ACCESS_READS))
        return;
    if (memory_is(access->allocation->kind, MEMORY_IS_GLOBAL) &&
        marks_hold_results(trail, access->allocation))
        note_sources(trail, access);
    if (!op || op->target_count == 0 || access->flags & ACCESS_ATOMIC ||
        access->size > MAX_LANE_BYTES)
        return;
    EACH_LANE (lane, access->lanes) {
        NodeId marks[MAX_LANE_BYTES];
        Use use = find_use(trail, access, lane);
        load(trail, &use,
             op->kind == OP_TRANSFER ? ptx_type_bytes(op->transfer.type) : access->size, marks);
        keep_loaded(trail, lane, marks, access->size);
    }
}

// A transfer's values, or the words of a cp.async, come after the parts of its address.
static void gather_stored(const Trail *trail, uint32_t lane, uint32_t size, NodeId *marks)
{
    const Op *op = trail->op;
    unsigned first = op->kind == OP_TRANSFER ? TRANSFER_STORED : 1;
    unsigned unit = op->kind == OP_TRANSFER ? ptx_type_bytes(op->transfer.type) : WIDTH_32;
    if (op->kind == OP_TRANSFER && op->transfer.operation == OPERATION_cas)
        first++;
    for (uint32_t at = 0; at < size; at++) {
        Value value = op->sources[first + at / unit];
        const NodeId *held = registers_marks(trail, value, lane);
        marks[at] = held ? held[at % unit % value_marks(value)] : 0;
    }
}

void accesses_after(Trail *trail, const Access *access)
{
    const Op *op = trail->op;
    bool is_plain = op && (op->kind == OP_TRANSFER || access->flags & ACCESS_ASYNC);
    if (!(access->flags & ACCESS_WRITES) || (op && op->kind == OP_ASYNC && !is_plain))
        return; // A bulk copy tells the trail itself.
    EACH_LANE (lane, access->lanes) {
        NodeId marks[MAX_LANE_BYTES];
        if (!is_plain) {
            if (memory_is(access->allocation->kind, MEMORY_IS_GLOBAL))
                marks_fill(trail,
                           (Region){access->allocation, access_offset(access, lane), access->size},
                           NULL, nodes_unfollowed(trail));
            continue;
        }
        Use use = find_use(trail, access, lane);
        bool is_atomic = access->flags & ACCESS_ATOMIC;
        if (is_atomic) {
            load(trail, &use, access->size, marks);
            keep_loaded(trail, lane, marks, access->size);
        }
        gather_stored(trail, lane, access->size, marks);
        store(trail, &use, marks, is_atomic && op->transfer.operation != OPERATION_exch);
    }
}

static bool locate(Trail *trail, uint32_t lane, uint64_t address, uint32_t size, Use *use)
{
    Extent extent = route_find_extent(trail->warp, trail->op, lane, address);
    Node draft = nodes_draft(trail, NODE_COMPUTE, lane);
    for (unsigned i = 0; i < trail->op->source_count && trail->op->kind == OP_ASYNC; i++)
        registers_feed(trail, &draft, trail->op->sources[i], lane);
    *use = (Use){{extent.allocation, address - extent.base, size},
                 extent.storage,
                 lane,
                 nodes_finish(trail, draft)};
    return extent.storage && bounds_hold(&extent, lane, address, size);
}

void trail_load(Trail *trail, uint32_t lane, uint64_t address, uint32_t size, NodeId *marks)
{
    Use use;
    if (address && locate(trail, lane, address, size, &use))
        load(trail, &use, size, marks);
    else
        memset(marks, 0, size * sizeof *marks);
}

void trail_move(Trail *trail, uint32_t lane, uint64_t to, uint64_t from, uint32_t size,
                bool combines)
{
    NodeId marks[MAX_LANE_BYTES];
    Use use;
    trail_load(trail, lane, from, size, marks);
    if (size > 0 && locate(trail, lane, to, size, &use))
        store(trail, &use, marks, combines);
}
