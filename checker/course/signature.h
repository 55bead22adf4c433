// The function that a lesson declares, with its scalars and arrays. docs/functions.md describes the
// keys. arguments.h holds one call's values, and harness.h writes the `main` that makes the call.
#pragma once

#include "checker/course/formula.h"
#include "checker/course/reader.h"
#include "checker/report/array.h"

enum { MAX_PARAMETERS = 32 };

typedef enum { PATTERN_RANDOM, PATTERN_DISTINCT, PATTERN_ASCENDING, PATTERN_OFFSETS } ValuePattern;

typedef struct Parameter {
    char *name;
    char *type_name; // As C++ spells it.
    ElementType type;
    GStrv shape;   // A formula for each axis.
    unsigned rank; // Zero for a scalar.
    bool is_input; // As every scalar is.
    bool is_output;
    bool is_on_host;
    bool is_passed; // Or else it is a size that only the lesson's formulas use.
    char *values;   // The range of an input's.
    ValuePattern pattern;
    double tolerance;
    // An array of `char` can be a text, which is all the rest of the input. That also gives the
    // scalar that is its length.
    bool is_text;
    bool is_text_length;
} Parameter;

typedef struct Signature {
    char *name;
    unsigned count;
    Parameter parameters[MAX_PARAMETERS + 1]; // After the last comes one without a name.
} Signature;

// NULL for an absent node.
Signature *signature_read(Reader *reader, Node *node);
void signature_free(Signature *signature);
const Parameter *signature_find(const Signature *signature, const char *name);
// The names of the inputs, in the order in which text has them.
char *signature_describe_input(const Signature *signature);

// Whether it is a whole number that formulas can use.
bool parameter_is_size(const Parameter *parameter);

typedef struct {
    long double low;
    long double high;
} Bounds;

// A range of a parameter's values. That of whole numbers may use `sizes`.
bool parameter_evaluate(const Parameter *parameter, const char *range, Names *sizes, Bounds *bounds,
                        GError **error);
char *bounds_describe(Bounds bounds, ElementType type); // "from 1 to 9"

extern const char *const function_keys[], *const parameter_keys[], *const parameter_types[];
