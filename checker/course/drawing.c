#include "checker/course/drawing.h"

#include "checker/trace/digest.h"

#include <math.h>
#include <stdlib.h>

enum {
    REAL_DIGITS = 3,     // That a floating-point value has beyond the first of its range's width.
    FIRST_READABLE = 2,  // A zero hides a product, and a one a factor.
    FEWEST_READABLE = 8, // Kinds of value.
    MOST_DISTINCT = 98,  // Readable values. A longer array has single digits, for the sake of sums.
};

static int ascending(const void *left, const void *right)
{
    return (*(const int64_t *)left > *(const int64_t *)right) -
           (*(const int64_t *)left < *(const int64_t *)right);
}

// Distinct values are ascending ones that have been moved apart, and then shuffled.
static bool draw_steps(int64_t *steps, int64_t count, Interval interval, ValuePattern pattern,
                       uint64_t *state)
{
    int64_t spare = pattern == PATTERN_DISTINCT ? count - 1 : 0;
    if ((long double)interval.high - interval.low < spare)
        return false;
    for (int64_t i = 0; i < count; i++)
        steps[i] = interval_draw((Interval){interval.low, interval.high - spare}, state);
    if (pattern != PATTERN_RANDOM)
        qsort(steps, (size_t)count, sizeof *steps, ascending);
    for (int64_t i = 0; pattern == PATTERN_DISTINCT && i < count; i++) {
        int64_t other = interval_draw((Interval){0, i}, state);
        int64_t own = steps[i] + i;
        steps[i] = steps[other];
        steps[other] = own;
    }
    if (pattern == PATTERN_OFFSETS) {
        steps[count - 1] = interval.high;
        steps[0] = interval.low;
    }
    return true;
}

// Floating-point values are whole numbers of some power of ten, so that they are short as text.
static long double choose_scale(const Parameter *parameter, Bounds bounds, uint64_t count)
{
    if (!element_is_real(parameter->type) || bounds.low == bounds.high)
        return 1;
    long double digits = parameter->pattern == PATTERN_DISTINCT ? ceill(log10l(count)) + 1 : 0;
    long double width = MAX(bounds.high - bounds.low, fabsl(bounds.low) * 1e-9L);
    return powl(10, MAX(digits, REAL_DIGITS) - floorl(log10l(width)));
}

static GBytes *draw_values(const NamedArray *array, Bounds bounds, long double scale,
                           ValuePattern pattern, uint64_t *state, GError **error)
{
    uint64_t count = array_length(array);
    unsigned size = element_size(array->type);
    g_autofree int64_t *steps = g_new(int64_t, count);
    Interval interval = {llroundl(bounds.low * scale), llroundl(bounds.high * scale)};
    if (!draw_steps(steps, (int64_t)count, interval, pattern, state)) {
        fail(error,
             "the range of `%s` has fewer than the %" G_GUINT64_FORMAT
             " distinct values that it needs",
             array->name, count);
        return NULL;
    }
    uint8_t *cells = g_malloc(count * size);
    for (uint64_t i = 0; i < count; i++) {
        long double value = steps[i] / scale;
        element_write(array->type, cells + i * size, CLAMP(value, bounds.low, bounds.high));
    }
    return g_bytes_new_take(cells, count * size);
}

static GBytes *draw_any(const Parameter *parameter, const NamedArray *array, Bounds bounds,
                        uint64_t *state, GError **error)
{
    return draw_values(array, bounds, choose_scale(parameter, bounds, array_length(array)),
                       parameter->pattern, state, error);
}

typedef struct {
    Reader *reader;
    Node *with;
    unsigned round;
    uint64_t state;
} Request;

static GBytes *supply_requested(void *data, const Parameter *parameter, const NamedArray *array,
                                Bounds allowed, Names *sizes, GError **error)
{
    Request *request = data;
    Reader *reader = request->reader;
    Node *node = reader_take_turn(reader, reader_find(reader, request->with, parameter->name),
                                  request->round);
    Bounds bounds = allowed;
    g_autoptr(GError) mistake = NULL;
    g_autofree char *range = bounds_describe(allowed, parameter->type);
    if (node && !parameter_evaluate(parameter, reader_text(reader, node), sizes, &bounds, &mistake))
        reader_fail(reader, node, "%s", mistake->message);
    else if (bounds.low < allowed.low || bounds.high > allowed.high)
        reader_fail(reader, node, "the function's `%s` has values %s", parameter->name, range);
    else if (node && parameter->pattern == PATTERN_OFFSETS)
        reader_fail(reader, node, "offsets always run all the way %s", range);
    return draw_any(parameter, array, reader_is_sound(reader) ? bounds : allowed, &request->state,
                    error);
}

GPtrArray *drawing_for_case(Reader *reader, const Signature *signature, Node *test, uint32_t seed,
                            unsigned round)
{
    Request request = {reader, reader_find(reader, test, "with"), round,
                       digest_add(seed, (uint64_t)round << 32)};
    const char *inputs[MAX_PARAMETERS + 1] = {0};
    unsigned count = 0;
    for (const Parameter *parameter = signature->parameters; parameter->name; parameter++)
        if (parameter->is_input)
            inputs[count++] = parameter->name;
    reader_expect_keys(reader, request.with, inputs);
    if (!reader_is_sound(reader))
        return NULL;
    g_autoptr(GError) error = NULL;
    GPtrArray *arguments = arguments_gather(signature, supply_requested, &request, &error);
    if (!arguments)
        reader_fail(reader, request.with ? request.with : test, "%s", error->message);
    return arguments;
}

Sizes sizes_of_arguments(const Signature *signature, const GPtrArray *arguments)
{
    Sizes sizes = {0};
    for (unsigned i = 0; i < signature->count; i++)
        if (parameter_is_size(&signature->parameters[i]))
            sizes.of[i] = (int64_t)array_read(arguments->pdata[i], 0);
    return sizes;
}

static bool is_only_array(const Signature *signature, const Parameter *input)
{
    for (const Parameter *other = signature->parameters; other->name; other++)
        if (other != input && other->is_input && other->rank > 0)
            return false;
    return true;
}

// Small whole numbers, or letters, which all differ if there are few of them. They lie far apart,
// so that rounding hides no mistake, unless there is another array to multiply them by.
static GBytes *draw_readable(const Signature *signature, const Parameter *parameter,
                             const NamedArray *array, Bounds allowed, uint64_t *state,
                             GError **error)
{
    uint64_t count = array_length(array);
    if (parameter->is_text)
        return draw_values(array, (Bounds){'a', 'z'}, 1, PATTERN_RANDOM, state, error);
    bool is_distinct = parameter->pattern == PATTERN_DISTINCT || count <= MOST_DISTINCT;
    long double width = MAX(is_distinct ? count : 0, FEWEST_READABLE) - 1;
    if (is_distinct && is_only_array(signature, parameter) &&
        allowed.high - allowed.low >= MOST_DISTINCT)
        width = MAX(width, MOST_DISTINCT - 1);
    long double low = MAX(MIN(FIRST_READABLE, floorl(allowed.high) - width), ceill(allowed.low));
    if (parameter->pattern == PATTERN_OFFSETS || low + FEWEST_READABLE - 1 > allowed.high)
        return draw_any(parameter, array, allowed, state, error);
    bool may_differ = is_distinct && low + width <= allowed.high;
    return draw_values(array, (Bounds){low, MIN(low + width, allowed.high)}, 1,
                       may_differ && parameter->pattern == PATTERN_RANDOM ? PATTERN_DISTINCT
                                                                          : parameter->pattern,
                       state, error);
}

// The corner of `original` that starts at its first element, repeated if need be. NULL if the
// lesson does not allow that.
static GBytes *crop(const Parameter *parameter, const NamedArray *original, const NamedArray *array,
                    Bounds allowed)
{
    if (parameter->pattern != PATTERN_RANDOM || array_length(original) == 0)
        return NULL;
    unsigned size = element_size(array->type);
    g_autofree uint8_t *cells = g_malloc(array_length(array) * size);
    for (uint64_t i = 0; i < array_length(array); i++) {
        uint64_t coordinates[MAX_RANK];
        uint64_t index = 0;
        array_coordinates(array, i, coordinates);
        for (unsigned axis = 0; axis < array->rank; axis++)
            index = index * original->shape[axis] + coordinates[axis] % original->shape[axis];
        long double value = array_read(original, index);
        if (value < allowed.low || value > allowed.high)
            return NULL;
        element_write(array->type, cells + i * size, value);
    }
    return g_bytes_new_take(g_steal_pointer(&cells), array_length(array) * size);
}

typedef struct {
    const Signature *signature;
    Sizes sizes;
    const GPtrArray *original;
} Resizing;

static GBytes *supply_resized(void *data, const Parameter *parameter, const NamedArray *array,
                              Bounds allowed, Names *sizes G_GNUC_UNUSED, GError **error)
{
    const Resizing *resizing = data;
    size_t index = (size_t)(parameter - resizing->signature->parameters);
    uint64_t state = digest_add(0, index + 1);
    if (parameter_is_size(parameter))
        return argument_of_value(parameter,
                                 CLAMP(resizing->sizes.of[index], allowed.low, allowed.high));
    if (!resizing->original)
        return draw_readable(resizing->signature, parameter, array, allowed, &state, error);
    GBytes *corner = crop(parameter, resizing->original->pdata[index], array, allowed);
    return corner ? corner : draw_any(parameter, array, allowed, &state, error);
}

GPtrArray *drawing_for_sizes(const Signature *signature, Sizes sizes, const GPtrArray *original)
{
    return arguments_gather(signature, supply_resized, &(Resizing){signature, sizes, original},
                            NULL);
}
