// The elements of a buffer, which a step's boxes and its launch's maps describe alike. An index
// counts from the buffer's start, through any padding, and may lie outside it.
#pragma once

#include "checker/base/json.h"

static inline json_int_t json_long_member(const json_t *object, const char *key)
{
    return json_integer_value(json_object_get(object, key));
}

// "[3][5]" in a buffer that has rows, and otherwise "[17]".
char *element_subscripts(const json_t *buffer, json_int_t index);
// The same without the last, for the row that an element is in.
char *element_row_subscripts(const json_t *buffer, json_int_t index);
json_int_t element_column(const json_t *buffer, json_int_t index);
// "d_c[3][5]", or "element [3][5]" if the buffer has no name.
char *element_name(const json_t *buffer, json_int_t index);
// Reads "[3][5]", "3,5" or a plain index. False, with *index as it was, unless that is an element.
bool element_parse(const json_t *buffer, const char *text, json_int_t *index);
// The index of the element that has that number when padding is not counted.
json_int_t element_from_dense(const json_t *buffer, json_int_t number);
