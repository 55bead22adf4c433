// The mutants of a lesson's solution that its author has marked as being as right as it is.
//
// A mark quotes the solution and names no line, so that it outlasts edits elsewhere. It is read
// only for `cufix verify`, and no pack has it.
#pragma once

#include "checker/course/reader.h"

typedef struct {
    char *code;
    GStrv becomes; // If there are none, the mark covers every change within `code`.
    char *reason;
    int line; // In the lesson.
} Equivalent;

// A list of Equivalent.
GPtrArray *equivalents_read(Reader *reader, Node *list);

extern const char *const equivalent_keys[];
