// The map of who wrote each element of a buffer in one launch. A buffer without rows is mapped as
// one long row.
#include "checker/diagnose/inspection.h"
#include "checker/diagnose/words.h"

enum { MAX_FLAT_CELLS = 384, MAX_COLUMNS = 70, MAX_ROWS = 64, MAX_CELLS = 2400 };

// A mark is a Cover, or one of these.
enum { MARK_PADDING = COVER_OUTSIDE + 1, MARK_NONE, MARKS };

static const struct {
    const char *name;
    int urgency;
} marks[MARKS] = {[COVER_MISSED] = {"missed", 2},   [COVER_ONCE] = {"once", 1},
                  [COVER_ATOMIC] = {"atomic", 1},   [COVER_TWICE] = {"twice", 4},
                  [COVER_OUTSIDE] = {"outside", 5}, [MARK_PADDING] = {"padding", 3},
                  [MARK_NONE] = {"none", 0}};

// The cells along one side. None straddles an edge: what lies before the buffer, its own, and what
// lies after are cut up separately.
typedef struct {
    int64_t edges[4];
    int64_t step;
} Axis;

typedef struct {
    Diagnosis *diagnosis;
    const Launch *launch;
    const Coverage *coverage;
    Shape shape;
    Axis across;
    Axis down;
} Map;

static int64_t divide_down(int64_t number, int64_t divisor)
{
    return (number - (number < 0 ? divisor - 1 : 0)) / divisor;
}

static const Element *element_at(const Map *map, int64_t index)
{
    static const Element untouched = {0};
    int64_t at = divide_down(index, (int64_t)(map->coverage->unit / map->shape.element_size));
    bool is_known = at >= -COVERAGE_MARGIN && at < (int64_t)map->coverage->count + COVERAGE_MARGIN;
    return is_known ? &map->coverage->elements[at] : &untouched;
}

static int mark_at(const Map *map, int64_t index)
{
    const Shape *shape = &map->shape;
    Cover cover = element_at(map, index)->cover;
    if (index < 0 || index >= (int64_t)shape->count)
        return cover == COVER_OUTSIDE ? COVER_OUTSIDE : MARK_NONE;
    if (shape->stride && (uint64_t)index % shape->stride >= shape->columns)
        return cover ? MARK_PADDING : MARK_NONE;
    return (int)cover;
}

static json_t *describe_writer(const Map *map, Writer writer)
{
    Actor actor = {.launch = (Launch *)map->launch, .block = writer.block, .thread = writer.thread};
    SourceLine at = place_line(map->diagnosis, writer.device_line);
    bool is_elsewhere = at.file && g_strcmp0(at.file, map->diagnosis->first_file) != 0;
    return json_pack("{s:i, s:s, s:i, s:o*}", "block", writer.block, "who", say_thread(&actor),
                     "line", at.line, "file", is_elsewhere ? json_text(at.file) : NULL);
}

static int64_t end_of_cell(const Axis *axis, int64_t first)
{
    int edge = 1;
    while (edge < 3 && axis->edges[edge] <= first)
        edge++;
    return MIN(first + axis->step, axis->edges[edge]);
}

static int64_t count_cells(const Axis *axis)
{
    int64_t count = 0;
    for (int edge = 0; edge < 3; edge++)
        count += (axis->edges[edge + 1] - axis->edges[edge] + axis->step - 1) / axis->step;
    return count;
}

// A cell that stands for several elements shows the one that most needs to be seen.
static json_t *describe_cell(const Map *map, int64_t top, int64_t left)
{
    int64_t stride = (int64_t)map->shape.stride;
    int64_t bottom = end_of_cell(&map->down, top);
    int64_t right = end_of_cell(&map->across, left);
    int64_t first = top * stride + left;
    int64_t chosen = first;
    int mark = mark_at(map, chosen);
    for (int64_t row = top; row < bottom; row++) {
        for (int64_t i = row * stride + left; i < row * stride + right; i++) {
            if (marks[mark_at(map, i)].urgency > marks[mark].urgency)
                mark = mark_at(map, chosen = i);
        }
    }
    const Element *element = element_at(map, chosen);
    bool is_touched = mark != COVER_MISSED && mark != MARK_NONE;
    bool has_second = element->first.block != element->second.block ||
                      element->first.thread != element->second.thread;
    return json_pack("{s:I, s:I, s:s, s:b, s:o*, s:o*}", "first", (json_int_t)first, "element",
                     (json_int_t)chosen, "cover", marks[mark].name, "read", element->is_read, "by",
                     is_touched ? describe_writer(map, element->first) : NULL, "also",
                     is_touched && has_second ? describe_writer(map, element->second) : NULL);
}

static void stretch(Axis *axis, int64_t position)
{
    axis->edges[0] = MIN(axis->edges[0], position);
    axis->edges[3] = MAX(axis->edges[3], position + 1);
}

static void fit(Axis *axis, int64_t limit)
{
    while ((axis->edges[3] - axis->edges[0]) / axis->step > limit)
        axis->step *= 2;
}

// Makes the map reach all that was touched, and returns the totals.
static json_t *lay_out(Map *map)
{
    int64_t count = (int64_t)map->shape.count;
    int64_t stride = (int64_t)map->shape.stride;
    int64_t columns = stride ? (int64_t)map->shape.columns : count;
    int64_t rows = stride ? (count + stride - 1) / stride : 1;
    int64_t margin = COVERAGE_MARGIN * (int64_t)(map->coverage->unit / map->shape.element_size);
    json_int_t totals[MARKS] = {0};
    map->across = (Axis){{0, 0, columns, columns}, 1};
    map->down = (Axis){{0, 0, rows, rows}, 1};
    for (int64_t i = -margin; i < count + margin; i++) {
        int mark = mark_at(map, i);
        int64_t row = stride ? divide_down(i, stride) : 0;
        totals[mark]++;
        if (mark == COVER_OUTSIDE || mark == MARK_PADDING) {
            stretch(&map->down, row);
            stretch(&map->across, i - row * stride);
        }
    }
    fit(&map->across, stride ? MAX_COLUMNS - 1 : MAX_FLAT_CELLS);
    fit(&map->down, MIN(MAX_ROWS, MAX_CELLS / MAX(count_cells(&map->across), 1)));
    json_t *sums = json_object();
    for (int mark = 0; mark < MARK_NONE; mark++)
        json_object_set_new(sums, marks[mark].name, json_integer(totals[mark]));
    return sums;
}

json_t *writers_describe(const Shapes *shapes, const Launch *launch, const Coverage *coverage)
{
    Map map = {shapes->diagnosis, launch, coverage,
               .shape = shapes_find(shapes, launch->site, coverage->allocation, coverage->unit)};
    json_t *totals = lay_out(&map);
    json_t *cells = json_array();
    for (int64_t top = map.down.edges[0]; top < map.down.edges[3];
         top = end_of_cell(&map.down, top))
        for (int64_t left = map.across.edges[0]; left < map.across.edges[3];
             left = end_of_cell(&map.across, left))
            json_array_append_new(cells, describe_cell(&map, top, left));
    json_t *buffer = shape_to_json(&map.shape);
    json_object_update_new(
        buffer,
        json_pack("{s:o, s:I, s:o, s:o}", "name",
                  json_text(say_allocation(map.diagnosis, launch->site, coverage->allocation)),
                  "cell_elements", (json_int_t)map.across.step, "totals", totals, "cells", cells));
    if (map.shape.stride)
        json_object_update_new(buffer,
                               json_pack("{s:I, s:I}", "cell_rows", (json_int_t)map.down.step,
                                         "row_cells", (json_int_t)count_cells(&map.across)));
    return buffer;
}
