// A kernel gets a matrix as a bare pointer, so the length of its rows must be found elsewhere.
#include "runner/debug/panes.h"

// Where a thread comes in a buffer, the `nth` time that it touches it on a line; or -1.
static int64_t find_offset(const Tape *tape, uint32_t buffer, int line, uint64_t thread,
                           unsigned nth)
{
    for (uint32_t step = 1; step < tape->steps->len; step++) {
        const TapeStep *row = tape_steps(tape, step);
        for (uint32_t i = row->first_access;
             row->warp == thread / TAPE_LANES && row->at.line == line &&
             i < tape_accesses_end(tape, step);
             i++) {
            const TapeAccess *access = tape_accesses(tape, i);
            if (access->buffer == buffer && access->lanes >> thread % TAPE_LANES & 1 && nth-- == 0)
                return (int64_t)access_span(tape, access, thread % TAPE_LANES).offset;
        }
    }
    return -1;
}

static bool is_argument(Tape *tape, uint64_t number)
{
    TapeSpan span = {tape->head.arguments, 0, sizeof(uint32_t)};
    for (uint32_t word = 0; span.offset + span.size <= tape_buffers(tape, span.buffer)->size;
         span.offset += span.size)
        if (memory_get(tape, span, &word) == BYTES_KNOWN && word == number)
            return true;
    return false;
}

// A row is the distance to the next thread's element in a block of two dimensions; or else any
// distance between threads or turns of a loop that the kernel is also given as an argument.
static uint64_t infer_columns(const Session *session, TapeSpan array, uint64_t stride)
{
    Tape *tape = session->tape;
    Dim3 block = session_launch(session)->block;
    for (uint32_t step = 1; step < tape->steps->len; step++) {
        const TapeStep *row = tape_steps(tape, step);
        for (uint32_t i = row->first_access; i < tape_accesses_end(tape, step); i++) {
            const TapeAccess *access = tape_accesses(tape, i);
            if (access->buffer != array.buffer || !access->lanes)
                continue;
            uint64_t thread = row->warp * TAPE_LANES + (unsigned)g_bit_nth_lsf(access->lanes, -1);
            int64_t own = find_offset(tape, array.buffer, row->at.line, thread, 0);
            int64_t others[] = {find_offset(tape, array.buffer, row->at.line, thread + block.x, 0),
                                find_offset(tape, array.buffer, row->at.line, thread + 1, 0),
                                find_offset(tape, array.buffer, row->at.line, thread, 1)};
            for (size_t j = 0; j < G_N_ELEMENTS(others); j++) {
                uint64_t distance = others[j] < 0 ? 0 : (uint64_t)ABS(others[j] - own);
                if (distance > stride && distance < array.size && array.size % distance == 0 &&
                    ((block.y > 1 && j < 2) || is_argument(tape, distance / stride)))
                    return distance / stride;
            }
            return 0;
        }
    }
    return 0;
}

uint64_t shapes_find_columns(const Session *session, const Named *array)
{
    const Tape *tape = session->tape;
    const TapeBuffer *buffer = tape_buffers(tape, array->value.span.buffer);
    uint64_t stride = MAX(tape_types(tape, tape_types(tape, array->value.type)->target)->size, 1);
    uint64_t given = GPOINTER_TO_SIZE(g_hash_table_lookup(session->columns, array->name));
    if (given || buffer->pitch)
        return given ? given : buffer->pitch / stride;
    const GPtrArray *declared = session->debuggee->arguments;
    for (unsigned i = 0; declared && buffer->kind == BUFFER_GLOBAL && i < declared->len; i++) {
        const NamedArray *argument = declared->pdata[i];
        if (tape_buffer_is_named(tape, buffer, argument->name) && argument->rank > 0)
            return argument->rank > 1
                       ? argument->shape[argument->rank - 1] * element_size(argument->type) / stride
                       : 0;
    }
    return buffer->kind == BUFFER_LANES ? 0 : infer_columns(session, array->value.span, stride);
}
