// Compares a program's output with the right one. Blanks at the ends of lines, and blank lines at
// the end, never count.
#pragma once

#include "checker/course/checks.h"

typedef struct {
    char *reason; // NULL if they match.
    int line;     // Of the actual output.
} Difference;

Difference compare_outputs(Comparison comparison, GBytes *expected, GBytes *actual);
bool compare_agrees(Comparison comparison, GBytes *expected, GBytes *actual);

// The lines that count, with each NUL made visible.
GPtrArray *compare_split_lines(GBytes *output);
GPtrArray *compare_split_words(GBytes *output);
