// The map of an array's wrong elements, in few enough marks for a small terminal.
#include "checker/grade/patterns.h"
#include "checker/report/marks.h"

// For each rank, the most marks along the planes, the rows and the columns.
static const uint64_t limits[MAX_RANK + 1][MAX_RANK] = {
    {1, 1, 1}, {1, 1, 256}, {1, 16, 64}, {4, 8, 32}};

enum { MAX_LISTED_SIDE = 8, MAX_LISTED_LENGTH = 16 };
enum { SEEN_RIGHT = 1, SEEN_WRONG = 2, SEEN_UNWRITTEN = 4 };

static char choose_mark(uint8_t seen)
{
    return seen == SEEN_RIGHT       ? MARK_RIGHT
           : seen == SEEN_UNWRITTEN ? MARK_UNWRITTEN
           : seen & SEEN_RIGHT      ? MARK_MIXED
                                    : MARK_WRONG;
}

// What nothing set is null. Given a mask, that is so only where any value would be right.
static json_t *list_values(const NamedArray *array, const Download *download, const uint8_t *mask)
{
    json_t *list = json_array();
    for (uint64_t i = 0; i < array_length(array); i++) {
        g_autofree char *text = array_format(array, i);
        bool is_unset = download && download_origin(download, i) & ORIGIN_IS_UNSET;
        json_array_append_new(list,
                              is_unset && (!mask || !mask[i]) ? json_null() : json_string(text));
    }
    return list;
}

static void add_values(json_t *map, const Mismatch *mismatch)
{
    const NamedArray *actual = mismatch->actual;
    if (actual->rank == 1
            ? actual->shape[0] > MAX_LISTED_LENGTH
            : actual->rank != 2 || MAX(actual->shape[0], actual->shape[1]) > MAX_LISTED_SIDE)
        return;
    json_object_set_new(map, "values", list_values(actual, mismatch->download, NULL));
    json_object_set_new(map, "expected",
                        list_values(mismatch->expected, mismatch->download,
                                    g_bytes_get_data(mismatch->mask, NULL)));
}

json_t *wrong_map_draw(const Mismatch *mismatch, const uint8_t *unwritten)
{
    const NamedArray *array = mismatch->actual;
    const uint8_t *mask = g_bytes_get_data(mismatch->mask, NULL);
    // Every array is taken to have three axes. A mark stands for a power of two along each, as
    // blocks and tiles do.
    NamedArray whole = {.rank = MAX_RANK, .shape = {1, 1, 1}};
    memcpy(whole.shape + MAX_RANK - array->rank, array->shape, array->rank * sizeof *array->shape);
    uint64_t scale[MAX_RANK] = {1, 1, 1};
    uint64_t size[MAX_RANK];
    json_t *scales = json_array();
    for (unsigned axis = 0; axis < MAX_RANK; axis++) {
        while ((size[axis] = (whole.shape[axis] - 1) / scale[axis] + 1) > limits[array->rank][axis])
            scale[axis] *= 2;
        if (axis >= MAX_RANK - array->rank)
            json_array_append_new(scales, json_integer((json_int_t)scale[axis]));
    }
    g_autofree uint8_t *cells = g_malloc0(size[0] * size[1] * size[2]);
    for (uint64_t i = 0, length = array_length(array); i < length; i++) {
        uint64_t at[MAX_RANK];
        array_coordinates(&whole, i, at);
        cells[(at[0] / scale[0] * size[1] + at[1] / scale[1]) * size[2] + at[2] / scale[2]] |=
            !mask[i]                    ? SEEN_RIGHT
            : unwritten && unwritten[i] ? SEEN_UNWRITTEN
                                        : SEEN_WRONG;
    }
    json_t *planes = json_array();
    for (uint64_t row = 0; row < size[0] * size[1]; row++) {
        char *marks = (char *)cells + row * size[2];
        for (uint64_t column = 0; column < size[2]; column++)
            marks[column] = choose_mark((uint8_t)marks[column]);
        if (row % size[1] == 0)
            json_array_append_new(planes, json_array());
        json_array_append_new(json_array_get(planes, row / size[1]), json_stringn(marks, size[2]));
    }
    json_t *map = json_pack("{s:o, s:o}", "scale", scales, "planes", planes);
    add_values(map, mismatch);
    return map;
}
