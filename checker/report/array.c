#include "checker/report/array.h"

#include "checker/base/halves.h"

#include <float.h>
#include <math.h>

static const struct {
    const char *name;
    unsigned size;
    bool is_signed;
    bool is_real;
} types[] = {
#define X(name, ...) {__VA_ARGS__},
    ELEMENT_TYPES(X)
#undef X
};

const char *element_type_name(ElementType type)
{
    return types[type].name;
}

bool element_type_parse(const char *name, ElementType *type)
{
    for (*type = 0; *type < ELEMENT_TYPE_COUNT; (*type)++)
        if (g_strcmp0(name, types[*type].name) == 0)
            return true;
    return false;
}

bool element_type_find(unsigned size, bool is_signed, bool is_real, ElementType *type)
{
    for (*type = 0; *type < ELEMENT_TYPE_COUNT; (*type)++)
        if (types[*type].size == size && types[*type].is_real == is_real &&
            (is_real || types[*type].is_signed == is_signed))
            return true;
    return false;
}

unsigned element_size(ElementType type)
{
    return types[type].size;
}

bool element_is_real(ElementType type)
{
    return types[type].is_real;
}

typedef union {
    uint64_t bits;
    float narrow;
    double wide;
} Cell;

long double element_read(ElementType type, const void *bytes)
{
    Cell cell = {0};
    memcpy(&cell, bytes, types[type].size);
    if (types[type].is_real)
        return type == ELEMENT_HALF    ? half_to_real(HALF_F16, (uint16_t)cell.bits)
               : type == ELEMENT_FLOAT ? cell.narrow
                                       : cell.wide;
    unsigned spare = (sizeof cell - types[type].size) * CHAR_BIT;
    return types[type].is_signed ? (long double)((int64_t)(cell.bits << spare) >> spare)
                                 : (long double)cell.bits;
}

void element_write(ElementType type, void *bytes, long double value)
{
    Cell cell = {0};
    if (type == ELEMENT_HALF)
        cell.bits = half_from_real(HALF_F16, (double)value, false);
    else if (type == ELEMENT_FLOAT)
        cell.narrow = (float)value;
    else if (type == ELEMENT_DOUBLE)
        cell.wide = (double)value;
    else if (fabsl(value) <= UINT64_MAX)
        cell.bits = value < 0 ? -(uint64_t)-value : (uint64_t)value;
    memcpy(bytes, &cell, types[type].size);
}

char *element_format(ElementType type, long double value)
{
    enum { WHOLE_LIMIT = 1000000000 };
    if (isnan(value))
        return g_strdup("nan");
    if (!types[type].is_real || (value == truncl(value) && fabsl(value) < WHOLE_LIMIT))
        return g_strdup_printf("%.0Lf", value);
    char text[G_ASCII_DTOSTR_BUF_SIZE];
    for (int digits = 1; digits <= DBL_DECIMAL_DIG; digits++) {
        g_autofree char *format = g_strdup_printf("%%.%dg", digits);
        Cell cell;
        g_ascii_formatd(text, sizeof text, format, (double)value);
        element_write(type, &cell, g_ascii_strtod(text, NULL));
        if (element_read(type, &cell) == value)
            break;
    }
    return g_strdup(text);
}

bool element_agrees(long double value, long double expected, double tolerance)
{
    return value == expected || (isnan(value) && isnan(expected)) ||
           (isfinite(expected) && fabsl(value - expected) <= tolerance * MAX(1, fabsl(expected)));
}

NamedArray *array_copy(const NamedArray *array)
{
    NamedArray *copy = g_memdup2(array, sizeof *array);
    copy->name = g_strdup(array->name);
    copy->bytes = array->bytes ? g_bytes_ref(array->bytes) : NULL;
    return copy;
}

void array_free(NamedArray *array)
{
    g_free(array->name);
    g_bytes_unref(array->bytes);
    g_free(array);
}

GPtrArray *arrays_new(void)
{
    return g_ptr_array_new_with_free_func((GDestroyNotify)array_free);
}

uint64_t array_length(const NamedArray *array)
{
    uint64_t length = 1;
    for (unsigned axis = 0; axis < array->rank; axis++)
        length *= array->shape[axis];
    return length;
}

long double array_read(const NamedArray *array, uint64_t index)
{
    const uint8_t *bytes = g_bytes_get_data(array->bytes, NULL);
    return element_read(array->type, bytes + index * element_size(array->type));
}

char *array_format(const NamedArray *array, uint64_t index)
{
    return element_format(array->type, array_read(array, index));
}

void array_coordinates(const NamedArray *array, uint64_t index, uint64_t coordinates[MAX_RANK])
{
    for (unsigned axis = array->rank; axis-- > 0; index /= array->shape[axis])
        coordinates[axis] = index % array->shape[axis];
}

char *array_name_element(const NamedArray *array, uint64_t index)
{
    uint64_t coordinates[MAX_RANK];
    array_coordinates(array, index, coordinates);
    GString *name = g_string_new(array->name);
    for (unsigned axis = 0; axis < array->rank; axis++)
        g_string_append_printf(name, "[%" G_GUINT64_FORMAT "]", coordinates[axis]);
    return g_string_free(name, FALSE);
}

uint64_t array_offset(const NamedArray *array, uint64_t index)
{
    uint64_t columns = array->pitch && array->rank ? array->shape[array->rank - 1] : UINT64_MAX;
    return array->offset + index / columns * array->pitch +
           index % columns * element_size(array->type);
}

json_t *array_to_json(const NamedArray *array)
{
    json_t *shape = json_array();
    for (unsigned axis = 0; axis < array->rank; axis++)
        json_array_append_new(shape, json_integer((json_int_t)array->shape[axis]));
    return json_pack("{s:o, s:s, s:o, s:I, s:I, s:I, s:I, s:o}", "name", json_text(array->name),
                     "type", element_type_name(array->type), "shape", shape, "allocation",
                     (json_int_t)array->allocation, "offset", (json_int_t)array->offset, "pitch",
                     (json_int_t)array->pitch, "moment", (json_int_t)array->moment, "bytes",
                     json_base64(array->bytes));
}

NamedArray *array_from_json(const json_t *object)
{
    const json_t *shape = json_object_get(object, "shape");
    NamedArray array = {.name = (char *)json_text_member(object, "name"),
                        .rank = (unsigned)json_array_size(shape),
                        .allocation = (uint32_t)json_word_member(object, "allocation"),
                        .offset = json_word_member(object, "offset"),
                        .pitch = json_word_member(object, "pitch"),
                        .moment = json_word_member(object, "moment")};
    if (array.rank > MAX_RANK || !element_type_parse(json_text_member(object, "type"), &array.type))
        return NULL;
    uint64_t needed = element_size(array.type);
    for (unsigned axis = 0; axis < array.rank; axis++) {
        array.shape[axis] = (uint64_t)json_integer_value(json_array_get(shape, axis));
        if (!g_uint64_checked_mul(&needed, needed, array.shape[axis]))
            return NULL;
    }
    g_autoptr(GBytes) bytes = array.bytes = json_base64_member(object, "bytes");
    return g_bytes_get_size(bytes) == needed ? array_copy(&array) : NULL;
}
