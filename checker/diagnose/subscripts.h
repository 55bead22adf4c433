// What the source says of one access of a kernel to a buffer: its index, and what decides whether
// it is made.
#pragma once

#include "checker/diagnose/words.h"

typedef struct {
    SourceLine at;
    LexemeSpan index; // It is empty if the line has no subscript that is surely the buffer's.
} Subscript;

Subscript subscript_find(Diagnosis *diagnosis, const Actor *actor, const Allocation *allocation);

// Whether an expression in a kernel is made from nothing that can differ between threads.
bool expression_is_uniform(LexemeSpan expression);

// Each of these is NULL if there is none.

// The name of the variable that holds the index, where that is set.
const Lexeme *subscript_definition(Subscript subscript);
// The innermost loop whose rounds change the index.
const Statement *subscript_loop(Diagnosis *diagnosis, Subscript subscript);
// The nearest `if` that holds the access or leaves before it, and that tests a part of its index.
const Statement *subscript_guard(Diagnosis *diagnosis, Subscript subscript);
// The loop in which a store's every round replaces the last one's value with an unrelated one.
const Statement *subscript_overwriting_loop(Diagnosis *diagnosis, Subscript subscript);
