// Values, places and threads in the program's own words. The caller frees each text.
#pragma once

#include "runner/debug/session.h"

typedef enum {
    DIGITS_ALL,
    DIGITS_FEW, // For a cell of a table.
    DIGITS_HEX,
    DIGITS_BINARY,
} Digits;

char *words_value(const Viewpoint *view, TapeValue value, Digits digits);
char *words_type(const Tape *tape, uint32_t type);
// `3`, or `(3,1)` in a shape of two dimensions.
char *words_position(Dim3 shape, uint64_t index);
char *words_ranges(uint32_t mask); // Such as `0-3, 8`.
// "line 7", with the file if it is not the one that was checked.
char *words_line(const Session *session, const char *file, int line);

// naming.c

// A variable, or what a pointer leads to, by an expression that gives it.
typedef struct {
    char *name; // NULL if there is none.
    TapeValue value;
} Named;

void named_clear(Named *named);
// The variable that some bytes are in; or else the array from the best pointer to them onwards.
// Of equally good names, it takes one that is in `code`, which may be NULL.
Named naming_root(const Viewpoint *view, TapeSpan span, const char *code);
// The element or the member of that which they are.
Named naming_part(const Viewpoint *view, TapeSpan span, const char *code);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Named, named_clear)
