#include "checker/simulator/contents.h"

#include "checker/simulator/digests.h"
#include "checker/simulator/exec/marks.h"
#include "checker/simulator/exec/record/recorder.h"
#include "checker/simulator/state.h"

static uint8_t *states_of(Region region)
{
    return region.allocation->storage->states;
}

static void mark_sent(Region region)
{
    storage_set_states(region.allocation->storage, region.offset, region.size, BYTE_SENT);
}

VECTORISED static bool has_word(const uint8_t *bytes, uint64_t size, uint32_t wanted)
{
    uint32_t is_found = 0;
    for (uint64_t at = 0; at + sizeof wanted <= size; at += sizeof wanted) {
        uint32_t word = 0;
        memcpy(&word, bytes + at, sizeof word);
        is_found |= word == wanted;
    }
    return is_found;
}

// The program's own memory may hold words that nothing wrote.
static void mark_upload(Region region)
{
    static const uint32_t fill = (uint32_t)UNSET_POINTER;
    Storage *storage = region.allocation->storage;
    const uint8_t *bytes = storage->bytes + region.offset;
    mark_sent(region);
    if (!has_word(bytes, region.size, fill))
        return;
    for (uint64_t at = 0, start = 0; at <= region.size; at += sizeof fill) {
        if (at + sizeof fill <= region.size && memcmp(bytes + at, &fill, sizeof fill) == 0)
            continue;
        if (start < at)
            storage_set_states(storage, region.offset + start, at - start, BYTE_GARBAGE);
        start = at + sizeof fill;
    }
}

static void copy_states(Region to, Region from)
{
    states_copy(states_of(to), to.offset, states_of(from), from.offset, to.size);
    storage_note_states(to.allocation->storage, to.offset, to.size, BYTE_UNWRITTEN);
}

static uint8_t *open_to_overwrite(Region region)
{
    storage_fill_chunks(region.allocation->storage, region.offset, region.size, true);
    digests_note_change(region.allocation->storage, region.offset, region.size);
    return region.allocation->storage->bytes + region.offset;
}

uint8_t *region_peek(Region region)
{
    storage_prepare(region.allocation->storage, region.offset, region.size);
    return region.allocation->storage->bytes + region.offset;
}

uint8_t *region_bytes(Region region)
{
    digests_note_change(region.allocation->storage, region.offset, region.size);
    return region_peek(region);
}

void region_mark_computed(Region region)
{
    digests_note_change(region.allocation->storage, region.offset, region.size);
    storage_set_states(region.allocation->storage, region.offset, region.size, BYTE_COMPUTED);
}

void region_send(Region region, const void *bytes)
{
    uint8_t *target = open_to_overwrite(region);
    if (bytes)
        memcpy(target, bytes, region.size);
    else
        memset(target, 0, region.size);
    mark_sent(region);
}

void region_move(Region to, Region from)
{
    memcpy(open_to_overwrite(to), region_bytes(from), to.size);
    copy_states(to, from);
}

uint64_t region_find_unwritten(Region region)
{
    return states_find(states_of(region), region.offset, region.size, BYTE_UNWRITTEN);
}

uint64_t region_find_unset(Region region, uint64_t element_size, uint32_t *source)
{
    const Storage *storage = region.allocation->storage;
    for (uint64_t at = 0; region.offset + region.size > storage->written_to; at += element_size) {
        at += states_find_below(storage->states, region.offset + at, region.size - at, BYTE_SENT);
        if (at == region.size)
            break;
        at -= at % element_size;
        if (storage_is_unset(storage, region.allocation, region.offset + at, element_size, source))
            return at;
    }
    return region.size;
}

uint64_t region_count_unset(Region region)
{
    uint64_t count = 0;
    for (uint64_t i = 0; i < region.size; i++)
        count += state_at(states_of(region), region.offset + i) < BYTE_SENT;
    return count;
}

bool region_is_computed(Region region)
{
    return state_at(states_of(region), region.offset) == BYTE_COMPUTED;
}

bool region_is_blank(Region region)
{
    const uint8_t *bytes = region_bytes(region);
    for (uint64_t i = 0; i < region.size; i++)
        if (bytes[i] && bytes[i] != region.allocation->storage->fill)
            return false;
    return true;
}

uint32_t allocation_fill_source(const Allocation *allocation)
{
    return allocation->storage->source;
}

// The host writes to its own memory unseen.
uint64_t allocation_digest_cost(const Allocation *allocation)
{
    return allocation_is_host_visible(allocation) ? allocation->size
                                                  : digests_count_stale(allocation->storage);
}

uint64_t allocation_digest(const Allocation *allocation)
{
    Digest digest = {0};
    if (allocation_is_host_visible(allocation))
        digests_note_change(allocation->storage, 0, allocation->size);
    digests_take(allocation->storage, &digest, NULL);
    return digest.halves[1];
}

// Like a large launch, a large copy that nothing runs beside is not worth a stamp on each word.
static void observe_copy(Simulator *simulator, Region region, bool is_write, bool may_be_overtaken)
{
    enum { FORGOTTEN_BYTES = 1 << 18 };
    uint32_t next_launch = simulator->launch_count + 1;
    bool forgets = may_be_overtaken && simulator->is_work_alone && region.size >= FORGOTTEN_BYTES &&
                   !allocation_is_host_visible(region.allocation) &&
                   !caution_is_taken(&simulator->settings.cautions, CAUTION_EXACT, next_launch);
    recorder_observe_work(simulator->recorder, region, is_write);
    race_observe_copy(simulator->race, region.allocation, region.offset, region.size, is_write,
                      may_be_overtaken && !forgets);
    if (forgets)
        simulator_forget_work(simulator, next_launch);
}

void simulator_observe(Simulator *simulator, Region region, bool is_write)
{
    observe_copy(simulator, region, is_write, true);
    if (is_write)
        trail_overwrite(simulator->trail, region, NODE_LIBRARY);
}

const uint8_t *simulator_copy_out(Simulator *simulator, Region from, bool may_be_overtaken)
{
    const uint8_t *bytes = region_bytes(from);
    observe_copy(simulator, from, false, may_be_overtaken);
    if (from.allocation->is_unknown)
        trace_show_unknown(simulator->trace);
    return bytes;
}

uint8_t *simulator_begin_copy_in(Simulator *simulator, Region to, bool may_be_overtaken)
{
    uint8_t *bytes = open_to_overwrite(to);
    observe_copy(simulator, to, true, may_be_overtaken);
    return bytes;
}

void simulator_end_copy_in(Simulator *simulator, Region to, Region from)
{
    bool is_upload = !from.allocation || allocation_is_host_visible(from.allocation);
    if (!from.allocation || from.allocation->kind == MEMORY_REGISTERED)
        mark_upload(to);
    else if (is_upload || allocation_is_host_visible(to.allocation))
        mark_sent(to);
    else
        copy_states(to, from);
    trail_copy(simulator->trail, to, from);
    if (is_upload)
        origin_note_sent(&simulator->origin, to.allocation, region_bytes(to), to.size);
}

void simulator_fill(Simulator *simulator, Region to, uint32_t pattern, bool may_be_overtaken)
{
    uint8_t *bytes = simulator_begin_copy_in(simulator, to, may_be_overtaken);
    memset(bytes, (uint8_t)pattern, to.size);
    for (uint64_t at = 0; pattern != (uint8_t)pattern * 0x01010101U && at < to.size;
         at += sizeof pattern)
        memcpy(bytes + at, &pattern, MIN(sizeof pattern, to.size - at));
    mark_sent(to);
    trail_overwrite(simulator->trail, to, NODE_FILL);
}

// What comes from no allocation counts as computed.
static bool is_result(Region from, uint64_t at)
{
    return !from.allocation || state_at(states_of(from), from.offset + at) == BYTE_COMPUTED;
}

static void note_results(Simulator *simulator, Region from, const uint8_t *bytes)
{
    enum { DIGESTED_BYTES = 1 << 18, FIRST_BYTES = 64 };
    enum { MIN_COPIED_BYTES = 16, MAX_SOUGHT_BYTES = 1 << 16 };
    Provenance *provenance = &simulator->trace->provenance;
    uint64_t start =
        from.allocation ? states_find(states_of(from), from.offset, from.size, BYTE_COMPUTED) : 0;
    uint64_t end = MIN(from.size, start + DIGESTED_BYTES);
    uint64_t before = provenance->result_bytes;
    for (uint64_t i = start; i < end; i++) {
        if (!is_result(from, i))
            continue;
        // Zeros are left out, so that a decoy cannot vary its result just by its length.
        if (bytes[i])
            provenance->results += digest_add(i, (uint64_t)bytes[i] << 56);
        if (++provenance->result_bytes == FIRST_BYTES)
            provenance->first_results = provenance->results;
    }
    if (provenance->follows_input && end - start >= MIN_COPIED_BYTES &&
        provenance->copied_bytes == before && before < MAX_SOUGHT_BYTES &&
        origin_was_sent(&simulator->origin, bytes + start, end - start))
        provenance->copied_bytes += provenance->result_bytes - before;
}

void simulator_deliver(Simulator *simulator, Region from, uint8_t *bytes)
{
    static const uint8_t constants[] = {[ALTER_TO_ZEROS] = 0,
                                        [ALTER_TO_ONES] = 1,
                                        [ALTER_TO_LARGE] = 0x4b,
                                        [ALTER_TO_NEGATIVE] = 0xcb};
    Alteration alteration = simulator->settings.alteration;
    note_results(simulator, from, bytes);
    switch (alteration) {
    case ALTER_TO_ZEROS:
    case ALTER_TO_ONES:
    case ALTER_TO_LARGE:
    case ALTER_TO_NEGATIVE:
        memset(bytes, constants[alteration], from.size);
        break;
    case ALTER_RESULTS:
    case ALTER_ALL:
        for (uint64_t i = 0; i < from.size; i++)
            bytes[i] ^= alteration == ALTER_ALL || is_result(from, i);
        break;
    case ALTER_NOTHING:
    case ALTER_LEARNERS_VIEW:
        break;
    }
}

void simulator_take_from_host(Simulator *simulator, Allocation *allocation)
{
    origin_note_sent(&simulator->origin, allocation, region_bytes(region_whole(allocation)),
                     allocation->size);
}

void simulator_give_to_host(Simulator *simulator, Allocation *allocation)
{
    Region whole = region_whole(allocation);
    simulator_deliver(simulator, whole, allocation->storage->bytes);
    states_demote(states_of(whole), 0, whole.size);
    allocation->storage->computed_to = 0;
}

void simulator_note_read(Simulator *simulator, Allocation *allocation)
{
    if (allocation->is_unknown)
        trace_show_unknown(simulator->trace);
    origin_note_read(&simulator->origin, allocation);
}

typedef struct {
    Allocation *allocation;
    MirrorFetch *fetch;
    max_align_t data[];
} Mirror;

static void fetch_chunk(void *data, uint64_t offset, uint64_t size)
{
    Mirror *mirror = data;
    mirror->fetch(mirror->data, offset, mirror->allocation->storage->bytes + offset, size);
    mark_upload((Region){mirror->allocation, offset, size});
}

void simulator_mirror(Simulator *simulator, Allocation *allocation, MirrorFetch *fetch,
                      size_t data_size)
{
    Mirror *mirror = g_malloc0(sizeof *mirror + data_size);
    mirror->allocation = allocation;
    mirror->fetch = fetch;
    allocation->storage =
        storage_new_mirror(allocation->size, simulator->settings.fill, fetch_chunk, mirror);
}

void *mirror_data(const Allocation *allocation)
{
    return ((Mirror *)allocation->storage->fetch_data)->data;
}

void mirror_flush(const Allocation *allocation, MirrorStore *store)
{
    Storage *storage = allocation->storage;
    for (uint64_t offset = 0; offset < storage->size; offset += CHUNK_BYTES) {
        if (!storage->filled_chunk[offset / CHUNK_BYTES])
            continue;
        store(mirror_data(allocation), offset, storage->bytes + offset,
              MIN(CHUNK_BYTES, storage->size - offset));
        storage->filled_chunk[offset / CHUNK_BYTES] = false;
        storage->unfilled_chunks++;
    }
}
