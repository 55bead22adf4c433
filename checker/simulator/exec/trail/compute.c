// What an OP_COMPUTE adds to a trail. Operations that only move bytes about keep them apart, so
// that a pair of halves or a vector of bytes leads to each one's own inputs.
#include "checker/simulator/exec/trail/state.h"

typedef struct {
    const Op *op;
    NodeId marks[MAX_COMPUTE_SOURCES][WIDTH_64];
    unsigned read_bytes[MAX_COMPUTE_SOURCES];
    bool is_constant[MAX_COMPUTE_SOURCES];
    uint64_t values[MAX_COMPUTE_SOURCES]; // Of constants, and of what chooses among bytes.
} Operands;

static NodeId mark_at(const Operands *operands, unsigned source, uint64_t byte)
{
    return byte < WIDTH_64 ? operands->marks[source][byte] : 0;
}

// Whether a source is a constant that decides a byte of an `and` by itself.
static bool masks_out(const Operands *operands, unsigned source, unsigned byte)
{
    return operands->op->compute.operation == OPERATION_and && operands->is_constant[source] &&
           (uint8_t)(operands->values[source] >> byte * CHAR_BIT) == 0;
}

// Sets the marks that one byte of the result has, if the operation keeps bytes apart.
static bool route_byte(const Operands *operands, unsigned byte, NodeId from[2])
{
    const ComputeOp *how = &operands->op->compute;
    const uint64_t *values = operands->values;
    uint64_t count = (uint32_t)values[1] / CHAR_BIT;
    bool is_by_bytes = operands->is_constant[1] && values[1] % CHAR_BIT == 0;
    switch (how->operation) {
    case OPERATION_mov:
        from[0] = mark_at(operands, 0, byte);
        return true;
    case OPERATION_selp:
        from[0] = mark_at(operands, !values[2], byte);
        return true;
    case OPERATION_and:
    case OPERATION_or:
    case OPERATION_xor:
        for (unsigned i = 0; i < 2; i++)
            from[i] = masks_out(operands, !i, byte) ? 0 : mark_at(operands, i, byte);
        return true;
    case OPERATION_shl:
        from[0] = mark_at(operands, 0, byte - count);
        return is_by_bytes;
    case OPERATION_shr:
        from[0] =
            byte + count < ptx_type_bytes(how->form.type) ? mark_at(operands, 0, byte + count) : 0;
        return is_by_bytes;
    case OPERATION_bfe:
        from[0] = byte < values[2] / CHAR_BIT ? mark_at(operands, 0, byte + count) : 0;
        return is_by_bytes && values[2] % CHAR_BIT == 0;
    case OPERATION_bfi:
        from[0] = byte - values[2] / CHAR_BIT < values[3] / CHAR_BIT
                      ? mark_at(operands, 0, byte - values[2] / CHAR_BIT)
                      : mark_at(operands, 1, byte);
        return values[2] % CHAR_BIT == 0 && values[3] % CHAR_BIT == 0;
    case OPERATION_prmt:
        from[0] = mark_at(operands, values[2] >> 4 * byte >> 2 & 1, values[2] >> 4 * byte & 3);
        return true;
    case OPERATION_cvt:
        from[0] = byte < MIN(ptx_type_bytes(how->form.type), ptx_type_bytes(how->form.from))
                      ? mark_at(operands, 0, byte)
                      : 0;
        return !is_real(how->form.type) && !is_real(how->form.from) && !how->form.flags;
    default:
        return false;
    }
}

static bool route_bytes(Trail *trail, const Operands *operands, uint32_t lane, NodeId *marks)
{
    const Op *op = operands->op;
    NodeId from[2] = {0}, last[2] = {0};
    bool is_any = false;
    for (unsigned byte = 0; byte < value_marks(op->targets[0]); byte++) {
        if (!route_byte(operands, byte, from))
            return false;
        if (byte > 0 && (memcmp(from, last, sizeof from) == 0 || !(from[0] | from[1]))) {
            marks[byte] = from[0] | from[1] || !is_any ? marks[byte - 1] : 0;
        } else {
            Node draft = nodes_draft(trail, NODE_COMPUTE, lane);
            draft.steer = op->compute.operation == OPERATION_selp ? mark_at(operands, 2, 0) : 0;
            nodes_feed(trail, &draft, from[0]);
            nodes_feed(trail, &draft, from[1]);
            marks[byte] = nodes_finish(trail, draft);
        }
        is_any |= from[0] | from[1];
        memcpy(last, from, sizeof from);
    }
    return true;
}

// A register may hold more than the narrow type that is read from it.
static unsigned count_read_bytes(const Op *op, unsigned source)
{
    Form form = op->compute.form;
    unsigned bytes = ptx_type_bytes(form.from.kind == TYPE_NONE ? form.type : form.from);
    bool is_narrow = bytes > 0 && bytes < WIDTH_32 && (source < 2 || is_real(form.type));
    return is_narrow ? MIN(bytes, value_marks(op->sources[source]))
                     : value_marks(op->sources[source]);
}

// Each half of a pair comes from the same half of each source.
static void mix_bytes(Trail *trail, const Operands *operands, uint32_t lane, NodeId *marks)
{
    const Op *op = operands->op;
    unsigned size = value_marks(op->targets[0]);
    unsigned part = op->compute.form.type.is_packed && size == WIDTH_32 ? size / 2 : size;
    for (unsigned first = 0; first < size; first += part) {
        Node draft = nodes_draft(trail, NODE_COMPUTE, lane);
        for (unsigned i = 0; i < op->source_count; i++)
            for (unsigned byte = first;
                 byte < (part < size ? first + part : operands->read_bytes[i]); byte++)
                if (byte == first || operands->marks[i][byte] != operands->marks[i][byte - 1])
                    nodes_feed(trail, &draft, operands->marks[i][byte]);
        NodeId result = nodes_finish(trail, draft);
        for (unsigned byte = first; byte < first + part; byte++)
            marks[byte] = result;
    }
}

// Says whether they are as they were for the lane before.
static bool read_operands(const Trail *trail, uint32_t lane, Operands *operands)
{
    const Op *op = operands->op;
    Operation operation = op->compute.operation;
    bool is_routed_by_values = operation == OPERATION_selp || operation == OPERATION_prmt ||
                               operation == OPERATION_bfi || operation == OPERATION_bfe;
    NodeId differences = is_routed_by_values;
    for (unsigned i = 0; i < op->source_count; i++) {
        const NodeId *marks = registers_marks(trail, op->sources[i], lane);
        for (unsigned byte = 0; has_marks(op->sources[i]) && byte < value_marks(op->sources[i]);
             byte++) {
            differences |= operands->marks[i][byte] ^ marks[byte];
            operands->marks[i][byte] = marks[byte];
        }
        operands->is_constant[i] = !has_marks(op->sources[i]);
        if (operands->is_constant[i] || is_routed_by_values)
            operands->values[i] = warp_get(trail->warp, op->sources[i], lane);
    }
    return !differences;
}

void compute_mark(Trail *trail)
{
    const Op *op = trail->op;
    Operands operands = {.op = op};
    for (unsigned i = 0; i < op->source_count; i++)
        operands.read_bytes[i] = count_read_bytes(op, i);
    const NodeId *controls = trail->marks->control;
    NodeId marks[WIDTH_64] = {0}, control = UINT32_MAX;
    EACH_LANE (lane, trail->lanes) {
        bool is_as_before = read_operands(trail, lane, &operands) && control == controls[lane];
        control = controls[lane];
        if (!is_as_before && !route_bytes(trail, &operands, lane, marks))
            mix_bytes(trail, &operands, lane, marks);
        NodeId *target = registers_marks(trail, op->targets[0], lane);
        for (unsigned byte = 0; has_marks(op->targets[0]) && byte < value_marks(op->targets[0]);
             byte++)
            target[byte] = marks[byte];
    }
}
