#include "checker/tape/values.h"

#include "checker/base/halves.h"

enum { MAX_NESTING = 8 };

Viewpoint viewpoint_at(Tape *tape, uint32_t step, unsigned lane)
{
    memory_seek_step(tape, step);
    const TapeStep *row = tape_steps(tape, step);
    return (Viewpoint){tape, step, lane, {row->call, row->at}};
}

static const TapeScope *owner_of(const Tape *tape, TapeFrame frame)
{
    return tape_scopes(tape, tape_scopes(tape, frame.at.scope)->owner);
}

bool frame_leave_for_caller(const Tape *tape, TapeFrame *frame)
{
    TapeFrame outer = *frame;
    do {
        const TapeScope *owner = owner_of(tape, outer);
        const TapeCall *call = tape_calls(tape, outer.call);
        if (owner->level > 0 && owner->caller.scope < outer.at.scope)
            outer.at = owner->caller;
        else if (call->caller && call->caller < outer.call)
            outer = (TapeFrame){call->caller, call->site};
        else
            return false;
    } while (!outer.at.line);
    *frame = outer;
    return true;
}

const char *frame_function(const Tape *tape, TapeFrame frame)
{
    return tape_texts(tape, owner_of(tape, frame)->name);
}

// The block around another in one function, or zero.
static uint32_t outer_scope(const Tape *tape, uint32_t scope)
{
    const TapeScope *row = tape_scopes(tape, scope);
    return row->owner != scope && row->parent < scope ? row->parent : 0;
}

// Goes through the variables that have been declared at a line, the last first. Zero is both ends.
static uint32_t previous_variable(const Tape *tape, TapeLine at, uint32_t index)
{
    uint32_t scope = index ? tape_variables(tape, index)->scope : at.scope;
    for (; scope; scope = outer_scope(tape, scope)) {
        const TapeScope *row = tape_scopes(tape, scope);
        uint32_t end = MIN(row->first_variable + row->variable_count, tape->variables->len);
        for (uint32_t i = index ? MIN(index, end) : end; i-- > row->first_variable;)
            if (tape_variables(tape, i)->is_parameter || tape_variables(tape, i)->line <= at.line)
                return i;
    }
    return 0;
}

GArray *frame_list_variables(const Tape *tape, TapeFrame frame)
{
    GArray *list = g_array_new(FALSE, FALSE, sizeof(uint32_t));
    for (uint32_t index = 0; (index = previous_variable(tape, frame.at, index));)
        g_array_prepend_val(list, index);
    return list;
}

bool type_is_scalar(const TapeType *type)
{
    return type->sort != SORT_VOID && type->sort < SORT_ARRAY && type->element < ELEMENT_TYPE_COUNT;
}

bool type_is_real(const TapeType *type)
{
    return type_is_scalar(type) && element_is_real(type->element);
}

TapeValue value_of_number(const Tape *tape, uint32_t type, long double number)
{
    TapeValue value = {.type = type};
    if (type_is_scalar(tape_types(tape, type)))
        element_write(tape_types(tape, type)->element, value.bytes, number);
    return value;
}

Presence value_get(Tape *tape, TapeValue value, long double *number)
{
    const TapeType *type = tape_types(tape, value.type);
    *number = 0;
    if (!type_is_scalar(type))
        return BYTES_MISSING;
    value.span.size = element_size(type->element);
    Presence presence = value.span.buffer ? memory_get(tape, value.span, value.bytes) : BYTES_KNOWN;
    *number = type->sort == SORT_BFLOAT
                  ? half_to_real(HALF_BF16, (uint16_t)element_read(ELEMENT_UINT16, value.bytes))
                  : element_read(type->element, value.bytes);
    return presence;
}

TapeValue value_part(const Tape *tape, TapeValue whole, uint32_t type, uint64_t offset)
{
    TapeValue part = {
        type, {whole.span.buffer, whole.span.offset + offset, tape_types(tape, type)->size}, {0}};
    if (!whole.span.buffer && offset < sizeof whole.bytes)
        memcpy(part.bytes, whole.bytes + offset, sizeof whole.bytes - offset);
    return part;
}

TapeValue value_at(const Viewpoint *view, uint32_t type, uint64_t address)
{
    TapeSpan span;
    TapeType row = *tape_types(view->tape, type);
    if (!memory_resolve(view->tape, view->frame.call, address, &span)) {
        view->tape->missed = address;
        return (TapeValue){0};
    }
    if (row.sort == SORT_ARRAY && row.size == 0)
        type = tape_derive_type(view->tape, SORT_ARRAY, row.target,
                                span.size / MAX(tape_types(view->tape, row.target)->size, 1));
    uint64_t size = tape_types(view->tape, type)->size;
    return (TapeValue){size <= span.size ? type : 0, {span.buffer, span.offset, size}, {0}};
}

bool value_address(const Viewpoint *view, TapeValue value, uint64_t *address)
{
    const Tape *tape = view->tape;
    const TapeBuffer *buffer = tape_buffers(tape, value.span.buffer);
    *address = buffer->base + value.span.offset;
    if (buffer->kind != BUFFER_LANES)
        return value.span.buffer != 0;
    uint64_t stride = MAX(buffer->size / TAPE_LANES, 1);
    for (uint32_t i = view->frame.call; i; i = MIN(tape_calls(tape, i)->caller, i - 1)) {
        const TapeCall *call = tape_calls(tape, i);
        const TapeMapping *whole = tape_mappings(tape, call->first_mapping);
        *address = whole->base + value.span.offset / stride * whole->lane_step +
                   value.span.offset % stride;
        if (call->locals == value.span.buffer)
            return true;
    }
    return false;
}

// A reference that is not yet bound stays as it is.
static TapeValue follow_reference(const Viewpoint *view, TapeValue value)
{
    const TapeType *type = tape_types(view->tape, value.type);
    long double address = 0;
    if (type->sort != SORT_REFERENCE || value_get(view->tape, value, &address) != BYTES_KNOWN)
        return value;
    TapeValue target = value_at(view, type->target, (uint64_t)address);
    return target.type ? target : value;
}

TapeValue value_of_variable(const Viewpoint *view, uint32_t call, uint32_t variable)
{
    const Tape *tape = view->tape;
    const TapeVariable *row = tape_variables(tape, variable);
    TapeValue value = {row->type, {0, row->where, tape_types(tape, row->type)->size}, {0}};
    switch (row->home) {
    case HOME_REGISTER:
    case HOME_LOCAL:
        value.span.buffer = row->home == HOME_LOCAL ? tape_calls(tape, call)->locals
                                                    : tape_calls(tape, call)->registers;
        value.span.offset += tape_buffers(tape, value.span.buffer)->size / TAPE_LANES * view->lane;
        value.type = value.span.buffer ? value.type : 0;
        break;
    case HOME_ARGUMENT:
        value.span.buffer = tape->head.arguments;
        break;
    case HOME_SHARED:
    case HOME_GLOBAL:
        return value_at(view, row->type,
                        row->where | (row->home == HOME_SHARED ? tape->head.window : 0));
    case HOME_CONSTANT:
        memcpy(value.bytes, &row->where, sizeof row->where);
        break;
    }
    return follow_reference(view, value);
}

static TapeValue find_member(const Tape *tape, TapeValue whole, const char *name, int depth)
{
    const TapeType *type = tape_types(tape, whole.type);
    TapeValue found = {0};
    for (uint32_t i = 0; type->sort == SORT_STRUCT && depth < MAX_NESTING && !found.type &&
                         i < MIN(type->member_count, tape->members->len);
         i++) {
        const TapeMember *member = tape_members(tape, type->first_member + i);
        TapeValue part = value_part(tape, whole, member->type, member->offset);
        found = !member->name ? find_member(tape, part, name, depth + 1)
                : g_str_equal(tape_texts(tape, member->name), name) ? part
                                                                    : found;
    }
    return found;
}

TapeValue value_of_member(const Viewpoint *view, TapeValue whole, const char *name)
{
    return follow_reference(view, find_member(view->tape, whole, name, 0));
}

static TapeValue find_in_frame(const Viewpoint *view, TapeFrame frame, const char *name)
{
    for (uint32_t index = 0; (index = previous_variable(view->tape, frame.at, index));)
        if (g_str_equal(tape_texts(view->tape, tape_variables(view->tape, index)->name), name))
            return value_of_variable(view, frame.call, index);
    return (TapeValue){0};
}

static TapeValue find_in_this(const Viewpoint *view, TapeFrame frame, const char *name)
{
    TapeValue pointer = find_in_frame(view, frame, "this");
    long double address = 0;
    if (value_get(view->tape, pointer, &address) != BYTES_KNOWN)
        return (TapeValue){0};
    uint32_t type = tape_types(view->tape, pointer.type)->target;
    return value_of_member(view, value_at(view, type, (uint64_t)address), name);
}

static TapeValue find_built_in(const Viewpoint *view, const char *name)
{
    const Tape *tape = view->tape;
    const TapeLaunch *launch = tape_launches(tape, tape->head.launch);
    uint64_t thread = (uint64_t)tape_steps(tape, view->step)->warp * TAPE_LANES + view->lane;
    Dim3 vector;
    if (g_str_equal(name, "warpSize"))
        return value_of_number(tape, TAPE_NUMBER(ELEMENT_INT32), TAPE_LANES);
    if (g_str_equal(name, "true") || g_str_equal(name, "false"))
        return value_of_number(tape, TAPE_BOOL, *name == 't');
    if (g_str_equal(name, "threadIdx") && dim3_volume(launch->block))
        vector = dim3_position(launch->block, thread);
    else if (g_str_equal(name, "blockIdx") && dim3_volume(launch->grid))
        vector = dim3_position(launch->grid, tape->head.block);
    else if (g_str_equal(name, "blockDim") || g_str_equal(name, "gridDim"))
        vector = *name == 'b' ? launch->block : launch->grid;
    else
        return (TapeValue){0};
    TapeValue value = {.type = TAPE_DIM3};
    memcpy(value.bytes, &vector, sizeof vector);
    return value;
}

static TapeValue find_outside(const Viewpoint *view, const char *name)
{
    Tape *tape = view->tape;
    for (uint32_t i = 1; i < tape->variables->len; i++)
        if (!tape_variables(tape, i)->scope &&
            g_str_equal(tape_texts(tape, tape_variables(tape, i)->name), name))
            return value_of_variable(view, 0, i);
    for (uint32_t i = 1; i < tape->buffers->len; i++) {
        const TapeBuffer *buffer = tape_buffers(tape, i);
        if (buffer->type && tape_buffer_is_named(tape, buffer, name))
            return value_of_number(tape, tape_derive_type(tape, SORT_POINTER, buffer->type, 0),
                                   buffer->base);
    }
    return (TapeValue){0};
}

TapeValue value_of_name(const Viewpoint *view, const char *name)
{
    TapeValue value = find_built_in(view, name);
    TapeFrame frame = view->frame;
    for (bool has_frame = true; !value.type && has_frame;
         has_frame = frame_leave_for_caller(view->tape, &frame)) {
        value = find_in_frame(view, frame, name);
        value = value.type ? value : find_in_this(view, frame, name);
    }
    return value.type ? value : find_outside(view, name);
}
