// The values of one call of a declared function, and the forms that they take.
//
// *Arguments* are a NamedArray for each Parameter, in that order. An output has its shape, and no
// bytes. The *input* that a harness reads is the scalars and then the arrays, as they lie in
// memory. Its *answer* is each output in the same way, after its shape. People read and write both
// as text, which has the same values in the same order, and no shapes.
#pragma once

#include "checker/course/signature.h"

enum { MAX_ARRAY_ELEMENTS = 1 << 24, MAX_CALL_BYTES = 64 << 20 }; // The latter, in and out each.

// The `allocation` of a scalar, or of an array that the function is given on the host.
#define NO_ALLOCATION UINT32_MAX

// Gives the bytes of one input, whose shape is set. `sizes` has the scalars before it.
typedef GBytes *Supply(void *data, const Parameter *parameter, const NamedArray *array,
                       Bounds allowed, Names *sizes, GError **error);
// Those of a scalar.
GBytes *argument_of_value(const Parameter *parameter, long double value);
// Asks for each input in turn, and fails if a scalar or a shape is not one that the lesson allows.
GPtrArray *arguments_gather(const Signature *signature, Supply *supply, void *data, GError **error);

GPtrArray *arguments_from_input(const Signature *signature, GBytes *input, GError **error);
GBytes *arguments_to_input(const Signature *signature, const GPtrArray *arguments);
// Of the answer to them.
size_t arguments_answer_size(const Signature *signature, const GPtrArray *arguments);

// A NamedArray for each output; or NULL unless the answer is whole.
GPtrArray *answer_split(const Signature *signature, GBytes *answer);
GBytes *answer_join(const GPtrArray *outputs);

// argument_text.c. Writing stops soon after `limit` bytes.

// Also fails if some value is not one that the lesson allows.
GPtrArray *arguments_from_text(const Signature *signature, GBytes *text, GError **error);
GBytes *arguments_to_text(const Signature *signature, const GPtrArray *arguments, size_t limit);
// Each input by its name, as a text to show: a scalar's `value`, or an array's `rows` in columns.
json_t *arguments_to_json(const Signature *signature, const GPtrArray *arguments, size_t limit);
GBytes *answer_from_text(const Signature *signature, const GPtrArray *arguments, GBytes *text,
                         GError **error);
// It is empty unless the answer is whole.
GBytes *answer_to_text(const Signature *signature, GBytes *answer, size_t limit);
