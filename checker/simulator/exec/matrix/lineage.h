// What a product of matrices adds to a trail: each element comes from one row and one column.
#pragma once

#include "checker/simulator/exec/marks.h"
#include "checker/simulator/exec/matrix/fragment.h"

// One mark for each cell. `registers` point to the marks of each register's bytes.
void lineage_read(Trail *trail, const Fragment *fragment, NodeId *const *registers, NodeId *cells);
void lineage_write(const Fragment *fragment, const NodeId *cells, NodeId *const *registers);
// The result takes the place of `c`.
void lineage_multiply(Trail *trail, Shape shape, const NodeId *a, const NodeId *b, NodeId *c);
