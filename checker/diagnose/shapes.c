#include "checker/diagnose/shapes.h"

#include "checker/debuginfo/types.h"
#include "checker/diagnose/elements.h"
#include "checker/diagnose/strides.h"
#include "checker/diagnose/words.h"
#include "checker/simulator/contents.h"

Shapes shapes_new(Diagnosis *diagnosis, const GPtrArray *declared)
{
    return (Shapes){diagnosis, g_hash_table_new_full(NULL, NULL, NULL, g_free),
                    g_hash_table_new_full(NULL, NULL, NULL, g_free), declared};
}

void shapes_learn(Shapes *shapes, const Launch *launch, const GPtrArray *coverage)
{
    for (unsigned i = 0; i < coverage->len; i++) {
        const Coverage *buffer = coverage->pdata[i];
        Strides units = strides_infer(launch, buffer);
        Strides bytes = {units.row * buffer->unit, units.plane * buffer->unit};
        if (units.row)
            g_hash_table_insert(shapes->strides, buffer->allocation,
                                g_memdup2(&bytes, sizeof bytes));
    }
}

static Strides strides_of(unsigned inner_rank, const uint64_t *inner_shape, uint64_t size)
{
    uint64_t row = inner_rank ? inner_shape[inner_rank - 1] * size : 0;
    return (Strides){row, inner_rank > 1 ? inner_shape[inner_rank - 2] * row : 0};
}

static uint32_t number_of(const Allocation *allocation)
{
    return allocation->storage ? allocation_fill_source(allocation) : 0;
}

static const NamedArray *find_declared(const Shapes *shapes, const Allocation *allocation)
{
    const char *name =
        shapes->declared && allocation->allocated
            ? name_allocation(shapes->diagnosis, allocation->allocated, allocation).text
            : NULL;
    for (unsigned i = 0; name && i < shapes->declared->len; i++) {
        const NamedArray *array = shapes->declared->pdata[i];
        if (g_str_equal(array->name, name) && array->rank > 0 &&
            array_length(array) * element_size(array->type) == allocation->size)
            return array;
    }
    return NULL;
}

// Gives the size of what it holds, or zero, and the strides in bytes.
static uint64_t find_layout(const Shapes *shapes, const CallSite *site,
                            const Allocation *allocation, Strides *strides)
{
    const NamedArray *declared = find_declared(shapes, allocation);
    if (declared) {
        *strides =
            strides_of(declared->rank - 1, declared->shape + 1, element_size(declared->type));
        return element_size(declared->type);
    }
    Dwarf_Die *type = g_hash_table_lookup(shapes->types, allocation);
    const Strides *learnt = g_hash_table_lookup(shapes->strides, allocation);
    Elements elements = {0};
    uint64_t size = elements_of(shapes->diagnosis, site, allocation, &elements)
                        ? element_size(elements.type)
                    : type ? type_size(type)
                           : 0;
    *strides = learnt && !elements.inner_rank
                   ? *learnt
                   : strides_of(elements.inner_rank, elements.inner_shape, size);
    if (allocation->pitch && strides->row != allocation->pitch)
        *strides = (Strides){allocation->pitch, 0};
    return size;
}

Shape shapes_find(const Shapes *shapes, const CallSite *site, const Allocation *allocation,
                  uint64_t unit)
{
    Strides strides = {0};
    uint64_t held = find_layout(shapes, site, allocation, &strides);
    // Pitched memory is often held by a pointer to bytes.
    bool is_whole = held && unit % held == 0 && !(allocation->pitch && held == 1 && unit > 1);
    uint64_t size = is_whole ? held : MAX(unit, 1);
    Name name = name_allocation(shapes->diagnosis, site, allocation);
    Shape shape = {allocation, is_whole || !held ? name.text : NULL, size,
                   .count = allocation->size / size};
    if (strides.row == 0 || strides.row % size != 0 || strides.row > allocation->size)
        return shape;
    shape.stride = strides.row / size;
    shape.columns = allocation->pitch ? MAX(allocation->width / size, 1) : shape.stride;
    shape.plane_rows =
        strides.plane && allocation->size % strides.plane == 0 ? strides.plane / strides.row : 0;
    return shape;
}

json_t *shape_to_json(const Shape *shape)
{
    json_int_t rows = shape->stride ? (json_int_t)((shape->count - 1) / shape->stride + 1) : 0;
    json_int_t plane_rows = (json_int_t)shape->plane_rows;
    json_int_t columns = (json_int_t)shape->columns;
    return json_pack(
        "{s:I, s:o*, s:I, s:I, s:o*, s:o*}", "allocation", (json_int_t)number_of(shape->allocation),
        "array", shape->array ? json_text(shape->array) : NULL, "elements",
        (json_int_t)shape->count, "element_bytes", (json_int_t)shape->element_size, "shape",
        plane_rows ? json_pack("[I, I, I]", rows / plane_rows, plane_rows, columns)
        : rows     ? json_pack("[I, I]", rows, columns)
                   : NULL,
        "stride", rows ? json_integer((json_int_t)shape->stride) : NULL);
}
