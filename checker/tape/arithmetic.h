// C's binary operators, with its conversions.
#pragma once

#include "checker/tape/values.h"

// X(name, symbol, precedence). A symbol comes before those that it begins with.
// clang-format off
#define OPERATORS(X) \
    X(EITHER, "||", 2) X(BOTH, "&&", 3) X(LEFT, "<<", 10) X(RIGHT, ">>", 10) \
    X(EQUAL, "==", 7) X(UNEQUAL, "!=", 7) X(AT_MOST, "<=", 8) X(AT_LEAST, ">=", 8) \
    X(LESS, "<", 8) X(MORE, ">", 8) X(OR, "|", 4) X(XOR, "^", 5) X(AND, "&", 6) X(REPEAT, "@", 9) \
    X(PLUS, "+", 11) X(MINUS, "-", 11) X(TIMES, "*", 12) X(OVER, "/", 12) X(MODULO, "%", 12) \
    X(CHOICE, "?", 1)
// clang-format on

typedef enum {
#define X(name, symbol, precedence) OPERATOR_##name,
    OPERATORS(X)
#undef X
        OPERATOR_COUNT
} Operator;

typedef struct {
    const char *symbol;
    int precedence;
} OperatorFacts;

extern const OperatorFacts operator_facts[OPERATOR_COUNT];

typedef struct {
    uint32_t type;
    long double number;
} Operand;

// The type in which C computes with a value of another.
uint32_t arithmetic_promote(const Tape *tape, uint32_t type);
// For any operator that always needs both operands, but `@`.
bool arithmetic_apply(Tape *tape, Operator op, Operand left, Operand right, TapeValue *result,
                      GError **error);
