// Makes arguments for a declared function. The same request always gives the same values.
#pragma once

#include "checker/course/arguments.h"

// From what the mapping of a case has under `with`, if anything. `round` counts the repeats of the
// case.
GPtrArray *drawing_for_case(Reader *reader, const Signature *signature, Node *test, uint32_t seed,
                            unsigned round);

// A size for each Parameter, of which those count that parameter_is_size().
typedef struct {
    int64_t of[MAX_PARAMETERS];
} Sizes;

Sizes sizes_of_arguments(const Signature *signature, const GPtrArray *arguments);

// A size that the lesson does not allow becomes the nearest that it does. The other values are
// those of `original`, as far as they fit; or without that, ones that are easy to read and to tell
// apart. NULL if no arguments have such sizes.
GPtrArray *drawing_for_sizes(const Signature *signature, Sizes sizes, const GPtrArray *original);
