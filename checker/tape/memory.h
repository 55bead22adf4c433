// A tape's memory, at any of its accesses.
//
// A tape has memory as it is at the end, and each access has logged the bytes that it found. To
// undo an access is to swap those with memory, and to redo it is to swap them back. Reads are
// logged too, so what another block or a copy changed meanwhile shows as this block saw it.
#pragma once

#include "checker/tape/tape.h"

enum { TAPE_PAGE_BYTES = 4096 };

typedef struct {
    uint64_t key;
    uint32_t size;
    uint8_t bytes[]; // Followed by a bit for each, which says whether anything has written it.
} TapePage;

static inline size_t page_footprint(uint32_t size)
{
    return sizeof(TapePage) + size + size / CHAR_BIT + 1;
}

// Some bytes of a buffer.
typedef struct {
    uint32_t buffer;
    uint64_t offset;
    uint64_t size;
} TapeSpan;

typedef enum {
    BYTES_KNOWN,
    BYTES_UNSET,   // Nothing has written them.
    BYTES_MISSING, // They are not on the tape.
} Presence;

// Makes memory as it is just before an access, or a step.
void memory_seek(Tape *tape, uint32_t access);
void memory_seek_step(Tape *tape, uint32_t step);

Presence memory_get(Tape *tape, TapeSpan span, void *bytes);
// Puts on the tape the pages of a span, as far as they are in its buffer.
void memory_keep(Tape *tape, TapeSpan span);

// The buffer and offset of an address, as a lane of a call sees it. False if it leads to none.
bool memory_resolve(const Tape *tape, uint32_t call, uint64_t address, TapeSpan *span);

// What one lane of an access touches.
TapeSpan access_span(const Tape *tape, const TapeAccess *access, unsigned lane);
// Its lanes that touch some bytes of its buffer.
uint32_t access_lanes_at(const Tape *tape, const TapeAccess *access, uint64_t offset,
                         uint64_t size);
