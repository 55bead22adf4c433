// An array of numbers that a program sent to the device or fetched from it, in its true shape.
#pragma once

#include "checker/base/json.h"

enum { MAX_RANK = 3 };

// X(name here, name in C, bytes, whether it is signed, whether it is floating-point)
// clang-format off
#define ELEMENT_TYPES(X) \
    X(INT8, "signed char", 1, true, false) \
    X(UINT8, "unsigned char", 1, false, false) \
    X(INT16, "short", 2, true, false) \
    X(UINT16, "unsigned short", 2, false, false) \
    X(INT32, "int", 4, true, false) \
    X(UINT32, "unsigned", 4, false, false) \
    X(INT64, "long long", 8, true, false) \
    X(UINT64, "unsigned long long", 8, false, false) \
    X(HALF, "half", 2, true, true) \
    X(FLOAT, "float", 4, true, true) \
    X(DOUBLE, "double", 8, true, true)
// clang-format on

typedef enum {
#define X(name, ...) ELEMENT_##name,
    ELEMENT_TYPES(X)
#undef X
        ELEMENT_TYPE_COUNT,
} ElementType;

const char *element_type_name(ElementType type);
bool element_type_parse(const char *name, ElementType *type);
// False if there is no such type.
bool element_type_find(unsigned size, bool is_signed, bool is_real, ElementType *type);
unsigned element_size(ElementType type);
bool element_is_real(ElementType type);

// A `long double` holds every value of every type exactly.
long double element_read(ElementType type, const void *bytes);
// Rounds to the nearest floating-point value, and towards zero to an integer, which wraps.
void element_write(ElementType type, void *bytes, long double value);
// With the fewest digits that tell a value from all others of its type.
char *element_format(ElementType type, long double value);
// The tolerance is relative, but absolute where the expected value is less than one.
bool element_agrees(long double value, long double expected, double tolerance);

typedef struct {
    char *name;
    ElementType type;
    unsigned rank; // Zero for a single value.
    uint64_t shape[MAX_RANK];
    GBytes *bytes; // Dense, and row by row.

    // Where it was in the run.
    uint32_t allocation; // Counting from zero, in the order in which they were made.
    uint64_t offset;
    uint64_t pitch;  // Zero if it is dense.
    uint64_t moment; // The serial of the call that fetched or sent it. Zero is the last that did.
} NamedArray;

// A copy on the heap, with its own name and its own reference to the bytes, which may be NULL.
NamedArray *array_copy(const NamedArray *array);
void array_free(NamedArray *array);
// Lists of arrays own their members.
GPtrArray *arrays_new(void);

uint64_t array_length(const NamedArray *array);
// An `index` counts elements row by row.
long double array_read(const NamedArray *array, uint64_t index);
char *array_format(const NamedArray *array, uint64_t index);
void array_coordinates(const NamedArray *array, uint64_t index, uint64_t coordinates[MAX_RANK]);
char *array_name_element(const NamedArray *array, uint64_t index); // Such as c[3][5].
// Where an element starts in its allocation.
uint64_t array_offset(const NamedArray *array, uint64_t index);

// The bytes are in base 64. An object that does not hold together gives NULL.
json_t *array_to_json(const NamedArray *array);
NamedArray *array_from_json(const json_t *object);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(NamedArray, array_free)
