#include "checker/simulator/exec/matrix/lineage.h"

#include "checker/simulator/exec/matrix/product.h"

// The marks of one of a lane's elements. Elements of less than a byte share one.
static NodeId *find_marks(const Fragment *fragment, NodeId *const *registers, unsigned own,
                          unsigned lane)
{
    size_t width = MAX(fragment->bits / CHAR_BIT, WIDTH_32);
    size_t byte = (size_t)own * fragment->bits / CHAR_BIT;
    return registers[byte / width] + lane * width + byte % width;
}

void lineage_read(Trail *trail, const Fragment *fragment, NodeId *const *registers, NodeId *cells)
{
    for (unsigned own = 0; own < fragment->distinct; own++)
        for (unsigned lane = 0; lane < LANES; lane++)
            cells[fragment->cells[own * LANES + lane]] =
                trail_combine(trail, find_marks(fragment, registers, own, lane),
                              MAX(fragment->bits / CHAR_BIT, 1));
}

void lineage_write(const Fragment *fragment, const NodeId *cells, NodeId *const *registers)
{
    for (unsigned own = 0; own < fragment->distinct; own++)
        for (unsigned lane = 0; lane < LANES; lane++)
            for (unsigned byte = 0; byte < fragment->bits / CHAR_BIT; byte++)
                find_marks(fragment, registers, own, lane)[byte] =
                    cells[fragment->cells[own * LANES + lane]];
}

void lineage_multiply(Trail *trail, Shape shape, const NodeId *a, const NodeId *b, NodeId *c)
{
    g_autofree NodeId *rows = g_new(NodeId, shape.m);
    for (size_t row = 0; row < shape.m; row++)
        rows[row] = trail_combine(trail, a + row * shape.k, shape.k);
    for (size_t column = 0; column < shape.n; column++) {
        NodeId cells[MAX_DEPTH];
        for (size_t k = 0; k < shape.k; k++)
            cells[k] = b[k * shape.n + column];
        NodeId whole = trail_combine(trail, cells, shape.k);
        for (size_t row = 0; row < shape.m; row++) {
            NodeId *cell = &c[row * shape.n + column];
            *cell = trail_combine(trail, (NodeId[]){rows[row], whole, *cell}, 3);
        }
    }
}
