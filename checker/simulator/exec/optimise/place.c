// Gives each virtual register its place. One that never outlives a basic block goes in the core's
// scratch space, which stays in the cache; the others go in the frame.
#include "checker/simulator/exec/optimise/liveness.h"
#include "checker/simulator/exec/optimise/optimise.h"

typedef struct {
    Code *code;
    bool *is_in_frame;
    Value *places; // NO_HOME while it has none.
    uint32_t scratch_size;
    GArray *spares[WIDTH_64 + 1]; // Free places in scratch, by width.
} Placer;

// An operation that parks may use its operands after other lanes have run, and a guarded one must
// leave the other lanes alone.
static void find_frame_registers(Placer *placer, const Graph *graph)
{
    g_autoptr(Liveness) liveness = liveness_new(graph, false);
    for (uint32_t i = 0; i < graph->register_count; i++)
        placer->is_in_frame[i] = liveness->bits[i] != NOWHERE || placer->code->decoded->is_stepped;
    EACH_OP (op, placer->code) {
        bool parks = op_has(op, OP_MAY_PARK) && op->kind != OP_BRANCH;
        EACH_OPERAND (value, op)
            if (is_virtual(*value))
                placer->is_in_frame[value->offset] |= parks;
        EACH_TARGET (target, op)
            placer->is_in_frame[target->offset] |= op->is_guarded;
    }
}

static Value find_place(Placer *placer, Value value)
{
    Value *place = &placer->places[value.offset];
    if (!is_homeless(*place))
        return *place;
    GArray *spares = placer->spares[value.width];
    uint32_t size = MAX(register_bytes(value.width), VECTOR_ALIGNMENT);
    placer->is_in_frame[value.offset] |=
        !spares->len && placer->scratch_size + size > SCRATCH_BYTES;
    if (placer->is_in_frame[value.offset]) {
        // A trail lays its marks out as the frame is, and needs one for each lane of a predicate.
        size = MAX(register_bytes(value.width), placer->code->decoded->is_stepped ? LANES : 0);
        *place = (Value){code_reserve(placer->code, size), value.width, BANK_FRAME, NO_SLOT};
    } else if (spares->len > 0) {
        *place = g_array_index(spares, Value, spares->len - 1);
        g_array_set_size(spares, spares->len - 1);
    } else {
        *place = (Value){placer->scratch_size, value.width, BANK_SCRATCH, NO_SLOT};
        placer->scratch_size += size;
    }
    return *place;
}

static bool reads(Op *op, Value target)
{
    bool is_so = false;
    EACH_READ (source, op)
        is_so |= is_virtual(*source) && source->offset == target.offset;
    return is_so;
}

// Operations come last to first, so a value's life ends at the one that sets it.
static void place_operands(Placer *placer, Op *op)
{
    uint32_t ended[UINT8_MAX];
    unsigned count = 0;
    EACH_TARGET (target, op)
        if (!reads(op, *target))
            ended[count++] = target->offset;
    EACH_OPERAND (value, op)
        if (is_virtual(*value))
            *value = find_place(placer, *value);
    while (count > 0) {
        Value *place = &placer->places[ended[--count]];
        if (place->bank == BANK_SCRATCH) {
            g_array_append_val(placer->spares[place->width], *place);
            *place = NO_HOME;
        }
    }
}

void place_registers(Code *code, const Graph *graph)
{
    g_autofree bool *is_in_frame = g_new(bool, graph->register_count);
    g_autofree Value *places = g_new0(Value, graph->register_count);
    Placer placer = {code, is_in_frame, places, 0, {NULL}};
    for (int width = 0; width <= WIDTH_64; width += WIDTH_32)
        placer.spares[width] = g_array_new(FALSE, FALSE, sizeof(Value));
    find_frame_registers(&placer, graph);
    for (uint32_t i = code->ops->len; i-- > 0;)
        place_operands(&placer, code_op(code, i));
    for (int width = 0; width <= WIDTH_64; width += WIDTH_32)
        g_array_unref(placer.spares[width]);

    DecodedFunction *decoded = code->decoded;
    decoded->scratch_size = placer.scratch_size;
    for (Value *home = decoded->homes; home < decoded->homes + decoded->function->locals->len;
         home++)
        *home = is_virtual(*home) && is_in_frame[home->offset] ? places[home->offset] : NO_HOME;
}
