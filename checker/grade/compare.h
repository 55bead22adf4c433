// Compares a program's output with the right one. Blanks at the ends of lines, and blank lines at
// the end, never count.
#pragma once

#include "checker/course/checks.h"
#include "checker/course/signature.h"

typedef struct {
    char *reason; // NULL if they match.
    int line;     // Of the actual output.
} Difference;

Difference compare_outputs(Comparison comparison, GBytes *expected, GBytes *actual);
bool compare_agrees(Comparison comparison, GBytes *expected, GBytes *actual);
// Whether an output has all of the right lines, and others among them.
bool compare_has_extra_lines(Comparison comparison, GBytes *expected, GBytes *actual);

// The lines that count, with each NUL made visible.
GPtrArray *compare_split_lines(GBytes *output);
GPtrArray *compare_split_words(GBytes *output);

// compare_arrays.c, for the answers of a declared function.

Difference compare_arrays(const Signature *signature, GBytes *expected, GBytes *actual);

typedef struct {
    NamedArray *actual;
    NamedArray *expected;
    GBytes *mask; // As arrays_differ() gives it.
    double tolerance;
} WrongArray;

// Whether an answer is wrong. `wrong` is its first array that is; or empty, if it is not whole.
bool compare_find_wrong_array(const Signature *signature, GBytes *expected, GBytes *actual,
                              WrongArray *wrong);
void wrong_array_clear(WrongArray *wrong);

// A letter for each element, by whether its bits are the same. NULL unless both answers are whole.
char *compare_mark_elements(const Signature *signature, GBytes *before, GBytes *after, char stays,
                            char moves);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(WrongArray, wrong_array_clear)
