// What the wrong elements of an array have in common, in words. A pattern is named only if it holds
// exactly, and of enough elements that it is no accident. Each function gives NULL if none does.
#pragma once

#include "checker/grade/wrong_result.h"

// pattern_places.c. A mask has a byte for each element, which is one where that is meant.

// A noun, such as "the last column". `start` is set if all from one element on are meant.
char *pattern_of_places(const NamedArray *array, const uint8_t *mask, uint64_t *start);
// Those who wrote just these elements, such as "every block but the first".
const char *pattern_of_writers(const Download *download, const uint8_t *mask);

// pattern_values.c. Each is a clause.

// Of the whole array, such as "the array is transposed".
char *pattern_of_order(const Mismatch *mismatch);
// Of the wrong elements, such as "each is twice its right value".
char *pattern_of_values(const Mismatch *mismatch);
// The same for what is true of many a wrong result, such as "each is too small".
char *pattern_of_tendency(const Mismatch *mismatch);

// wrong_map.c. `unwritten` is a mask, or NULL.
json_t *wrong_map_draw(const Mismatch *mismatch, const uint8_t *unwritten);
