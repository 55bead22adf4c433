// What the views take a buffer's elements and rows to be. The rows come from its pitch, or else
// from the lesson's declaration, from its type, or from the last launch whose writes showed any.
#pragma once

#include "checker/diagnose/diagnose.h"
#include "checker/simulator/coverage.h"

typedef struct {
    Diagnosis *diagnosis;
    GHashTable *types;         // What each allocation holds: a Dwarf_Die by Allocation.
    GHashTable *strides;       // In bytes, by Allocation.
    const GPtrArray *declared; // NamedArray. It may be NULL.
} Shapes;

typedef struct {
    const Allocation *allocation;
    const char *array; // The name that an index can follow, or NULL.
    uint64_t element_size;
    uint64_t count;
    // These count elements, and are zero if it has no rows.
    uint64_t columns;
    uint64_t stride;
    uint64_t plane_rows; // Zero if it has no planes.
} Shape;

Shapes shapes_new(Diagnosis *diagnosis, const GPtrArray *declared);
// Takes in what a launch's list of Coverage shows.
void shapes_learn(Shapes *shapes, const Launch *launch, const GPtrArray *coverage);
// No element is larger than `unit` bytes, unless that is zero.
Shape shapes_find(const Shapes *shapes, const CallSite *site, const Allocation *allocation,
                  uint64_t unit);
json_t *shape_to_json(const Shape *shape);
