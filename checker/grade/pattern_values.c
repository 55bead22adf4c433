#include "checker/grade/patterns.h"

#include <float.h>
#include <math.h>

// A rule must explain this many wrong elements whose right values differ; a mere tendency, more.
enum { LEAST_WITNESSES = 3, LEAST_FOR_TENDENCY = 8, MAX_SHIFT = 32, MAX_SORTED = 1 << 18 };

// The wrong elements, one by one.
#define EACH_WRONG(index, mismatch)                                                     \
    for (uint64_t index = find_wrong(mismatch, 0), length_of_all = count_all(mismatch); \
         (index) < length_of_all; (index) = find_wrong(mismatch, (index) + 1))

static uint64_t count_all(const Mismatch *mismatch)
{
    return g_bytes_get_size(mismatch->mask);
}

static uint64_t find_wrong(const Mismatch *mismatch, uint64_t from)
{
    size_t length = 0;
    const uint8_t *mask = g_bytes_get_data(mismatch->mask, &length);
    const uint8_t *found = memchr(mask + from, ELEMENT_IS_WRONG, length - from);
    return found ? (uint64_t)(found - mask) : length;
}

// Counts the different values that it is shown, up to what a rule needs.
typedef struct {
    long double values[LEAST_WITNESSES];
    unsigned count;
} Witnesses;

static void witness(Witnesses *witnesses, long double value)
{
    for (unsigned i = 0; i < witnesses->count; i++)
        if (element_agrees(value, witnesses->values[i], 0))
            return;
    if (witnesses->count < LEAST_WITNESSES)
        witnesses->values[witnesses->count++] = value;
}

static unsigned count_witnesses(const Mismatch *mismatch)
{
    Witnesses witnesses = {0};
    EACH_WRONG(i, mismatch)
    witness(&witnesses, array_read(mismatch->expected, i));
    return witnesses.count;
}

// Whether an element has a value, but for rounding. If it is wrong, that value must also be far
// nearer than the right one, which a tolerance alone would not make sure of.
static bool explains(const Mismatch *mismatch, uint64_t index, long double value)
{
    enum { NEARER = 100, ROUNDINGS = 4 };
    ElementType type = mismatch->actual->type;
    long double actual = array_read(mismatch->actual, index);
    long double expected = array_read(mismatch->expected, index);
    double epsilon = type == ELEMENT_FLOAT ? FLT_EPSILON : type == ELEMENT_DOUBLE ? DBL_EPSILON : 0;
    return element_agrees(actual, value, MAX(mismatch->tolerance, ROUNDINGS * epsilon)) &&
           (element_agrees(actual, expected, mismatch->tolerance) || !isfinite(actual) ||
            fabsl(actual - value) * NEARER <= fabsl(actual - expected));
}

// An array as lines along one axis. The elements of a line are `stride` apart.
typedef struct {
    uint64_t length;
    uint64_t stride;
    int64_t shift;
} Axis;

// Gives the index whose right value an element would have, or -1 if it could have any.
typedef int64_t Move(Axis axis, uint64_t index);

static int64_t move_back_to_front(Axis axis, uint64_t index)
{
    uint64_t at = index / axis.stride % axis.length;
    return (int64_t)(index + (axis.length - 1 - 2 * at) * axis.stride);
}

static int64_t move_along(Axis axis, uint64_t index)
{
    uint64_t from = index / axis.stride % axis.length - (uint64_t)axis.shift;
    return from < axis.length ? (int64_t)index - axis.shift * (int64_t)axis.stride : -1;
}

static int64_t move_across(Axis rows, uint64_t index)
{
    return (int64_t)(index % rows.length * rows.stride + index / rows.length);
}

// It starts at a wrong element, where a rule that does not hold soon fails.
static bool is_moved(const Mismatch *mismatch, Move *move, Axis axis)
{
    const uint8_t *mask = g_bytes_get_data(mismatch->mask, NULL);
    uint64_t length = count_all(mismatch);
    Witnesses witnesses = {0};
    for (uint64_t i = 0, first = find_wrong(mismatch, 0); i < length; i++) {
        uint64_t index = (first + i) % length;
        int64_t from = move(axis, index);
        long double value = from < 0 ? 0 : array_read(mismatch->expected, (uint64_t)from);
        if (from >= 0 && !explains(mismatch, index, value))
            return false;
        if (from >= 0 && mask[index])
            witness(&witnesses, value);
    }
    return witnesses.count == LEAST_WITNESSES;
}

static bool is_transposed(const Mismatch *mismatch)
{
    const NamedArray *array = mismatch->actual;
    uint64_t length = count_all(mismatch);
    uint64_t rows = array->rank == 2 ? array->shape[0] : (uint64_t)sqrt((double)length);
    uint64_t columns = array->rank == 2 ? array->shape[1] : rows;
    return array->rank <= 2 && rows * columns == length &&
           (is_moved(mismatch, move_across, (Axis){.length = rows, .stride = columns}) ||
            is_moved(mismatch, move_across, (Axis){.length = columns, .stride = rows}));
}

// The whole array as one line comes first, and then its axes from the innermost.
static const struct {
    const char *reversed;
    const char *noun;
    const char *forwards;
    const char *backwards;
} directions[] = {
    {"the array is reversed", "element", "towards the end", "towards the start"},
    {"each row is reversed", "column", "to the right", "to the left"},
    {"the rows are in reverse order", "row", "down", "up"},
    {"the planes are in reverse order", "plane", "towards the end", "towards the start"}};

static Axis find_axis(const NamedArray *array, unsigned direction)
{
    Axis axis = {.length = array_length(array), .stride = 1};
    for (unsigned i = 1; i <= direction; i++) {
        axis.stride *= i > 1 ? axis.length : 1;
        axis.length = array->shape[array->rank - i];
    }
    return axis;
}

static unsigned count_directions(const NamedArray *array)
{
    return array->rank > 1 ? array->rank + 1 : 1;
}

char *pattern_of_order(const Mismatch *mismatch)
{
    if (is_transposed(mismatch))
        return g_strdup("the array is transposed");
    for (unsigned i = 0; i < count_directions(mismatch->actual); i++)
        if (is_moved(mismatch, move_back_to_front, find_axis(mismatch->actual, i)))
            return g_strdup(directions[i].reversed);
    return NULL;
}

static char *describe_shift(const Mismatch *mismatch)
{
    unsigned count = count_directions(mismatch->actual);
    for (int distance = 1; distance <= MAX_SHIFT; distance++) {
        for (unsigned turn = 0; turn < 2 * count; turn++) {
            unsigned i = (turn / 2 + 1) % count; // An axis says more than the whole.
            Axis axis = find_axis(mismatch->actual, i);
            axis.shift = turn % 2 ? -distance : distance;
            g_autofree char *number = g_strdup_printf("%d", distance);
            if (2 * (uint64_t)distance <= axis.length && is_moved(mismatch, move_along, axis))
                return g_strdup_printf("the values are shifted by %s %s%s %s",
                                       distance == 1 ? "one" : number, directions[i].noun,
                                       distance == 1 ? "" : "s",
                                       turn % 2 ? directions[i].backwards : directions[i].forwards);
        }
    }
    return NULL;
}

// Whether each wrong element is (right value) * times / over + offset.
static bool is_linear(const Mismatch *mismatch, long double times, long double over,
                      long double offset)
{
    EACH_WRONG(i, mismatch)
    if (!explains(mismatch, i, array_read(mismatch->expected, i) * times / over + offset))
        return false;
    return isfinite(times) && isfinite(offset);
}

static char *describe_factor(long double factor)
{
    enum { DIGITS = 6 };
    g_autofree char *times = g_strdup_printf("%.*Lg", DIGITS, factor);
    g_autofree char *part = g_strdup_printf("%.*Lg", DIGITS, 1 / factor);
    if (g_str_equal(times, "1"))
        return NULL;
    return g_str_equal(times, "-1")  ? g_strdup("each has the wrong sign")
           : g_str_equal(times, "2") ? g_strdup("each is twice its right value")
           : g_str_equal(part, "2")  ? g_strdup("each is half its right value")
           : strlen(part) < strlen(times)
               ? g_strdup_printf("each is its right value divided by %s", part)
               : g_strdup_printf("each is %s times its right value", times);
}

// An offset shows best beside the smallest value, and a factor in the largest.
static char *describe_linear(const Mismatch *mismatch)
{
    const NamedArray *expected = mismatch->expected;
    uint64_t least = find_wrong(mismatch, 0);
    uint64_t most = least;
    EACH_WRONG(i, mismatch)
    {
        least = fabsl(array_read(expected, i)) < fabsl(array_read(expected, least)) ? i : least;
        most = fabsl(array_read(expected, i)) > fabsl(array_read(expected, most)) ? i : most;
    }
    long double offset = array_read(mismatch->actual, least) - array_read(expected, least);
    long double times = array_read(mismatch->actual, most);
    if (is_linear(mismatch, 1, 1, offset))
        return g_strdup_printf(element_is_real(expected->type) ? "each is %.5Lg too %s"
                                                               : "each is %.0Lf too %s",
                               fabsl(offset), offset > 0 ? "large" : "small");
    return times != 0 && is_linear(mismatch, times, array_read(expected, most), 0)
               ? describe_factor(times / array_read(expected, most))
               : NULL;
}

static char *describe_constant(const Mismatch *mismatch)
{
    uint64_t first = find_wrong(mismatch, 0);
    long double value = array_read(mismatch->actual, first);
    uint64_t count = 0;
    EACH_WRONG(i, mismatch)
    {
        if (!element_agrees(array_read(mismatch->actual, i), value, 0))
            return NULL;
        count++;
    }
    g_autofree char *text = value == 0 ? g_strdup("zero") : array_format(mismatch->actual, first);
    return count >= (value == 0 ? 2 : LEAST_WITNESSES) ? g_strdup_printf("they are all %s", text)
                                                       : NULL;
}

static bool equals_array(const Mismatch *mismatch, const NamedArray *other)
{
    Witnesses witnesses = {0};
    if (!other->bytes || array_length(other) != count_all(mismatch))
        return false;
    EACH_WRONG(i, mismatch)
    {
        if (array_read(mismatch->actual, i) != array_read(other, i))
            return false;
        witness(&witnesses, array_read(other, i));
    }
    return witnesses.count == LEAST_WITNESSES;
}

static bool is_truncated(const Mismatch *mismatch)
{
    EACH_WRONG(i, mismatch)
    if (array_read(mismatch->actual, i) != truncl(array_read(mismatch->expected, i)))
        return false;
    return true;
}

static int compare_values(const void *left, const void *right)
{
    long double a = *(const long double *)left;
    long double b = *(const long double *)right;
    return (a > b) - (a < b);
}

static bool is_shuffled(const Mismatch *mismatch)
{
    g_autoptr(GArray) actual = g_array_new(FALSE, FALSE, sizeof(long double));
    g_autoptr(GArray) expected = g_array_new(FALSE, FALSE, sizeof(long double));
    EACH_WRONG(i, mismatch)
    {
        long double values[] = {array_read(mismatch->actual, i), array_read(mismatch->expected, i)};
        if (isnan(values[0]) || isnan(values[1]) || actual->len == MAX_SORTED)
            return false;
        g_array_append_val(actual, values[0]);
        g_array_append_val(expected, values[1]);
    }
    g_array_sort(actual, compare_values);
    g_array_sort(expected, compare_values);
    for (unsigned i = 0; i < actual->len; i++)
        if (g_array_index(actual, long double, i) != g_array_index(expected, long double, i))
            return false;
    return true;
}

char *pattern_of_values(const Mismatch *mismatch)
{
    char *text = describe_constant(mismatch);
    if (text || count_witnesses(mismatch) < LEAST_WITNESSES)
        return text;
    for (unsigned i = 0; mismatch->inputs && i < mismatch->inputs->len; i++) {
        const NamedArray *input = mismatch->inputs->pdata[i];
        if (equals_array(mismatch, input))
            return g_strdup_printf("each is just what `%s` has there at the start", input->name);
    }
    if ((text = describe_linear(mismatch)) || (text = describe_shift(mismatch)))
        return text;
    return is_truncated(mismatch)  ? g_strdup("each has lost its fraction")
           : is_shuffled(mismatch) ? g_strdup("they hold the right values in another order")
                                   : NULL;
}

char *pattern_of_tendency(const Mismatch *mismatch)
{
    enum { CLOSE = 1000 };
    uint64_t count = 0;
    uint64_t close = 0;
    uint64_t small = 0;
    uint64_t large = 0;
    EACH_WRONG(i, mismatch)
    {
        long double expected = array_read(mismatch->expected, i);
        long double error = array_read(mismatch->actual, i) - expected;
        count++;
        close += fabsl(error) * CLOSE < fabsl(expected);
        small += error < 0;
        large += error > 0;
    }
    if (count < LEAST_FOR_TENDENCY)
        return NULL;
    if (close == count && element_is_real(mismatch->actual->type))
        return g_strdup_printf("each is off by less than one part in %d", CLOSE);
    return small == count   ? g_strdup("each is too small")
           : large == count ? g_strdup("each is too large")
                            : NULL;
}
