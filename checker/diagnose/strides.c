// Threads that are neighbours along one axis of the grid write neighbouring elements, and those
// along another write a row apart. Where each thread has several rows, that is too far; a block's
// writes then lie in runs that are one row apart.
#include "checker/diagnose/strides.h"

enum { GRID_AXES = 3, REACH = 8, SIDE = 2 * REACH, MAX_RUNS = 256, UNWRITTEN = -1 };

// The first element that each thread wrote, for those around the writer of the very first.
typedef struct {
    int64_t origin[GRID_AXES];
    int64_t firsts[SIDE * SIDE * SIDE];
} Neighbours;

static void locate(const Launch *launch, Writer writer, int64_t position[GRID_AXES])
{
    Dim3 block = dim3_position(launch->grid, writer.block);
    Dim3 thread = dim3_position(launch->block, writer.thread);
    position[0] = (int64_t)block.x * launch->block.x + thread.x;
    position[1] = (int64_t)block.y * launch->block.y + thread.y;
    position[2] = (int64_t)block.z * launch->block.z + thread.z;
}

// Any thread may make an atomic change, so it says nothing of where that thread belongs.
static bool is_stored(const Element *element)
{
    return element->cover == COVER_ONCE || element->cover == COVER_TWICE;
}

static void gather(Neighbours *near, const Launch *launch, const Coverage *coverage, uint64_t first)
{
    locate(launch, coverage->elements[first].first, near->origin);
    for (size_t i = 0; i < G_N_ELEMENTS(near->firsts); i++)
        near->firsts[i] = UNWRITTEN;
    for (uint64_t i = first; i < coverage->count; i++) {
        int64_t position[GRID_AXES];
        int64_t index = 0;
        bool is_near = is_stored(&coverage->elements[i]);
        locate(launch, coverage->elements[i].first, position);
        for (int axis = GRID_AXES; is_near && axis-- > 0;) {
            int64_t offset = position[axis] - near->origin[axis] + REACH;
            is_near = offset >= 0 && offset < SIDE;
            index = index * SIDE + offset;
        }
        if (is_near && near->firsts[index] == UNWRITTEN)
            near->firsts[index] = (int64_t)i;
    }
}

static int compare_distances(const void *left, const void *right)
{
    uint64_t a = *(const uint64_t *)left;
    uint64_t b = *(const uint64_t *)right;
    return (a > b) - (a < b);
}

// The distance that more than half of some have, or zero.
static uint64_t find_majority(GArray *distances)
{
    g_array_sort(distances, compare_distances);
    uint64_t middle = distances->len ? g_array_index(distances, uint64_t, distances->len / 2) : 0;
    unsigned count = 0;
    for (unsigned i = 0; i < distances->len; i++)
        count += g_array_index(distances, uint64_t, i) == middle;
    return 2 * count > distances->len ? middle : 0;
}

static uint64_t measure_axis(const Neighbours *near, size_t step)
{
    g_autoptr(GArray) distances = g_array_new(FALSE, FALSE, sizeof(uint64_t));
    for (size_t i = 0; i < G_N_ELEMENTS(near->firsts); i++) {
        if (i / step % SIDE == SIDE - 1 || near->firsts[i] == UNWRITTEN ||
            near->firsts[i + step] == UNWRITTEN)
            continue;
        uint64_t distance = (uint64_t)ABS(near->firsts[i + step] - near->firsts[i]);
        g_array_append_val(distances, distance);
    }
    return find_majority(distances);
}

// From the start of one run of a block's writes to that of the next, where runs are no single
// elements.
static uint64_t measure_runs(const Coverage *coverage, uint64_t first)
{
    g_autoptr(GArray) distances = g_array_new(FALSE, FALSE, sizeof(uint64_t));
    uint32_t block = coverage->elements[first].first.block;
    uint64_t start = first;
    uint64_t end = first;
    for (uint64_t i = first; i < coverage->count && distances->len < MAX_RUNS; i++) {
        if (!is_stored(&coverage->elements[i]) || coverage->elements[i].first.block != block)
            continue;
        uint64_t distance = end - start > 1 ? i - start : 0;
        if (i > end) {
            g_array_append_val(distances, distance);
            start = i;
        }
        end = i + 1;
    }
    return find_majority(distances);
}

static bool is_argument(const Launch *launch, uint64_t value)
{
    bool is_so = false;
    for (uint32_t i = 0; i < launch->kernel->parameter_count; i++) {
        const KernelParameter *parameter = &launch->kernel->parameters[i];
        uint64_t given = 0;
        memcpy(&given, launch->arguments + parameter->offset, MIN(parameter->size, sizeof given));
        is_so |= given == value;
    }
    return is_so;
}

Strides strides_infer(const Launch *launch, const Coverage *coverage)
{
    uint64_t first = 0;
    while (first < coverage->count && !is_stored(&coverage->elements[first]))
        first++;
    bool is_flat = launch->grid.x * (uint64_t)launch->block.x ==
                   dim3_volume(launch->grid) * dim3_volume(launch->block);
    if (is_flat || first == coverage->count)
        return (Strides){0};
    g_autofree Neighbours *near = g_new(Neighbours, 1);
    gather(near, launch, coverage, first);
    uint64_t found[GRID_AXES] = {0};
    unsigned count = 0;
    for (size_t step = 1; step < G_N_ELEMENTS(near->firsts); step *= SIDE)
        count += (found[count] = measure_axis(near, step)) > 0;
    qsort(found, count, sizeof *found, compare_distances);
    Strides strides = count > 1 ? (Strides){found[1], found[2]} : (Strides){0};
    // Runs also lie within a row, where threads skip some fields or a loop strides over the grid.
    uint64_t runs = measure_runs(coverage, first);
    if (runs > (strides.row ? found[0] : 0) && strides.row % runs == 0 &&
        (!strides.row || is_argument(launch, runs) || !is_argument(launch, strides.row)))
        strides.row = runs;
    if (strides.row < 2)
        return (Strides){0};
    if (strides.plane <= strides.row || strides.plane % strides.row != 0)
        strides.plane = 0;
    return strides;
}
