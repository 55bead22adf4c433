// The arithmetic type of an expression, as far as the declarations in its own file show it. A
// pointer, an array or a container has the type of its elements.
#pragma once

#include "checker/debuginfo/syntax.h"

// In the order in which C's conversions prefer them, at one width.
typedef enum {
    ARITHMETIC_SIGNED,
    ARITHMETIC_UNSIGNED,
    ARITHMETIC_REAL,
    ARITHMETIC_UNKNOWN,
} ArithmeticKind;

typedef struct {
    ArithmeticKind kind;
    unsigned bits; // After promotion, so 32 or 64.
} Arithmetic;

static inline bool arithmetic_is_integer(Arithmetic type)
{
    return type.kind == ARITHMETIC_SIGNED || type.kind == ARITHMETIC_UNSIGNED;
}

Arithmetic expression_type(LexemeSpan expression);

// A binary operator or an assignment, with both of its operands.
LexemeSpan expression_around(const Lexeme *sign);
// What an assignment assigns to. In a declaration, that is the name alone.
LexemeSpan expression_target(const Lexeme *assignment);
