// A kernel gets a matrix as a bare pointer, so the length of its rows must be found elsewhere.
#include "checker/tape/expression.h"
#include "runner/debug/panes.h"

#include <inttypes.h>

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

static const NamedArray *find_declared(const Session *session, const TapeBuffer *buffer)
{
    const GPtrArray *declared = session->debuggee->arguments;
    for (unsigned i = 0; declared && buffer->kind == BUFFER_GLOBAL && i < declared->len; i++) {
        const NamedArray *argument = declared->pdata[i];
        if (tape_buffer_is_named(session->tape, buffer, argument->name) && argument->rank > 0)
            return argument;
    }
    return NULL;
}

// A finding's name for an element must mean the same here.
static uint64_t find_reported_columns(const Session *session, const TapeBuffer *buffer)
{
    for (unsigned i = 0; buffer->kind == BUFFER_GLOBAL && i < session->report->findings->len; i++) {
        const json_t *evidence = ((const Finding *)session->report->findings->pdata[i])->evidence;
        const json_t *shape = json_object_get(evidence, "shape");
        if (json_array_size(shape) == 2 &&
            tape_buffer_is_named(session->tape, buffer, json_text_member(evidence, "array")))
            return (uint64_t)json_integer_value(json_array_get(shape, 1));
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
    const NamedArray *declared = find_declared(session, buffer);
    if (declared)
        return declared->rank > 1
                   ? declared->shape[declared->rank - 1] * element_size(declared->type) / stride
                   : 0;
    uint64_t reported = find_reported_columns(session, buffer);
    return reported || buffer->kind == BUFFER_LANES
               ? reported
               : infer_columns(session, array->value.span, stride);
}

char *shapes_fold(const Session *session, const char *name, unsigned rank)
{
    Viewpoint view = session_view(session);
    g_autofree char *first = g_strconcat(name, "[0]", NULL);
    TapeValue element;
    if (rank < 2 || !expression_evaluate(&view, first, &element, NULL))
        return NULL;
    unsigned sort = tape_types(view.tape, element.type)->sort;
    g_auto(Named) array = naming_root(&view, element.span, name);
    if (sort == SORT_ARRAY || sort == SORT_POINTER || !array.name ||
        tape_types(view.tape, array.value.type)->sort != SORT_ARRAY)
        return NULL;
    const NamedArray *declared =
        find_declared(session, tape_buffers(view.tape, element.span.buffer));
    uint64_t columns = shapes_find_columns(session, &array);
    if (!columns || (rank > 2 && (!declared || declared->rank != rank)))
        return NULL;
    GString *rows = g_string_new(NULL);
    g_string_printf(rows, "(&(%s@%" PRIu64, first, columns);
    for (unsigned axis = rank - 2; axis > 0; axis--)
        g_string_append_printf(rows, "@%" PRIu64, declared->shape[axis]);
    return g_string_free(g_string_append(rows, "))"), FALSE);
}
