#include "checker/tape/memory.h"

static TapePage *find_page(Tape *tape, uint32_t buffer, uint64_t offset)
{
    uint64_t start = offset - offset % TAPE_PAGE_BYTES;
    uint64_t key = (uint64_t)buffer << 40 | offset / TAPE_PAGE_BYTES;
    TapePage *page = g_hash_table_lookup(tape->pages, &key);
    uint64_t whole = tape_buffers(tape, buffer)->size;
    if (!page && tape->fetch && offset < whole) {
        uint32_t size = (uint32_t)MIN(whole - start, TAPE_PAGE_BYTES);
        page = g_malloc0(page_footprint(size));
        page->key = key;
        page->size = size;
        tape->fetch(tape->fetch_data, buffer, start, size, page->bytes, page->bytes + size);
        g_hash_table_insert(tape->pages, &page->key, page);
    }
    return page && offset - start < page->size ? page : NULL;
}

// A byte of a buffer, and its bit.
typedef struct {
    TapePage *page;
    uint64_t start; // Of that page.
    uint8_t *byte;
    uint8_t *bits;
    uint8_t bit;
} Cursor;

static inline bool move_cursor(Tape *tape, Cursor *cursor, uint32_t buffer, uint64_t offset)
{
    if (!cursor->page || offset - cursor->start >= cursor->page->size) {
        cursor->page = find_page(tape, buffer, offset);
        cursor->start = offset - offset % TAPE_PAGE_BYTES;
    }
    if (!cursor->page)
        return false;
    uint64_t at = offset - cursor->start;
    cursor->byte = cursor->page->bytes + at;
    cursor->bits = cursor->page->bytes + cursor->page->size + at / CHAR_BIT;
    cursor->bit = (uint8_t)(1U << at % CHAR_BIT);
    return true;
}

static unsigned count_below(uint32_t lanes, unsigned lane)
{
    return (unsigned)__builtin_popcountll(lanes & ((UINT64_C(1) << lane) - 1));
}

static bool is_logged(const Tape *tape, const TapeAccess *access)
{
    return access->logged +
               count_below(access->lanes, TAPE_LANES) * (sizeof(int32_t) + access->size) <=
           tape->log->len;
}

TapeSpan access_span(const Tape *tape, const TapeAccess *access, unsigned lane)
{
    int32_t distance = 0;
    uint64_t at = access->logged + count_below(access->lanes, lane) * sizeof distance;
    if (at + sizeof distance <= tape->log->len)
        memcpy(&distance, tape_log(tape, at), sizeof distance);
    return (TapeSpan){access->buffer, access->origin + (uint64_t)distance, access->size};
}

uint32_t access_lanes_at(const Tape *tape, const TapeAccess *access, uint64_t offset, uint64_t size)
{
    uint32_t lanes = 0;
    for (unsigned lane = 0; lane < TAPE_LANES; lane++) {
        TapeSpan span = access_span(tape, access, lane);
        lanes |= (uint32_t)(span.offset < offset + size && offset < span.offset + span.size)
                 << lane;
    }
    return lanes & access->lanes;
}

// Lanes may share bytes, so they are redone in the opposite order.
static void swap_access(Tape *tape, TapeAccess *access, bool is_undoing)
{
    Cursor cursor = {0};
    uint64_t first = access->logged + count_below(access->lanes, TAPE_LANES) * sizeof(int32_t);
    for (unsigned i = 0; i < TAPE_LANES; i++) {
        unsigned lane = is_undoing ? TAPE_LANES - 1 - i : i;
        if (!(access->lanes >> lane & 1))
            continue;
        TapeSpan span = access_span(tape, access, lane);
        uint8_t *logged = tape_log(tape, first + count_below(access->lanes, lane) * span.size);
        bool is_set = access->set_lanes >> lane & 1;
        bool was_set = false;
        for (uint64_t at = 0;
             at < span.size && move_cursor(tape, &cursor, span.buffer, span.offset + at); at++) {
            uint8_t byte = *cursor.byte;
            *cursor.byte = logged[at];
            logged[at] = byte;
            was_set |= (*cursor.bits & cursor.bit) != 0;
            *cursor.bits = is_set ? *cursor.bits | cursor.bit : *cursor.bits & ~cursor.bit;
        }
        access->set_lanes ^= (uint32_t)(is_set != was_set) << lane;
    }
}

void memory_seek(Tape *tape, uint32_t access)
{
    uint32_t count = tape->accesses->len;
    while (count - tape->undone != MIN(access, count)) {
        bool is_undoing = count - tape->undone > access;
        TapeAccess *next =
            tape_accesses(tape, is_undoing ? count - ++tape->undone : count - tape->undone--);
        if (is_logged(tape, next))
            swap_access(tape, next, is_undoing);
    }
}

void memory_seek_step(Tape *tape, uint32_t step)
{
    memory_seek(tape, tape_steps(tape, step)->first_access);
}

Presence memory_get(Tape *tape, TapeSpan span, void *bytes)
{
    Cursor cursor = {0};
    Presence presence = BYTES_UNSET;
    for (uint64_t at = 0; at < span.size; at++) {
        if (!move_cursor(tape, &cursor, span.buffer, span.offset + at)) {
            tape->missed = tape_buffers(tape, span.buffer)->base + span.offset + at;
            return BYTES_MISSING;
        }
        ((uint8_t *)bytes)[at] = *cursor.byte;
        presence = *cursor.bits & cursor.bit ? BYTES_KNOWN : presence;
    }
    return presence;
}

void memory_keep(Tape *tape, TapeSpan span)
{
    uint64_t end = MIN(span.offset + span.size, tape_buffers(tape, span.buffer)->size);
    for (uint64_t at = span.offset - span.offset % TAPE_PAGE_BYTES; at < end; at += TAPE_PAGE_BYTES)
        find_page(tape, span.buffer, at);
}

static bool resolve_local(const Tape *tape, const TapeCall *call, uint64_t address, TapeSpan *span)
{
    for (uint32_t i = 0; i < MIN(call->mapping_count, tape->mappings->len); i++) {
        const TapeMapping *mapping = tape_mappings(tape, call->first_mapping + i);
        uint64_t step = MAX(mapping->lane_step, 1);
        uint64_t lane = (address - mapping->base) / step;
        uint64_t offset = (address - mapping->base) % step;
        if (lane < TAPE_LANES && offset < mapping->size) {
            uint64_t stride = tape_buffers(tape, call->locals)->size / TAPE_LANES;
            *span = (TapeSpan){call->locals, lane * stride + mapping->start + offset,
                               mapping->size - offset};
            return true;
        }
    }
    return false;
}

bool memory_resolve(const Tape *tape, uint32_t call, uint64_t address, TapeSpan *span)
{
    for (; call; call = MIN(tape_calls(tape, call)->caller, call - 1))
        if (resolve_local(tape, tape_calls(tape, call), address, span))
            return true;
    for (uint32_t i = 1; i < tape->buffers->len; i++) {
        const TapeBuffer *buffer = tape_buffers(tape, i);
        uint64_t offset = address - buffer->base;
        if (buffer->kind != BUFFER_LANES && offset < buffer->size) {
            *span = (TapeSpan){i, offset, buffer->size - offset};
            return true;
        }
    }
    return false;
}
