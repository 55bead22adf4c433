// A picture of memory at one step, as boxes of rows. docs/views.md describes its JSON.
#pragma once

#include "checker/diagnose/peek.h"
#include "checker/diagnose/shapes.h"

// It adds to `shapes` the types that it comes across.
json_t *snapshot_take(const Shapes *shapes, const Peek *peek);
