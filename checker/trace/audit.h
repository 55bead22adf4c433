// What a run records of the things that are legal but seldom meant. These are only facts:
// diagnose/audit.h decides which of them deserve a warning. Lessons record none.
#pragma once

#include "checker/trace/actor.h"
#include "checker/trace/audit_settings.h"

// The bytes of a range that were left out. The offsets are in the allocation.
typedef struct {
    uint64_t low; // Of the range.
    uint64_t high;
    uint64_t total; // The bytes that belong to it, which need not be all of those.
    uint64_t missed;
    uint64_t count; // Of the gaps. If it is zero, so is the rest.
    uint64_t first;
    uint64_t first_end;
    uint64_t last;
    uint64_t last_end;
    uint64_t period; // From each gap to the next, if there are several and that is steady.
    bool is_padding; // They hold zeros, or nothing but some other filler.
} Gaps;

// The loads, or the stores, that kernels made in one buffer.
typedef struct {
    Actor actor;      // Of the first. It has no launch if there was none.
    uint32_t size;    // Of that one.
    uint64_t bytes;   // Of all. They are not counted for long once the buffer is covered.
    uint64_t covered; // The bytes that any of them touched.
    unsigned launches;
    // A bit for each axis along which the grid's last thread took part.
    unsigned exhausted_axes;
    bool has_first_thread;
    bool is_irregular; // Not all of them were followed.
    bool is_steered;   // Data may decide what they touch.
} BufferAccesses;

typedef struct {
    Allocation *allocation;
    BufferAccesses loads;
    BufferAccesses stores;
    CallSite *filled;   // The first upload or fill.
    CallSite *fetched;  // The first copy out of it after a kernel's store.
    Launch *overwriter; // It came from the same place as the first, whose unused result it lost.
    Gaps unfetched;     // What was copied back, and neither written nor used as input.
    Gaps unwritten;     // What a kernel read, and only a fill had written.
    Gaps unread;        // What was uploaded or computed, and never used.
    bool is_uploaded;
    // The offsets of a value that, if it is a real number, is not finite; and of one that atomics
    // have stopped changing. Each is the allocation's size if there is none.
    uint64_t not_finite;
    uint64_t stalled;
    bool has_full_count; // A few threads have left 2^24 there, at which a float stops counting.
} BufferUse;

typedef enum {
    NUMBER_NOT_FINITE, // `operands` were finite.
    NUMBER_OVERFLOW,   // If the operands are signed, which PTX does not say.
    NUMBER_STALLED,    // Many times in a row, the second operand left the first as it was.
    NUMBER_TRUNCATED,  // A conversion to an integer dropped the fraction of its operand.
    NUMBER_OWN_LANE,   // A shuffle had no lane to read, so a sum has one value twice.
} NumberKind;

typedef struct {
    NumberKind kind;
    Actor actor;
    const char *operation; // An operator, or the name of a function.
    unsigned bits;
    unsigned operand_count;
    long double operands[2]; // This type holds any integer of 64 bits.
    long double result;
    bool is_doubled;        // That addition has been made.
    Actor other;            // It stored what was made of the value.
    Allocation *allocation; // Where that was stored. It is NULL if it became an integer.
    uint64_t offset;
    bool is_stored_nan;
} OddNumber;

typedef struct {
    CallSite *site;
    Launch *queued; // The latest launch, if that had not run.
} ClockReading;

typedef struct Audit {
    AuditSettings settings;
    GArray *buffers;  // BufferUse
    GArray *numbers;  // OddNumber
    GArray *readings; // ClockReading
    Launch *queued;   // As in those.
} Audit;

// It is NULL for AUDIT_NOTHING, and all but the last of these functions accept that.
Audit *audit_new(AuditSettings settings);

static inline AuditLevel audit_level(const Audit *audit)
{
    return audit ? audit->settings.level : AUDIT_NOTHING;
}

void audit_note_queued(Audit *audit, Launch *launch);
void audit_note_run(Audit *audit, const Launch *launch);
void audit_note_clock(Audit *audit, CallSite *site);
// Keeps the first of its kind and operation at each of the user's lines.
void audit_note_number(Audit *audit, const OddNumber *number);
