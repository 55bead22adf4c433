#include "checker/course/arguments.h"

#include <inttypes.h>

static size_t count_bytes(const NamedArray *array)
{
    return array_length(array) * element_size(array->type);
}

// The harness allocates the arrays that are on the device first, and in their order.
static NamedArray outline(const Signature *signature, const Parameter *parameter)
{
    NamedArray array = {parameter->name, parameter->type, parameter->rank, .allocation = 0};
    for (const Parameter *other = signature->parameters; other < parameter; other++)
        array.allocation += other->rank > 0 && !other->is_on_host;
    if (parameter->rank == 0 || parameter->is_on_host)
        array.allocation = NO_ALLOCATION;
    return array;
}

static bool is_within_limit(const NamedArray *array)
{
    long double length = 1;
    for (unsigned axis = 0; axis < array->rank; axis++)
        length *= MAX(array->shape[axis], 1);
    return length <= MAX_ARRAY_ELEMENTS;
}

static bool find_shape(const Parameter *parameter, Names *sizes, NamedArray *array, GError **error)
{
    for (unsigned axis = 0; axis < parameter->rank; axis++) {
        Interval length;
        if (!formula_evaluate(parameter->shape[axis], sizes, &length, error))
            return false;
        if (length.low < 0)
            return fail(error, "the length `%s` of `%s` comes to %" PRId64, parameter->shape[axis],
                        parameter->name, length.low);
        array->shape[axis] = (uint64_t)length.low;
    }
    return is_within_limit(array) || fail(error, "`%s` would pass the limit of %d elements",
                                          parameter->name, MAX_ARRAY_ELEMENTS);
}

typedef struct {
    Supply *supply;
    void *data;
    Names *sizes;
    size_t input_bytes;
    size_t output_bytes;
} Gathering;

static bool gather(Gathering *gathering, const Parameter *parameter, NamedArray *array,
                   GError **error)
{
    if (!find_shape(parameter, gathering->sizes, array, error))
        return false;
    gathering->input_bytes += parameter->is_input && parameter->rank ? count_bytes(array) : 0;
    gathering->output_bytes += parameter->is_output ? count_bytes(array) : 0;
    if (MAX(gathering->input_bytes, gathering->output_bytes) > MAX_CALL_BYTES)
        return fail(error, "with `%s`, the %s would pass the limit of %d MiB", parameter->name,
                    gathering->input_bytes > MAX_CALL_BYTES ? "inputs" : "outputs",
                    MAX_CALL_BYTES >> 20);
    if (!parameter->is_input)
        return true;
    Bounds allowed = {0};
    // An empty array may well have an empty range, such as 0..n-1.
    if (array_length(array) > 0 &&
        !parameter_evaluate(parameter, parameter->values, gathering->sizes, &allowed, error)) {
        g_prefix_error(error, "the `values` of `%s`: ", parameter->name);
        return false;
    }
    array->bytes = array_length(array) == 0 ? g_bytes_new_static("", 0)
                                            : gathering->supply(gathering->data, parameter, array,
                                                                allowed, gathering->sizes, error);
    if (!array->bytes || parameter->rank > 0)
        return array->bytes != NULL;
    long double value = array_read(array, 0);
    if (value >= allowed.low && value <= allowed.high) {
        if (parameter_is_size(parameter))
            names_set(gathering->sizes, parameter->name, (int64_t)value);
        return true;
    }
    g_autofree char *given = array_format(array, 0);
    g_autofree char *range = bounds_describe(allowed, parameter->type);
    return fail(error, "`%s` is %s, and must be %s", parameter->name, given, range);
}

GPtrArray *arguments_gather(const Signature *signature, Supply *supply, void *data, GError **error)
{
    g_autoptr(GPtrArray) arguments = arrays_new();
    g_autoptr(Names) sizes = names_new();
    Gathering gathering = {supply, data, sizes, 0, 0};
    for (const Parameter *parameter = signature->parameters; parameter->name; parameter++) {
        NamedArray array = outline(signature, parameter);
        g_ptr_array_add(arguments, array_copy(&array));
    }
    for (int are_arrays = 0; are_arrays <= 1; are_arrays++)
        for (unsigned i = 0; i < signature->count; i++)
            if ((signature->parameters[i].rank > 0) == are_arrays &&
                !gather(&gathering, &signature->parameters[i], arguments->pdata[i], error))
                return NULL;
    return g_steal_pointer(&arguments);
}

typedef struct {
    GBytes *bytes;
    size_t at;
} Cursor;

static size_t count_left(const Cursor *cursor)
{
    return g_bytes_get_size(cursor->bytes) - cursor->at;
}

static GBytes *take(Cursor *cursor, size_t size)
{
    if (size > count_left(cursor))
        return NULL;
    cursor->at += size;
    return g_bytes_new_from_bytes(cursor->bytes, cursor->at - size, size);
}

GBytes *argument_of_value(const Parameter *parameter, long double value)
{
    uint64_t cell = 0;
    element_write(parameter->type, &cell, value);
    return g_bytes_new(&cell, element_size(parameter->type));
}

static GBytes *supply_bytes(void *data, const Parameter *parameter, const NamedArray *array,
                            Bounds allowed G_GNUC_UNUSED, Names *sizes G_GNUC_UNUSED,
                            GError **error)
{
    GBytes *bytes = parameter->is_text_length ? argument_of_value(parameter, count_left(data))
                                              : take(data, count_bytes(array));
    if (!bytes)
        fail(error, "the input ends within `%s`", parameter->name);
    return bytes;
}

GPtrArray *arguments_from_input(const Signature *signature, GBytes *input, GError **error)
{
    return arguments_gather(signature, supply_bytes, &(Cursor){input, 0}, error);
}

static void append_values(GString *bytes, const NamedArray *array)
{
    g_string_append_len(bytes, g_bytes_get_data(array->bytes, NULL), (gssize)count_bytes(array));
}

GBytes *arguments_to_input(const Signature *signature, const GPtrArray *arguments)
{
    GString *input = g_string_new(NULL);
    for (int are_arrays = 0; are_arrays <= 1; are_arrays++)
        for (unsigned i = 0; i < signature->count; i++) {
            const Parameter *parameter = &signature->parameters[i];
            if ((parameter->rank > 0) == are_arrays && parameter->is_input &&
                !parameter->is_text_length)
                append_values(input, arguments->pdata[i]);
        }
    return g_string_free_to_bytes(input);
}

size_t arguments_answer_size(const Signature *signature, const GPtrArray *arguments)
{
    size_t size = 0;
    for (unsigned i = 0; i < signature->count; i++)
        if (signature->parameters[i].is_output)
            size +=
                signature->parameters[i].rank * sizeof(uint64_t) + count_bytes(arguments->pdata[i]);
    return size;
}

GPtrArray *answer_split(const Signature *signature, GBytes *answer)
{
    g_autoptr(GPtrArray) outputs = arrays_new();
    Cursor cursor = {answer, 0};
    for (const Parameter *parameter = signature->parameters; parameter->name; parameter++) {
        if (!parameter->is_output)
            continue;
        NamedArray array = outline(signature, parameter);
        g_autoptr(GBytes) shape = take(&cursor, array.rank * sizeof *array.shape);
        if (!shape)
            return NULL;
        memcpy(array.shape, g_bytes_get_data(shape, NULL), g_bytes_get_size(shape));
        g_autoptr(GBytes) values = array.bytes =
            is_within_limit(&array) ? take(&cursor, count_bytes(&array)) : NULL;
        if (!values)
            return NULL;
        g_ptr_array_add(outputs, array_copy(&array));
    }
    return g_steal_pointer(&outputs);
}

GBytes *answer_join(const GPtrArray *outputs)
{
    GString *answer = g_string_new(NULL);
    for (unsigned i = 0; i < outputs->len; i++) {
        const NamedArray *array = outputs->pdata[i];
        g_string_append_len(answer, (const char *)array->shape,
                            (gssize)(array->rank * sizeof *array->shape));
        append_values(answer, array);
    }
    return g_string_free_to_bytes(answer);
}
