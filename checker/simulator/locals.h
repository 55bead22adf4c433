// How a function's entries in the cubin's debug information are tied to its PTX.
#pragma once

#include "checker/simulator/module.h"

// NULL if the function has none.
Dwarf_Die *locals_find_subprogram(Module *module, const PtxFunction *function);

// A shared variable that is declared inside a function is not in the module's table of names.
const PtxSymbol *locals_find_shared(const Module *module, const char *name);

// Where a variable lies in its function's local memory, if it does.
bool locals_find_offset(Dwarf_Die *die, uint32_t *offset);

// The cubin's addresses are those of machine code. The PTX has the same entries in the same order,
// with labels in their place. So a walk takes the range of each entry that it meets.
typedef struct {
    const GArray *marks; // The function's, or NULL.
    unsigned taken;
} Marks;

InstructionRange marks_take(Marks *marks, Dwarf_Die *die);

// After the walk, whether its ranges can be trusted.
static inline bool marks_are_even(const Marks *marks)
{
    return marks->marks && marks->taken == marks->marks->len;
}
