#include "checker/grade/patterns.h"

#define NUMBER "%" G_GUINT64_FORMAT

// A period needs this many turns, unless it is long and a power of two, as warps and blocks are.
enum { LEAST_TURNS = 3, LONG_PERIOD = 16, LEAST_SIDE = 3 };

// Positions along one axis.
typedef struct {
    const uint8_t *is_in;
    uint64_t length;
    const char *noun;
} Line;

// How many positions in a row, from one on, are all in or all out.
static uint64_t measure_run(Line line, uint64_t from)
{
    uint64_t end = from;
    while (end < line.length && !line.is_in[end] == !line.is_in[from])
        end++;
    return end - from;
}

static char *say_end(const char *end, uint64_t count, const char *noun)
{
    return count == 1 ? g_strdup_printf("the %s %s", end, noun)
                      : g_strdup_printf("the %s " NUMBER " %ss", end, count, noun);
}

static char *say_both_ends(uint64_t first, uint64_t last, const char *noun)
{
    g_autofree char *tail = say_end("last", last, noun);
    g_autofree char *head = say_end("first", first, noun);
    return first == 1 && last == 1 ? g_strdup_printf("the first and the last %s", noun)
                                   : g_strdup_printf("%s and %s", head, tail);
}

static char *say_middle(Line line, uint64_t first, uint64_t count)
{
    uint64_t after = line.length - first - count;
    g_autofree char *ends = say_both_ends(first, after, line.noun);
    return count == 1       ? g_strdup_printf("%s " NUMBER, line.noun, first)
           : first == after ? g_strdup_printf("all but %s", ends)
                            : g_strdup_printf("%ss " NUMBER " %s " NUMBER, line.noun, first,
                                              count == 2 ? "and" : "to", first + count - 1);
}

// For at most three runs. Within a period, positions are best counted from its ends.
static char *describe_runs(Line line, bool is_period)
{
    uint64_t first = measure_run(line, 0);
    uint64_t second = measure_run(line, first);
    uint64_t third = measure_run(line, first + second);
    if (second == 0 || first + second + third < line.length)
        return NULL;
    if (third > 0)
        return line.is_in[0] ? say_both_ends(first, third, line.noun)
                             : say_middle(line, first, second);
    uint64_t in = line.is_in[0] ? first : second;
    uint64_t out = line.length - in;
    if (in > 1 && (out == 1 || (is_period && out < in))) {
        g_autofree char *spared = say_end(line.is_in[0] ? "last" : "first", out, line.noun);
        return g_strdup_printf("all but %s", spared);
    }
    return line.is_in[0] || in == 1 || is_period
               ? say_end(line.is_in[0] ? "first" : "last", in, line.noun)
               : g_strdup_printf("everything from %s " NUMBER " on", line.noun, first);
}

// The least, by the Knuth-Morris-Pratt table of borders.
static uint64_t find_period(Line line)
{
    g_autofree uint32_t *borders = g_new0(uint32_t, line.length);
    for (uint64_t i = 1; i < line.length; i++) {
        uint32_t border = borders[i - 1];
        while (border > 0 && line.is_in[i] != line.is_in[border])
            border = borders[border - 1];
        borders[i] = border + (line.is_in[i] == line.is_in[border]);
    }
    return line.length - borders[line.length - 1];
}

static char *describe_line(Line line)
{
    char *runs = describe_runs(line, false);
    uint64_t period = runs ? 0 : find_period(line);
    bool is_natural = period >= LONG_PERIOD && (period & (period - 1)) == 0;
    if (period < 2 || line.length < period * (is_natural ? 2 : LEAST_TURNS))
        return runs;
    if (period == 2)
        return g_strdup_printf("every second %s, from %s %d on", line.noun, line.noun,
                               !line.is_in[0]);
    g_autofree char *part = describe_runs((Line){line.is_in, period, line.noun}, true);
    return part ? g_strdup_printf("%s of every " NUMBER, part, period) : NULL;
}

// The positions along each axis at which some element is on one side of the mask.
typedef struct {
    Line lines[MAX_RANK];
    bool is_box; // Every element at such positions is on that side.
} Shadow;

static Shadow cast_shadow(const NamedArray *array, const uint8_t *mask, bool side, GPtrArray *owner)
{
    static const char *const nouns[MAX_RANK] = {"plane", "row", "column"};
    uint8_t *axes[MAX_RANK];
    Shadow shadow = {0};
    for (unsigned axis = 0; axis < array->rank; axis++) {
        g_ptr_array_add(owner, axes[axis] = g_malloc0(array->shape[axis]));
        shadow.lines[axis] =
            (Line){axes[axis], array->shape[axis], nouns[MAX_RANK - array->rank + axis]};
    }
    uint64_t count = 0;
    for (uint64_t i = 0, length = array_length(array); i < length; i++) {
        uint64_t at[MAX_RANK];
        if (!mask[i] == side)
            continue;
        count++;
        array_coordinates(array, i, at);
        for (unsigned axis = 0; axis < array->rank; axis++)
            axes[axis][at[axis]] = true;
    }
    uint64_t volume = 1;
    for (unsigned axis = 0; axis < array->rank; axis++) {
        uint64_t positions = 0;
        for (uint64_t i = 0; i < array->shape[axis]; i++)
            positions += axes[axis][i];
        volume *= positions;
    }
    shadow.is_box = count == volume;
    return shadow;
}

// The width of the margin that a box leaves on every side, or zero.
static uint64_t measure_border(const Shadow *shadow, unsigned rank)
{
    uint64_t width = measure_run(shadow->lines[0], 0);
    for (const Line *line = shadow->lines; line < shadow->lines + rank; line++)
        if (line->is_in[0] || measure_run(*line, 0) != width ||
            2 * width + measure_run(*line, width) != line->length ||
            measure_run(*line, line->length - width) != width || line->is_in[line->length - 1])
            return 0;
    return width;
}

// The mask is the box itself, where its axes cross; or else all that lies outside it.
static char *describe_box(const Shadow *shadow, unsigned rank, bool is_inside)
{
    uint64_t border = shadow->is_box ? measure_border(shadow, rank) : 0;
    const char *but = is_inside ? "all but " : "";
    if (border > 0)
        return border == 1 ? g_strdup_printf("%sthe border", but)
                           : g_strdup_printf("%sthe border, " NUMBER " wide", but, border);
    g_autoptr(GString) text = g_string_new(NULL);
    for (unsigned axis = rank; shadow->is_box && axis-- > 0;) {
        Line line = shadow->lines[axis];
        if (measure_run(line, 0) == line.length)
            continue;
        g_autofree uint8_t *chosen = g_malloc(line.length);
        for (uint64_t i = 0; i < line.length; i++)
            chosen[i] = line.is_in[i] == is_inside;
        g_autofree char *part = describe_line((Line){chosen, line.length, line.noun});
        if (!part)
            return NULL;
        g_string_append_printf(text, "%s%s",
                               !text->len  ? ""
                               : is_inside ? ", in "
                                           : ", and ",
                               part);
    }
    return text->len > 0 ? g_strdup(text->str) : NULL;
}

static char *describe_diagonal(const NamedArray *array, const uint8_t *mask)
{
    // By which of the parts below the diagonal, on it and above it are in.
    static const char *const names[] = {NULL,
                                        "everything below the diagonal",
                                        "the diagonal",
                                        "the diagonal and everything below it",
                                        "everything above the diagonal",
                                        "all but the diagonal",
                                        "the diagonal and everything above it",
                                        NULL};
    uint64_t side = array->shape[0];
    if (array->rank != 2 || array->shape[1] != side || side < LEAST_SIDE)
        return NULL;
    unsigned parts = mask[side] + 2 * mask[0] + 4 * mask[1];
    for (uint64_t i = 0; i < side * side; i++)
        if (mask[i] != (parts >> ((i % side >= i / side) + (i % side > i / side)) & 1))
            return NULL;
    return g_strdup(names[parts]);
}

// Of the two ways to say it by axes, the shorter.
static char *describe_by_axes(const NamedArray *array, const uint8_t *mask)
{
    g_autoptr(GPtrArray) owner = g_ptr_array_new_with_free_func(g_free);
    Shadow in = cast_shadow(array, mask, true, owner);
    Shadow out = cast_shadow(array, mask, false, owner);
    g_autofree char *inside = describe_box(&in, array->rank, true);
    g_autofree char *outside = describe_box(&out, array->rank, false);
    return !inside && !outside ? describe_diagonal(array, mask)
           : inside && (!outside || strlen(inside) <= strlen(outside)) ? g_steal_pointer(&inside)
                                                                       : g_steal_pointer(&outside);
}

char *pattern_of_places(const NamedArray *array, const uint8_t *mask, uint64_t *start)
{
    Line line = {mask, array_length(array), "element"};
    uint64_t first = measure_run(line, 0);
    uint64_t second = measure_run(line, first);
    bool is_last = first + second == line.length;
    *start = !mask[0] && is_last ? first : 0;
    // One element makes no pattern, unless it is at an end.
    bool is_alone = mask[0]
                        ? first == 1 && is_last
                        : second == 1 && first + 1 + measure_run(line, first + 1) == line.length;
    if (is_alone && !is_last)
        return NULL;
    char *by_axes = array->rank > 1 && !is_alone ? describe_by_axes(array, mask) : NULL;
    if (by_axes)
        *start = 0;
    g_autofree char *flat = by_axes ? NULL : describe_line(line);
    return by_axes                                ? by_axes
           : flat && array->rank > 1 && !is_alone ? g_strdup_printf("%s, counted row by row", flat)
                                                  : g_steal_pointer(&flat);
}

const char *pattern_of_writers(const Download *download, const uint8_t *mask)
{
    static const struct {
        uint8_t flag;
        const char *with;
        const char *without;
    } groups[] = {
        {ORIGIN_FIRST_BLOCK, "the first block", "every block but the first"},
        {ORIGIN_LAST_BLOCK, "the last block", "every block but the last"},
        {ORIGIN_FIRST_THREAD, "the first thread of each block",
         "all but the first thread of each block"},
        {ORIGIN_LAST_THREAD, "the last thread of each block",
         "all but the last thread of each block"},
        {ORIGIN_FIRST_THREAD | ORIGIN_LAST_THREAD, "the first and the last thread of each block",
         "all but the first and the last thread of each block"},
        {ORIGIN_FIRST_WARP, "the first warp of each block", "all but the first warp of each block"},
    };
    const uint8_t *origins = g_bytes_get_data(download->origins, NULL);
    uint64_t length = g_bytes_get_size(download->origins);
    bool has_blocks = download->grid_threads > download->block_threads;
    for (size_t group = 0; has_blocks && group < G_N_ELEMENTS(groups); group++) {
        uint64_t counts[2][2] = {0}; // By whether it is in the mask, and whether in the group.
        for (uint64_t i = 0; i < length; i++) {
            if (origins[i] & ORIGIN_HAS_WRITER)
                counts[mask[i] != 0][(origins[i] & groups[group].flag) != 0]++;
            else if (mask[i] || origins[i] & ORIGIN_IS_COMPUTED)
                return NULL;
        }
        for (int side = 0; side < 2; side++)
            if (counts[1][side] > 1 && counts[0][!side] > 0 && !counts[1][!side] &&
                !counts[0][side])
                return side ? groups[group].with : groups[group].without;
    }
    return NULL;
}
