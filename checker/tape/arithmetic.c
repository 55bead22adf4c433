#include "checker/tape/arithmetic.h"

#include <math.h>

const OperatorFacts operator_facts[OPERATOR_COUNT] = {
#define X(name, symbol, precedence) {symbol, precedence},
    OPERATORS(X)
#undef X
};

uint32_t arithmetic_promote(const Tape *tape, uint32_t type)
{
    const TapeType *row = tape_types(tape, type);
    return TAPE_NUMBER(!type_is_scalar(row)           ? ELEMENT_INT32
                       : row->size >= sizeof(int32_t) ? row->element
                       : type_is_real(row)            ? ELEMENT_FLOAT
                                                      : ELEMENT_INT32);
}

static uint64_t bits_of(long double number)
{
    return number < 0 ? -(uint64_t)-number : (uint64_t)number;
}

// The result has yet to be wrapped to its type.
static long double compute_whole(Operator op, long double a, long double b)
{
    switch (op) {
    case OPERATOR_PLUS:
        return bits_of(a) + bits_of(b);
    case OPERATOR_MINUS:
        return bits_of(a) - bits_of(b);
    case OPERATOR_TIMES:
        return bits_of(a) * bits_of(b);
    case OPERATOR_OVER:
        return (a - fmodl(a, b)) / b;
    case OPERATOR_MODULO:
        return fmodl(a, b);
    case OPERATOR_LEFT:
        return bits_of(a) << bits_of(b) % 64;
    case OPERATOR_RIGHT:
        return floorl(ldexpl(a, -(int)(bits_of(b) % 64)));
    case OPERATOR_OR:
        return bits_of(a) | bits_of(b);
    case OPERATOR_XOR:
        return bits_of(a) ^ bits_of(b);
    default:
        return bits_of(a) & bits_of(b);
    }
}

static long double convert(Tape *tape, uint32_t type, long double number)
{
    value_get(tape, value_of_number(tape, type, number), &number);
    return number;
}

static TapeValue move_pointer(const Tape *tape, Operator op, Operand left, Operand right)
{
    long double size = MAX(tape_types(tape, tape_types(tape, left.type)->target)->size, 1);
    if (tape_types(tape, right.type)->sort == SORT_POINTER)
        return value_of_number(tape, TAPE_NUMBER(ELEMENT_INT64),
                               (left.number - right.number) / size);
    return value_of_number(tape, left.type,
                           left.number + (op == OPERATOR_PLUS ? size : -size) * right.number);
}

bool arithmetic_apply(Tape *tape, Operator op, Operand left, Operand right, TapeValue *result,
                      GError **error)
{
    if (tape_types(tape, left.type)->sort == SORT_POINTER &&
        (op == OPERATOR_PLUS || op == OPERATOR_MINUS)) {
        *result = move_pointer(tape, op, left, right);
        return true;
    }
    // The types of numbers are listed in the order in which C prefers them.
    uint32_t type = arithmetic_promote(tape, left.type);
    if (op != OPERATOR_LEFT && op != OPERATOR_RIGHT)
        type = MAX(type, arithmetic_promote(tape, right.type));
    long double a = convert(tape, type, left.number);
    long double b = convert(tape, type, right.number);
    if (op >= OPERATOR_EQUAL && op <= OPERATOR_MORE) {
        const bool answers[] = {a == b, a != b, a <= b, a >= b, (a < b), (a > b)};
        *result = value_of_number(tape, TAPE_BOOL, answers[op - OPERATOR_EQUAL]);
    } else if (!type_is_real(tape_types(tape, type))) {
        if (b == 0 && (op == OPERATOR_OVER || op == OPERATOR_MODULO))
            return fail(error, "Division by zero");
        *result = value_of_number(tape, type, compute_whole(op, a, b));
    } else if (op >= OPERATOR_PLUS && op <= OPERATOR_OVER) {
        const long double answers[] = {a + b, a - b, a * b, a / b};
        *result = value_of_number(tape, type, answers[op - OPERATOR_PLUS]);
    } else {
        return fail(error, "`%s` needs whole numbers", operator_facts[op].symbol);
    }
    return true;
}
